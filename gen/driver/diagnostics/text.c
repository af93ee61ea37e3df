/*   In file included from a.c:1:                          include context
 *   a.h: In function 'f':                                 function context
 *   a.h:3:9: warning: unused variable 'n' [-Wunused]      first line
 *       3 |     int n;                                    excerpt, and then any notes
 */
#include "gen/driver/diagnostics/text.h"

#include <stdlib.h>
#include <string.h>

/* Removes colours (ESC [ ... letter) and hyperlinks (ESC ] ... BEL or ESC backslash). */
static char *strip_escapes(const char *line)
{
    GString *plain = g_string_new(nullptr);
    for (const char *at = line; *at; at += *at != '\0') {
        if (at[0] == '\x1b' && at[1] == '[') {
            at += 2 + strspn(at + 2, "0123456789;");
        } else if (at[0] == '\x1b' && at[1] == ']') {
            at += 2 + strcspn(at + 2, "\a\x1b");
            at += *at == '\x1b';
        } else {
            g_string_append_c(plain, *at);
        }
    }
    return g_string_free(plain, false);
}

/* Compares letters and digits only, since the formats quote and escape differently. `text` may end
 * early, where the compiler wraps a long message. */
static bool starts_with_message(const char *text, const char *message)
{
    for (bool has_match = false;; text++, message++, has_match = true) {
        while (*text && !g_ascii_isalnum(*text))
            text++;
        while (*message && *message != '\n' && !g_ascii_isalnum(*message))
            message++;
        if (!*message || *message == '\n')
            return true;
        if (*text != *message)
            return !*text && has_match;
    }
}

static bool is_excerpt_line(const char *line)
{
    return !*line || *line == ' ' || g_str_has_prefix(line + strspn(line, "0123456789"), " |");
}

static bool shows_message(const char *line, const char *message)
{
    for (const char *at = line; !is_excerpt_line(line) && (at = strstr(at, ": ")); at++)
        if (starts_with_message(at, message))
            return true;
    return false;
}

static bool shows_note(const char *line, const Diagnostic *diagnostic)
{
    for (unsigned i = 0; i < diagnostic->notes->len; i++)
        if (shows_message(line, diagnostic->notes->pdata[i]))
            return true;
    return false;
}

static bool is_context_line(const char *line)
{
    return (g_str_has_suffix(line, ":") || g_str_has_suffix(line, ",")) && !strstr(line, " | ");
}

static bool ends_with_line_number(const char *line)
{
    return strlen(line) > 1 && g_ascii_isdigit(line[strlen(line) - 2]);
}

/* "cc1: all warnings being treated as errors", or "2 warnings generated." */
static bool is_summary_line(const char *line)
{
    return g_str_has_prefix(line, "cc1: ") || g_str_has_prefix(line, "cc1obj: ") ||
           (g_ascii_isdigit(*line) && g_str_has_suffix(line, " generated."));
}

typedef struct {
    Report *report;
    GString *includes, *function; /* context lines that have no owner yet */
    GHashTable *includes_by_path; /* the compiler prints each include context once */
    Diagnostic *current;
} Splitter;

static void start_diagnostic(Splitter *splitter, Diagnostic *diagnostic)
{
    Report *report = splitter->report;
    if (splitter->includes->len)
        g_hash_table_insert(splitter->includes_by_path, g_strdup(diagnostic->path),
                            g_strdup(splitter->includes->str));
    diagnostic->include_context = report_copy_string(
        report, g_hash_table_lookup(splitter->includes_by_path, diagnostic->path));
    diagnostic->starts_context = splitter->function->len != 0;
    if (diagnostic->starts_context)
        diagnostic->function_context = report_copy_string(report, splitter->function->str);
    else if (splitter->current)
        diagnostic->function_context = splitter->current->function_context;
    g_string_truncate(splitter->includes, 0);
    g_string_truncate(splitter->function, 0);
    splitter->current = diagnostic;
}

