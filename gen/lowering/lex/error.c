#include "gen/lowering/lex/error.h"

#include <string.h>

enum { MAX_ERROR_COUNT = 100, MAX_EXCERPT_LENGTH = 1000 };

char *get_token_path(const Source *source, const Token *token)
{
    const char *quoted = token_get_file(source, token)->quoted;
    g_autofree char *inside = g_strndup(quoted + 1, MAX(strlen(quoted), 2) - 2);
    if (g_str_has_suffix(inside, "\\") && !g_str_has_suffix(inside, "\\\\"))
        return g_steal_pointer(&inside);
    return g_strcompress(inside);
}

/* The line as the user wrote it, without its terminator, or nullptr. */
static char *read_source_line(const char *path, uint32_t line_number)
{
    g_autofree char *text = nullptr;
    size_t length;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &text, &length, nullptr))
        return nullptr;
    const char *at = text + (strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    for (uint32_t line = 1; line < line_number; line++) {
        at += strcspn(at, "\r\n");
        if (at == text + length)
            return nullptr;
        at += at[0] == '\r' && at[1] == '\n' ? 2 : 1;
    }
    return g_strndup(at, strcspn(at, "\r\n"));
}

/* Whether `written` is the preprocessed `token`, or the macro that expanded to it. */
static bool matches_token(const Source *line, const Token *written, const Source *source,
                          const Token *token)
{
    if (token->name && token->name->keyword == KEYWORD_CREATE)
        return written->name && (written->name->keyword == KEYWORD_CREATE ||
                                 g_str_has_prefix(written->name->text, "zcx_throw"));
    if (token->name && token->name->keyword == KEYWORD_RETHROW)
        return written->name && g_str_has_suffix(written->name->text, "zcx_rethrow");
    return written->length == token->length &&
           memcmp(line->text + written->offset, source->text + token->offset, token->length) == 0;
}

/* Preprocessing loses columns. So count the equal tokens before `at` on its line, and find the one
 * of the same rank in `text`. A token from a macro gets the offset of the line's first token. */
static size_t find_token_offset(const Source *source, TokenIndex at, const char *text)
{
    const Token *token = &source->tokens[at];
    size_t rank = 0;
    for (TokenIndex i = at - 1; i > 0 && source->tokens[i].line == token->line; i--)
        rank += matches_token(source, &source->tokens[i], source, token);
    g_autoptr(Source) line = source_lex(text, strlen(text), "");
    for (TokenIndex i = 1; i < line->end; i++)
        if (matches_token(line, &line->tokens[i], source, token) && rank-- == 0)
            return line->tokens[i].offset;
    return strspn(text, " \t");
}

static char *copy_preprocessed_line(const Source *source, const Token *token)
{
    const char *start = source->text + token->offset - token->column;
    return g_strndup(start, strcspn(start, "\r\n"));
}

static void free_error(void *element)
{
    SourceError *error = element;
    g_free(error->path);
    g_free(error->message);
    g_free(error->excerpt);
    g_free(error);
}

GPtrArray *create_error_list(void)
{
    return g_ptr_array_new_with_free_func(free_error);
}

static void G_GNUC_PRINTF(4, 0)
    add_error(Source *source, TokenIndex at, bool is_note, const char *format, va_list arguments)
{
    if (source->errors->len >= MAX_ERROR_COUNT)
        return;
    at = at == source->end ? MAX(at - 1, 1) : at;
    const Token *token = &source->tokens[at];
    char *path = get_token_path(source, token);
    g_autofree char *line = read_source_line(path, token->line);
    if (!line)
        line = copy_preprocessed_line(source, token);

    g_autoptr(GString) indent = g_string_new(nullptr);
    size_t offset = find_token_offset(source, at, line);
    bool is_utf8 = g_utf8_validate(line, -1, nullptr);
    for (size_t i = 0; i < offset; i++)
        if (!is_utf8 || (line[i] & 0xc0) != 0x80)
            g_string_append_c(indent, line[i] == '\t' ? '\t' : ' ');

    SourceError error = {.is_note = is_note,
                         .path = path,
                         .line = token->line,
                         .column = indent->len + 1,
                         .message = g_strdup_vprintf(format, arguments),
                         .excerpt = offset < MAX_EXCERPT_LENGTH
                                        ? g_strdup_printf("%5u | %.*s\n      | %s^\n", token->line,
                                                          MAX_EXCERPT_LENGTH, line, indent->str)
                                        : g_strdup("")};
    g_ptr_array_add(source->errors, g_memdup2(&error, sizeof error));
}

void error_at(Source *source, TokenIndex at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_error(source, at, false, format, arguments);
    va_end(arguments);
}

void note_at(Source *source, TokenIndex at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_error(source, at, true, format, arguments);
    va_end(arguments);
}

void add_file_error(Source *source, const char *path, const char *message)
{
    SourceError error = {
        .path = g_strdup(path), .message = g_strdup(message), .excerpt = g_strdup("")};
    g_ptr_array_add(source->errors, g_memdup2(&error, sizeof error));
}

void format_source_error(GString *output, const SourceError *error)
{
    g_string_append(output, error->path);
    if (error->line)
        g_string_append_printf(output, ":%u:%zu", error->line, error->column);
    g_string_append_printf(output, ": %s: %s\n%s", error->is_note ? "note" : "error",
                           error->message, error->excerpt);
}
