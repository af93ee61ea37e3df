#include "gen/lowering/objc_compat/rename.h"

#include <string.h>

#include "gen/lowering/lex/error.h"
#include "gen/lowering/lex/replacements.h"

static const char *const reserved_words[] = {"id",
                                             "SEL",
                                             "Class",
                                             "Protocol",
                                             "instancetype",
                                             "IMP",
                                             "BOOL",
                                             "super",
                                             "NSLog",
                                             "NSLogv",
                                             "NXConstantString",
                                             "NSConstantString",
                                             "__kindof",
                                             "__covariant",
                                             "__contravariant",
                                             "__bridge",
                                             "__bridge_transfer",
                                             "__bridge_retained",
                                             "__bridge_retain",
                                             "__objc_yes",
                                             "__objc_no",
                                             "__weak",
                                             "__strong",
                                             "__autoreleasing",
                                             "__unsafe_unretained",
                                             "IBOutlet",
                                             "IBAction",
                                             "IBInspectable",
                                             "IB_DESIGNABLE",
                                             "IBOutletCollection",
                                             nullptr};

static bool is_reserved(const char *word)
{
    return g_strv_contains(reserved_words, word) || g_str_has_prefix(word, "objc_") ||
           g_str_has_prefix(word, "_objc_");
}

/* In the first clause of a for, "in" would start a loop over a collection. */
static bool is_in_for_clause(const Source *source, const Name *in)
{
    TokenIndex clause_end = 0;
    for (TokenIndex at = 1; at < source->end; at++) {
        if (token_get_keyword(source, at) == KEYWORD_FOR && token_is(source, at + 1, '('))
            clause_end = MAX(clause_end, token_find(source, at + 2, ";") + 2); /* gcc looks ahead */
        if (source->tokens[at].name == in && at < clause_end)
            return true;
    }
    return false;
}

static bool text_has_word(const Source *source, const char *word)
{
    size_t length = strlen(word);
    const char *end = source->text + source->length;
    for (const char *at = source->text; (at = memmem(at, (size_t)(end - at), word, length)); at++)
        if ((at == source->text || !is_word_character(at[-1])) && !is_word_character(at[length]))
            return true;
    return false;
}

static bool is_word_in_use(const Source *source, const GPtrArray *renamed, const char *word)
{
    for (unsigned i = 0; i < renamed->len; i++)
        if (g_str_equal(((const Name *)g_ptr_array_index(renamed, i))->substitute, word))
            return true;
    return text_has_word(source, word);
}

/* The substitute starts with an upper-case letter and then a lower-case letter or a digit, which no
 * register or mnemonic does. */
static bool choose_substitute(const TranslationUnit *unit, Name *name, const GPtrArray *renamed)
{
    char *substitute = g_strdup(name->text);
    g_ptr_array_add(unit->memory, substitute);
    for (const char *first = "ZQYXWVKJ"; *first; first++) {
        for (const char *second = "qzjxkvwy0123456789"; *second; second++) {
            substitute[0] = *first;
            substitute[1] = *second;
            if (!is_word_in_use(unit->source, renamed, substitute)) {
                name->substitute = substitute;
                return true;
            }
        }
    }
    return false;
}

static void replace_with_string(GHashTable *replacements, TokenIndex at, const char *text)
{
    replace_token(replacements, at, g_strdup_printf("\"%s\"", text));
}

static void replace_call_with_string(GHashTable *replacements, TokenIndex at, const char *text)
{
    replace_token(replacements, at, g_strdup(""));
    replace_token(replacements, at + 1, g_strdup_printf("((const char *)\"%s\"", text));
}

/* __func__ is string data, which is not restored in the assembly, so it needs the original name.
 * alias("name") needs the substitute. */
