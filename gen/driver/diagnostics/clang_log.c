/* <dict> <key>diagnostics</key> <array>
 *     <dict> <key>level</key> <string>warning</string> <key>line</key> <integer>2</integer> ...
 */
#include "gen/driver/diagnostics/clang_log.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Report *report;
    char *key;          /* of the next value */
    GHashTable *fields; /* of the current <dict> */
} LogReader;

static void read_text(GMarkupParseContext *context, const char *text, size_t length, void *data,
                      GError **)
{
    LogReader *reader = data;
    const char *element = g_markup_parse_context_get_element(context);
    if (g_str_equal(element, "key")) {
        g_free(reader->key);
        reader->key = g_strndup(text, length);
    } else if (reader->key && (g_str_equal(element, "string") || g_str_equal(element, "integer"))) {
        g_hash_table_insert(reader->fields, g_steal_pointer(&reader->key), g_strndup(text, length));
    }
}

static const char *get_field(const LogReader *reader, const char *key)
{
    return report_copy_string(reader->report, g_hash_table_lookup(reader->fields, key));
}

static void add_entry(const LogReader *reader)
{
    const GPtrArray *diagnostics = reader->report->diagnostics;
    const char *level = get_field(reader, "level");
    if (g_str_equal(level, "note") && diagnostics->len) {
        const Diagnostic *parent = diagnostics->pdata[diagnostics->len - 1];
        g_ptr_array_add(parent->notes, g_strdup(get_field(reader, "message")));
        return;
    }
    Diagnostic *diagnostic =
        report_add_diagnostic(reader->report, g_str_has_suffix(level, "error") ? SEVERITY_ERROR
                                              : g_str_equal(level, "warning")  ? SEVERITY_WARNING
                                                                               : SEVERITY_NOTE);
    diagnostic->path = get_field(reader, "filename");
    diagnostic->line = (unsigned)strtoul(get_field(reader, "line"), nullptr, 10);
    diagnostic->column = (unsigned)strtoul(get_field(reader, "column"), nullptr, 10);
    diagnostic->option = get_field(reader, "WarningOption");
    diagnostic->message = get_field(reader, "message");
}

static void end_element(GMarkupParseContext *, const char *element, void *data, GError **)
{
    LogReader *reader = data;
    if (g_str_equal(element, "dict") && g_hash_table_contains(reader->fields, "level")) {
        add_entry(reader);
        g_hash_table_remove_all(reader->fields);
    }
}

void extract_clang_log(Report *report, GString *output)
{
    static const GMarkupParser parser = {.end_element = end_element, .text = read_text};
    const char *start = strstr(output->str, "<dict>\n");
    if (!start)
        return;
    /* Paths and messages hold the user's bytes, in any encoding. */
    g_autofree char *log = g_utf8_make_valid(start, -1);
    g_string_truncate(output, (size_t)(start - output->str));
    g_autoptr(GHashTable) fields = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    LogReader reader = {.report = report, .fields = fields};
    g_autoptr(GMarkupParseContext) context =
        g_markup_parse_context_new(&parser, G_MARKUP_PREFIX_ERROR_POSITION, &reader, nullptr);
    g_markup_parse_context_parse(context, log, -1, nullptr);
    g_free(reader.key);
}
