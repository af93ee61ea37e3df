/* Splits preprocessed text into tokens, follows its line markers and pairs its brackets. */
#include <stdlib.h>
#include <string.h>

#include "gen/lowering/lex/error.h"
#include "gen/lowering/lex/keyword.h"
#include "gen/lowering/lex/pragma.h"

/* Longest first. */
static const struct {
    const char *spelling;
    char punctuator;
} long_punctuators[] = {
    {"<<=", PUNCTUATOR_UPDATE},
    {">>=", PUNCTUATOR_UPDATE},
    {"...", PUNCTUATOR_OTHER},
    {"->", PUNCTUATOR_ARROW},
    {"++", PUNCTUATOR_STEP},
    {"--", PUNCTUATOR_STEP},
    {"&&", PUNCTUATOR_AND_AND},
    {"||", PUNCTUATOR_OTHER},
    {"<<", PUNCTUATOR_OTHER},
    {">>", PUNCTUATOR_OTHER},
    {"<=", PUNCTUATOR_OTHER},
    {">=", PUNCTUATOR_OTHER},
    {"==", PUNCTUATOR_OTHER},
    {"!=", PUNCTUATOR_OTHER},
    {"+=", PUNCTUATOR_UPDATE},
    {"-=", PUNCTUATOR_UPDATE},
    {"*=", PUNCTUATOR_UPDATE},
    {"/=", PUNCTUATOR_UPDATE},
    {"%=", PUNCTUATOR_UPDATE},
    {"&=", PUNCTUATOR_UPDATE},
    {"|=", PUNCTUATOR_UPDATE},
    {"^=", PUNCTUATOR_UPDATE},
    {"<%", '{'},
    {"%>", '}'},
    {"<:", '['},
    {":>", ']'},
};

typedef struct {
    Source *source;
    const char *at;
    const char *end;
    const char *line_start;
    uint32_t line;
    uint32_t file;
    uint8_t pragmas; /* the PragmaKind flags of the current gap */
    GHashTable *file_indices;
    GArray *tokens;
    GArray *open_brackets;
    GString *word;
} Lexer;

static Name *intern_name(Source *source, const char *text)
{
    Name *name = source_find_name(source, text);
    if (!name) {
        size_t size = strlen(text) + 1;
        name = g_malloc0(sizeof *name + size);
        memcpy(name->text, text, size);
        g_hash_table_insert(source->names, name->text, name);
    }
    return name;
}

static void enter_file(Lexer *lexer, const char *quoted, size_t length, bool is_system)
{
    char *key = g_strdup_printf("%d%.*s", is_system, (int)length, quoted);
    void *index;
    if (!g_hash_table_lookup_extended(lexer->file_indices, key, nullptr, &index)) {
        index = GUINT_TO_POINTER(lexer->source->files->len);
        SourceFile file = {g_strndup(quoted, length), is_system};
        g_array_append_val(lexer->source->files, file);
    }
    g_hash_table_insert(lexer->file_indices, key, index);
    lexer->file = GPOINTER_TO_UINT(index);
}

static const char *find_line_end(const Lexer *lexer, const char *at)
{
    const char *newline = memchr(at, '\n', (size_t)(lexer->end - at));
    return newline ? newline : lexer->end;
}

/* An unclosed literal ends with its line. */
static const char *find_quoted_end(const Lexer *lexer, const char *at)
{
    char quote = *at++;
    for (; at < lexer->end && *at != '\n'; at++) {
        if (*at == quote)
            return at + 1;
        if (*at == '\\' && at + 1 < lexer->end && at[1] != '\n')
            at++;
    }
    return at;
}

/* marker = "#" "line"? number string? flag*      The flag 3 marks a system header. */
static void read_directive(Lexer *lexer)
{
    const char *end = find_line_end(lexer, lexer->at);
    const char *at = lexer->at + 1 + strspn(lexer->at + 1, " \t");
    if (strncmp(at, "line ", strlen("line ")) == 0)
        at += strlen("line ");
    if (g_ascii_isdigit(*at)) {
        char *rest;
        lexer->line = (uint32_t)strtoul(at, &rest, 10) - 1; /* the newline adds one */
        at = rest + strspn(rest, " \t");
        if (*at == '"') {
            const char *flags = find_quoted_end(lexer, at);
            enter_file(lexer, at, (size_t)(flags - at), memchr(flags, '3', (size_t)(end - flags)));
        }
    }
    lexer->pragmas |= (uint8_t)classify_pragma(lexer->at, end);
    lexer->at = end;
}