/* gcc's SARIF has no region for a range that spans a line marker. */
static void read_missing_location(Diagnostic *diagnostic, const char *first_line)
{
    size_t length = strlen(diagnostic->path);
    if (diagnostic->line || !length || strncmp(first_line, diagnostic->path, length) != 0 ||
        first_line[length] != ':')
        return;
    diagnostic->line = (unsigned)strtoul(first_line + length + 1, nullptr, 10);
}

static void append_line(Splitter *splitter, GString *output, const char *line)
{
    g_string_append_printf(output, "%s%s%s\n", splitter->includes->str, splitter->function->str,
                           line);
    g_string_truncate(splitter->includes, 0);
    g_string_truncate(splitter->function, 0);
}

void split_report_text(Report *report, bool is_preprocessed)
{
    g_autoptr(GString) includes = g_string_new(nullptr), function = g_string_new(nullptr);
    g_autoptr(GHashTable) includes_by_path =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Splitter splitter = {report, includes, function, includes_by_path, nullptr};
    g_auto(GStrv) lines = g_strsplit(report->text->str, "\n", -1);
    unsigned next_index = 0;
    GString *output = report->other_text;
    for (char **line = lines; *line && (line[1] || **line); line++) {
        g_autofree char *plain = strip_escapes(*line);
        Diagnostic *next = next_index < report->diagnostics->len
                               ? report->diagnostics->pdata[next_index]
                               : nullptr;
        if (next && shows_message(plain, next->message)) {
            start_diagnostic(&splitter, next);
            read_missing_location(next, plain);
            next_index++;
            output = next->text;
        } else if (splitter.current && shows_note(plain, splitter.current)) {
            output = splitter.current->text;
        } else if (is_context_line(plain) && (next || splitter.current)) {
            bool is_include = !function->len && ends_with_line_number(plain);
            g_string_append_printf(is_include ? includes : function, "%s\n", *line);
            continue;
        } else if (is_summary_line(plain) && (splitter.current || is_preprocessed)) {
            continue;
        } else if (is_preprocessed && !is_excerpt_line(plain)) {
            output = report->other_text;
        }
        append_line(&splitter, output, *line);
    }
}

void append_diagnostic_texts(GString *output, const GPtrArray *diagnostics)
{
    g_autoptr(GHashTable) printed_includes =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    const char *function = "", *function_context = "";
    for (unsigned i = 0; i < diagnostics->len; i++) {
        const Diagnostic *diagnostic = diagnostics->pdata[i];
        if (g_hash_table_add(printed_includes, g_strdup(diagnostic->include_context)))
            g_string_append(output, diagnostic->include_context);
        bool was_top_level = !*function;
        if (*diagnostic->function || !was_top_level) {
            if (!*diagnostic->function_context && diagnostic->line)
                g_string_append_printf(output, "%s: At top level:\n", diagnostic->path);
            else if (!g_str_equal(diagnostic->function_context, function_context) ||
                     (diagnostic->starts_context && strstr(function_context, ",\n"))) /* inlined */
                g_string_append(output, diagnostic->function_context);
        }
        function = diagnostic->function;
        function_context = diagnostic->function_context;
        g_string_append(output, diagnostic->text->str);
    }
}

bool remove_generated_typedefs(GString *text)
{
    bool is_ascii = !strstr(text->str, "\u2018");
    const char *opening = is_ascii ? "'" : "\u2018", *closing = is_ascii ? "'" : "\u2019";
    size_t old_length = text->len;
    for (const char *name = text->str; (name = strstr(name, "__zcx_temporary")); name++) {
        const char *start = g_strrstr_len(text->str, name - text->str, opening);
        const char *name_end = strstr(name, closing);
        if (!start || !name_end)
            continue;
        const char *alias = name_end + strlen(closing);
        if (!g_str_has_prefix(alias, " {aka ") && !g_str_has_prefix(alias, " (aka "))
            continue;
        alias += strlen(" {aka ");
        const char *end = *alias ? strstr(alias + 1, closing) : nullptr;
        if (!end || !end[strlen(closing)])
            continue;
        g_string_erase(text, end + strlen(closing) - text->str, 1);
        g_string_erase(text, start - text->str, alias - start);
        name = start;
    }
    return text->len != old_length;
}
