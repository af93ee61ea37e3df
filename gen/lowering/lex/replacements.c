#include "gen/lowering/lex/replacements.h"

void replace_token(GHashTable *replacements, TokenIndex at, char *text)
{
    g_hash_table_insert(replacements, GUINT_TO_POINTER(at), text);
}

void replace_tokens(GHashTable *replacements, Span span, char *text)
{
    replace_token(replacements, span.first, text);
    for (TokenIndex at = span.first + 1; at < span.end; at++)
        replace_token(replacements, at, g_strdup(""));
}

void append_replaced(GString *text, const Source *source, GHashTable *replacements, TokenIndex at)
{
    const Token *token = &source->tokens[at];
    const char *replacement = g_hash_table_lookup(replacements, GUINT_TO_POINTER(at));
    if (!replacement && token->name)
        replacement = token->name->substitute;
    if (replacement)
        g_string_append(text, replacement);
    else
        g_string_append_len(text, source->text + token->offset, token->length);
}

char *format_tokens(const Source *source, GHashTable *replacements, Span span)
{
    GString *text = g_string_new(nullptr);
    for (TokenIndex at = span.first; at < span.end; at++) {
        bool is_embed = source->tokens[at].kind == TOKEN_EMBED;
        g_string_append(text, is_embed ? "\n" : "");
        append_replaced(text, source, replacements, at);
        /* The lexer does not know `::`. */
        if (!token_is(source, at, ':') ||
            source->tokens[at + 1].offset != get_token_end(source, at))
            g_string_append_c(text, is_embed ? '\n' : ' ');
    }
    return g_string_free(text, false);
}

char *format_as_system_text(const Source *source, TokenIndex at, const char *text)
{
    const Token *token = &source->tokens[at];
    const SourceFile *file = token_get_file(source, token);
    return g_strdup_printf("\n# %u %s 3\n%s\n# %u %s%s\n", token->line, file->quoted, text,
                           token->line, file->quoted, file->is_system ? " 3" : "");
}
