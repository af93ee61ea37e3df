#include "gen/inspector/views/json_text.h"

#include <jansson.h>

#include "gen/inspector/elf/names.h"
#include "gen/inspector/views/format.h"

static int append_encoded(const char *bytes, size_t size, void *text)
{
    g_string_append_len(text, bytes, (gssize)size);
    return 0;
}

void json_append_string(GString *text, const char *prefix, const char *value)
{
    append_text(text, prefix);
    if (!value) {
        append_text(text, "null");
        return;
    }
    size_t length = 0;
    while ((unsigned char)value[length] >= ' ' && value[length] != '"' && value[length] != '\\')
        length++;
    if (value[length]) {
        json_auto_t *string = json_string_nocheck(value);
        json_dump_callback(string, append_encoded, text, JSON_ENCODE_ANY);
    } else {
        append_text(append_bytes(append_text(text, "\""), value, length), "\"");
    }
}

void json_append_name(GString *text, const char *prefix, const char *name)
{
    g_autofree char *printable = name ? name_escape(name) : nullptr;
    json_append_string(text, prefix, printable);
}

void json_append_number(GString *text, const char *prefix, uint64_t value)
{
    format_number(append_text(text, prefix), value);
}

void json_append_diagnostics(GString *text, const char *prefix, const Diagnostics *diagnostics)
{
    append_text(append_text(text, prefix), "[");
    for (unsigned i = 0; i < diagnostics->list->len; i++) {
        const Diagnostic *diagnostic = diagnostics_get(diagnostics, i);
        json_append_number(append_text(text, i ? "," : ""),
                           "\n  {\"offset\": ", diagnostic->offset);
        json_append_string(text, ", \"kind\": ", diagnostic->kind);
        json_append_string(text, ", \"message\": ", diagnostic->message);
        append_text(text, "}");
    }
    append_text(text, "]");
}

void json_append_counts(GString *text, const uint64_t counts[COUNT_KINDS],
                        const TableSummary *summary)
{
    static const char *const prefixes[COUNT_KINDS] = {
        [COUNT_TABLE_BYTES] = "\"table_bytes\": ", [COUNT_HANDLERS] = ", \"handler_count\": ",
        [COUNT_CLEANUPS] = ", \"cleanups\": ",     [COUNT_LANDING_PADS] = ", \"landing_pads\": ",
        [COUNT_CALL_SITES] = ", \"call_sites\": ", [COUNT_TABLES] = ", \"tables\": "};
    for (CountKind kind = 0; kind < COUNT_KINDS; kind++)
        json_append_number(text, prefixes[kind], counts[kind]);
    if (!summary)
        return;
    append_text(text, ", \"handlers\": [");
    for (unsigned i = 0; i < counts[COUNT_HANDLERS]; i++)
        json_append_string(text, i ? ", " : "", g_ptr_array_index(summary->handlers, i));
    append_text(text, "]");
}