static bool starts_embed(const char *at)
{
    return strncmp(at, "#embed ", strlen("#embed ")) == 0;
}

/* gcc continues the directive over several lines. */
static const char *find_embed_end(const Lexer *lexer)
{
    const char *end = find_line_end(lexer, lexer->at);
    while (end < lexer->end && end[-1] == '\\')
        end = find_line_end(lexer, end + 1);
    return end;
}

static void advance_to(Lexer *lexer, const char *target)
{
    for (; lexer->at < target; lexer->at++) {
        if (*lexer->at == '\n') {
            lexer->line++;
            lexer->line_start = lexer->at + 1;
        }
    }
}

static const char *find_text_end(const Lexer *lexer, const char *from, const char *text)
{
    const char *found = memmem(from, (size_t)(lexer->end - from), text, strlen(text));
    return found ? found + strlen(text) : lexer->end;
}

static void skip_gap(Lexer *lexer)
{
    bool starts_line = lexer->at == lexer->line_start;
    while (lexer->at < lexer->end) {
        const char *at = lexer->at;
        starts_line |= *at == '\n';
        if (g_ascii_isspace(*at) || *at == '\v' || !*at)
            advance_to(lexer, at + 1);
        else if (*at == '#' && starts_line && !starts_embed(at))
            read_directive(lexer);
        else if (at[0] == '/' && at[1] == '/')
            lexer->at = find_line_end(lexer, at);
        else if (at[0] == '/' && at[1] == '*')
            advance_to(lexer, find_text_end(lexer, at + 2, "*/"));
        else
            return;
    }
}

static bool continues_word(const char *at)
{
    return is_word_character(*at) || *at == '$' || (*at == '\\' && g_ascii_tolower(at[1]) == 'u');
}

static const char *find_number_end(const char *at)
{
    for (at++;; at++) {
        bool is_exponent_sign = (*at == '+' || *at == '-') && strchr("eEpP", at[-1]);
        bool is_separator = *at == '\'' && is_word_character(at[1]);
        if (!is_word_character(*at) && *at != '.' && !is_exponent_sign && !is_separator)
            return at;
    }
}

/* gcc's R"delimiter(text)delimiter". nullptr if the quote does not start one. */
static const char *find_raw_string_end(const Lexer *lexer, const char *quote)
{
    char closing[20];
    size_t length = 0;
    while (length <= 16 && quote[1 + length] && !strchr("() \\\n", quote[1 + length]))
        length++;
    if (length > 16 || quote[1 + length] != '(')
        return nullptr;
    g_snprintf(closing, sizeof closing, ")%.*s\"", (int)length, quote + 1);
    return find_text_end(lexer, quote + length + 2, closing);
}

/* A word, or a literal that has a prefix. */
static const char *read_word(Lexer *lexer, Token *token)
{
    const char *end = lexer->at;
    while (continues_word(end))
        end++;
    g_string_truncate(lexer->word, 0);
    const char *word = g_string_append_len(lexer->word, lexer->at, end - lexer->at)->str;
    if (*end == '"' || *end == '\'') {
        const char *rest =
            word + (g_str_has_prefix(word, "u8") ? 2 : strchr("LuU", *word) != nullptr);
        const char *literal_end = !*rest ? find_quoted_end(lexer, end) : nullptr;
        if (strcmp(rest, "R") == 0 && *end == '"')
            literal_end = find_raw_string_end(lexer, end);
        if (literal_end) {
            token->kind = TOKEN_STRING;
            return literal_end;
        }
    }
    token->kind = TOKEN_WORD;
    token->name = intern_name(lexer->source, word);
    return end;
}

