#include "gen/lowering/emit/writer.h"

#include <string.h>

#include "gen/lowering/lex/pragma.h"
#include "gen/lowering/objc_compat/rename.h"

/* Columns further right are not kept, so that a very long line takes linear space. */
enum { MAX_INDENT = 200, MAX_BLANK_LINES = 8 };

static void append_token(const Writer *writer, TokenIndex at)
{
    append_replaced(writer->text, writer->source, writer->replacements, at);
}

/* Any directive but a line marker: a pragma, an #ident, or a macro's definition under -g3. */
static bool is_directive(const char *line)
{
    line += strspn(line, " \t");
    if (*line != '#')
        return false;
    line += 1 + strspn(line + 1, " \t");
    return g_ascii_isalpha(*line) && strncmp(line, "line ", strlen("line ")) != 0;
}

/* Names in a pragma, such as OpenMP's private(id), need their substitutes too. */
static void append_line(Writer *writer, const char *line, const char *end)
{
    size_t start = writer->text->len;
    g_string_append_len(writer->text, line, end - line);
    if (writer->renamed && is_directive(line) && classify_pragma(strchr(line, '#'), end))
        rename_words(writer->renamed, writer->text->str + start, (size_t)(end - line),
                     RENAME_FORWARD);
}

static const char *find_line_end(const char *line, const char *limit)
{
    const char *newline = memchr(line, '\n', (size_t)(limit - line));
    return newline ? newline + 1 : limit;
}

static void copy_gap(Writer *writer, TokenIndex token, bool with_directives)
{
    const Source *source = writer->source;
    const char *gap_end = source->text + source->tokens[token].offset;
    for (const char *line = source->text + get_token_end(source, token - 1), *end; line < gap_end;
         line = end) {
        end = find_line_end(line, gap_end);
        if (with_directives || !is_directive(line))
            append_line(writer, line, end);
    }
    writer->file = UINT32_MAX;
}

void write_verbatim(Writer *writer, Span span)
{
    for (TokenIndex at = span.first; at < span.end; at++) {
        copy_gap(writer, at, true);
        append_token(writer, at);
    }
}

void write_markers_before(Writer *writer, TokenIndex token)
{
    copy_gap(writer, token, false);
}

static void move_to_line(Writer *writer, const Token *token, bool is_generated)
{
    if (token->file == writer->file && is_generated == writer->is_generated &&
        token->line >= writer->line && token->line - writer->line <= MAX_BLANK_LINES) {
        for (; writer->line < token->line; writer->line++)
            g_string_append_c(writer->text, '\n');
        return;
    }
    const SourceFile *file = token_get_file(writer->source, token);
    g_string_append_printf(writer->text, "\n# %u %s%s\n", token->line, file->quoted,
                           file->is_system || is_generated ? " 3" : "");
    writer->file = token->file;
    writer->line = token->line;
    writer->is_generated = is_generated;
}

void write_gap(Writer *writer, TokenIndex token)
{
    const Source *source = writer->source;
    const char *line = source->text + get_token_end(source, token - 1);
    const char *gap_end = source->text + source->tokens[token].offset;
    if (writer->omits_directives || writer->last_gap == token ||
        !memchr(line, '#', (size_t)(gap_end - line)))
        return;
    writer->last_gap = token;
    for (const char *end; line < gap_end; line = end) {
        end = find_line_end(line, gap_end);
        if (is_directive(line)) {
            move_to_line(writer, &source->tokens[token], false);
            g_string_append_c(writer->text, '\n');
            append_line(writer, line, end);
            writer->file = UINT32_MAX;
        }
    }
}

void write_tokens(Writer *writer, Span span)
{
    const Source *source = writer->source;
    GString *text = writer->text;
    for (TokenIndex at = span.first; at < span.end; at++) {
        const Token *token = &source->tokens[at];
        write_gap(writer, at);
        /* clang's line markers do not flag text from the header's macros as system text. */
        move_to_line(writer, token, token->name && g_str_has_prefix(token->name->text, "__zcx_"));
        size_t spaces =
            writer->last_token + 1 == at ? token->offset - get_token_end(source, at - 1) : 1;
        if (text->len && text->str[text->len - 1] == '\n')
            spaces = token->column;
        for (spaces = MIN(spaces, MAX_INDENT); spaces > 0; spaces--)
            g_string_append_c(text, ' ');
        if (token->kind == TOKEN_EMBED)
            g_string_append_c(text, '\n');
        append_token(writer, at);
        if (token->kind == TOKEN_EMBED ||
            (token->kind == TOKEN_STRING &&
             memchr(source->text + token->offset, '\n', token->length)))
            writer->file = UINT32_MAX;
        writer->last_token = at;
        writer->last_gap = 0;
    }
}

void write_tokens_without_directives(Writer *writer, Span span)
{
    bool omitted_directives = writer->omits_directives;
    writer->omits_directives = true;
    write_tokens(writer, span);
    writer->omits_directives = omitted_directives;
}

size_t writer_start_section(Writer *writer)
{
    writer->file = UINT32_MAX;
    return writer->text->len;
}

void writer_move_section(Writer *writer, size_t offset, size_t destination)
{
    GString *text = writer->text;
    size_t length = text->len - offset;
    g_autofree char *section = g_memdup2(text->str + offset, length);
    g_string_insert_len(g_string_truncate(text, offset), (gssize)destination, section,
                        (gssize)length);
    writer->file = UINT32_MAX;
}

void write_generated(Writer *writer, TokenIndex anchor, const char *format, ...)
{
    move_to_line(writer, &writer->source->tokens[anchor], true);
    if (writer->last_token)
        g_string_append_c(writer->text, ' ');
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(writer->text, format, arguments);
    va_end(arguments);
    g_string_append_c(writer->text, ' ');
    writer->last_token = 0;
}

void write_as_user_text(Writer *writer, TokenIndex anchor, const char *text)
{
    move_to_line(writer, &writer->source->tokens[anchor], false);
    g_string_append_printf(writer->text, " %s ", text);
    writer->last_token = 0;
}