static void replace_other_spellings(const TranslationUnit *unit)
{
    const Source *source = unit->source;
    const Name *built_in = source_find_name(source, "__builtin_FUNCTION");
    for (unsigned i = 0; i < unit->functions->len; i++) {
        const Function *function = g_ptr_array_index(unit->functions, i);
        const Name *name = source->tokens[function->name].name;
        for (TokenIndex at = function->body; name->substitute && at < function->span.end; at++)
            if (token_get_keyword(source, at) == KEYWORD_FUNCTION_NAME)
                replace_with_string(unit->replacements, at, name->text);
            else if (built_in && source->tokens[at].name == built_in &&
                     token_is(source, at + 2, ')'))
                replace_call_with_string(unit->replacements, at, name->text);
    }
    for (TokenIndex at = 3; at < source->end; at++) {
        const Token *token = &source->tokens[at];
        if (token->kind != TOKEN_STRING || token->length < 2 || !token_is(source, at - 1, '(') ||
            !(token_is_word(source, at - 2, "alias") || token_is_word(source, at - 2, "ifunc") ||
              token_is_word(source, at - 2, "weakref")) ||
            source->tokens[at - 2].name->symbol)
            continue;
        g_autofree char *text = g_strndup(source->text + token->offset + 1, token->length - 2);
        const Name *name = source_find_name(source, text);
        if (name && name->substitute)
            replace_with_string(unit->replacements, at, name->substitute);
    }
}

/* An asm statement's strings name operands and labels, as in "%[id]". */
static void replace_asm_operands(const Source *source, const Name *name, GHashTable *replacements)
{
    g_autofree char *from = g_strdup_printf("[%s]", name->text),
                    *to = g_strdup_printf("[%s]", name->substitute);
    for (TokenIndex at = 1, end = 0; at < source->end; at++) {
        const Token *token = &source->tokens[at];
        if (token_get_keyword(source, at) == KEYWORD_ASM)
            end = token_find(source, at, ";");
        if (at >= end || token->kind != TOKEN_STRING)
            continue;
        const char *earlier = g_hash_table_lookup(replacements, GUINT_TO_POINTER(at));
        GString *text = earlier ? g_string_new(earlier)
                                : g_string_new_len(source->text + token->offset, token->length);
        g_string_replace(text, from, to, 0);
        replace_token(replacements, at, g_string_free(text, false));
    }
}

GPtrArray *rename_reserved_words(const TranslationUnit *unit)
{
    Source *source = unit->source;
    GPtrArray *renamed = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(nullptr, nullptr);
    for (TokenIndex at = 1; at < source->end; at++) {
        Name *name = source->tokens[at].name;
        if (!name || !g_hash_table_add(seen, name) ||
            !(is_reserved(name->text) ||
              (g_str_equal(name->text, "in") && is_in_for_clause(source, name))))
            continue;
        if (choose_substitute(unit, name, renamed))
            g_ptr_array_add(renamed, name);
        else
            error_at(source, at, "the name '%s' cannot be used in a file with annotations",
                     name->text);
    }
    for (unsigned i = 0; i < renamed->len; i++)
        replace_asm_operands(source, g_ptr_array_index(renamed, i), unit->replacements);
    if (renamed->len)
        replace_other_spellings(unit);
    return renamed;
}

/* The length of a UTF-8 quotation mark or terminal escape at `text`, which is not part of a
 * name. */
static size_t get_markup_length(const char *text, size_t available)
{
    static const char *const marks[] = {"\u2018", "\u2019", "\x1b[K"};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (*text == *marks[i] && available >= 3 && memcmp(text, marks[i], 3) == 0)
            return 3;
    return 0;
}

void rename_words(const GPtrArray *renamed, char *text, size_t length, RenameDirection direction)
{
    for (size_t start = 0, end; renamed->len && start < length;
         start = end + MAX(get_markup_length(text + end, length - end), 1)) {
        for (end = start; end < length && is_word_character(text[end]) &&
                          !get_markup_length(text + end, length - end);)
            end++;
        for (unsigned i = 0; i < renamed->len && end > start; i++) {
            const Name *name = g_ptr_array_index(renamed, i);
            const char *from = direction == RENAME_BACK ? name->substitute : name->text;
            if (*from == text[start] && strlen(from) == end - start &&
                memcmp(from, text + start, end - start) == 0) {
                memcpy(text + start, direction == RENAME_BACK ? name->text : name->substitute,
                       end - start);
                break;
            }
        }
    }
}