static const char *read_token(Lexer *lexer, Token *token)
{
    const char *at = lexer->at;
    if (g_ascii_isdigit(*at) || (*at == '.' && g_ascii_isdigit(at[1]))) {
        token->kind = TOKEN_NUMBER;
        return find_number_end(at);
    }
    if (*at == '"' || *at == '\'') {
        token->kind = TOKEN_STRING;
        return find_quoted_end(lexer, at);
    }
    if (starts_embed(at)) {
        token->kind = TOKEN_EMBED;
        return find_embed_end(lexer);
    }
    if (continues_word(at))
        return read_word(lexer, token);

    token->kind = TOKEN_PUNCTUATOR;
    for (size_t i = 0; g_ascii_ispunct(at[1]) && i < G_N_ELEMENTS(long_punctuators); i++) {
        const char *spelling = long_punctuators[i].spelling;
        if (*at == *spelling && strncmp(at, spelling, strlen(spelling)) == 0) {
            token->punctuator = long_punctuators[i].punctuator;
            return at + strlen(spelling);
        }
    }
    token->punctuator = g_ascii_ispunct(*at) ? *at : (char)PUNCTUATOR_OTHER;
    return at + 1;
}

static TokenIndex get_open_bracket(const Lexer *lexer)
{
    const GArray *open = lexer->open_brackets;
    return open->len ? g_array_index(open, TokenIndex, open->len - 1) : 0;
}

static void pair_bracket(Lexer *lexer, Token *token)
{
    static const char openers[] = "([{", closers[] = ")]}";
    TokenIndex index = lexer->tokens->len;
    GArray *open = lexer->open_brackets;
    if (!token->punctuator || lexer->source->unbalanced)
        return;
    const char *closer = strchr(closers, token->punctuator);
    if (strchr(openers, token->punctuator)) {
        g_array_append_val(open, index);
    } else if (closer) {
        TokenIndex opener = get_open_bracket(lexer);
        if (g_array_index(lexer->tokens, Token, opener).punctuator != openers[closer - closers]) {
            lexer->source->unbalanced = index;
            return;
        }
        g_array_set_size(open, open->len - 1);
        token->partner = opener;
        g_array_index(lexer->tokens, Token, opener).partner = index;
    }
}

static void read_tokens(Lexer *lexer)
{
    Source *source = lexer->source;
    g_array_set_size(lexer->tokens, 1);
    for (;;) {
        lexer->pragmas = 0;
        skip_gap(lexer);
        Token token = {.offset = (uint32_t)(lexer->at - source->text),
                       .line = lexer->line,
                       .file = lexer->file,
                       .enclosing = get_open_bracket(lexer),
                       .pragmas = lexer->pragmas,
                       .column = (uint16_t)MIN(lexer->at - lexer->line_start, UINT16_MAX)};
        if (lexer->at < lexer->end) {
            const char *end = read_token(lexer, &token);
            token.length = (uint32_t)(end - lexer->at);
            advance_to(lexer, end);
            pair_bracket(lexer, &token);
        }
        g_array_append_val(lexer->tokens, token);
        if (token.kind == TOKEN_END)
            break;
    }
    source->end = lexer->tokens->len - 1;
    g_array_set_size(lexer->tokens, lexer->tokens->len + 4); /* so that looking ahead is safe */
    if (!source->unbalanced)
        source->unbalanced = get_open_bracket(lexer);
}

static void clear_file(void *file)
{
    g_free(((SourceFile *)file)->quoted);
}

Source *source_lex(const char *text, size_t length, const char *path)
{
    Source *source = g_new(Source, 1);
    *source = (Source){.text = text,
                       .length = length,
                       .files = g_array_new(false, false, sizeof(SourceFile)),
                       .names = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, g_free),
                       .errors = create_error_list()};
    g_array_set_clear_func(source->files, clear_file);

    g_autoptr(GHashTable) file_indices =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_autoptr(GArray) open_brackets = g_array_new(false, false, sizeof(TokenIndex));
    g_autoptr(GString) word = g_string_new(nullptr);
    Lexer lexer = {.source = source,
                   .at = text,
                   .end = text + length,
                   .line_start = text,
                   .line = 1,
                   .file_indices = file_indices,
                   .tokens = g_array_new(false, true, sizeof(Token)),
                   .open_brackets = open_brackets,
                   .word = word};
    g_autofree char *escaped = g_strescape(path, nullptr);
    g_autofree char *quoted = g_strconcat("\"", escaped, "\"", nullptr);
    enter_file(&lexer, quoted, strlen(quoted), false);
    read_tokens(&lexer);
    source->tokens = g_array_steal(lexer.tokens, nullptr);
    g_array_unref(lexer.tokens);
    classify_keywords(source);
    return source;
}

void source_free(Source *source)
{
    g_free(source->tokens);
    g_array_unref(source->files);
    g_hash_table_unref(source->names);
    g_ptr_array_unref(source->errors);
    g_free(source);
}
