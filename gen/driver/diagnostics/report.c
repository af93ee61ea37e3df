#include "gen/driver/diagnostics/report.h"

static void free_diagnostic(void *element)
{
    Diagnostic *diagnostic = element;
    g_ptr_array_unref(diagnostic->notes);
    json_decref(diagnostic->results);
    g_string_free(diagnostic->text, true);
    g_free(diagnostic);
}

static void free_array(void *array)
{
    g_ptr_array_unref(array);
}

Report *report_new(void)
{
    Report report = {.diagnostics = g_ptr_array_new_with_free_func(free_diagnostic),
                     .text = g_string_new(nullptr),
                     .other_text = g_string_new(nullptr),
                     .by_key = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, free_array),
                     .by_identity = g_hash_table_new(g_str_hash, g_str_equal),
                     .strings = g_string_chunk_new(4096)};
    return g_memdup2(&report, sizeof report);
}

void report_free(Report *report)
{
    g_ptr_array_unref(report->diagnostics);
    json_decref(report->document);
    g_string_free(report->text, true);
    g_string_free(report->other_text, true);
    g_hash_table_unref(report->by_key);
    g_hash_table_unref(report->by_identity);
    g_string_chunk_free(report->strings);
    g_free(report);
}

Diagnostic *report_add_diagnostic(Report *report, Severity severity)
{
    Diagnostic *diagnostic = g_new(Diagnostic, 1);
    *diagnostic = (Diagnostic){.severity = severity,
                               .path = "",
                               .option = "",
                               .function = "",
                               .message = "",
                               .notes = g_ptr_array_new_with_free_func(g_free),
                               .results = json_array(),
                               .include_context = "",
                               .function_context = "",
                               .text = g_string_new(nullptr)};
    g_ptr_array_add(report->diagnostics, diagnostic);
    return diagnostic;
}

const char *report_copy_string(Report *report, const char *text)
{
    return g_string_chunk_insert_const(report->strings, text ? text : "");
}

void report_build_index(Report *report)
{
    for (unsigned i = 0; i < report->diagnostics->len; i++) {
        Diagnostic *diagnostic = report->diagnostics->pdata[i];
        g_autofree char *key =
            g_strdup_printf("%s:%u:%s", diagnostic->path, diagnostic->line, diagnostic->option);
        g_autofree char *identity = g_strconcat(key, ":", diagnostic->message, nullptr);
        char *stored_key = g_string_chunk_insert_const(report->strings, key);
        char *stored_identity = g_string_chunk_insert_const(report->strings, identity);
        diagnostic->key = stored_key;
        diagnostic->identity = stored_identity;
        if (!g_hash_table_contains(report->by_key, key))
            g_hash_table_insert(report->by_key, stored_key, g_ptr_array_new());
        if (g_hash_table_contains(report->by_identity, identity))
            continue;
        g_hash_table_insert(report->by_identity, stored_identity, diagnostic);
        g_ptr_array_add(g_hash_table_lookup(report->by_key, key), diagnostic);
    }
}

bool is_hard_error(const Diagnostic *diagnostic)
{
    return diagnostic->severity == SEVERITY_ERROR && !diagnostic->is_promoted &&
           !*diagnostic->option;
}

bool has_hard_error(const GPtrArray *diagnostics)
{
    for (unsigned i = 0; i < diagnostics->len; i++)
        if (is_hard_error(diagnostics->pdata[i]))
            return true;
    return false;
}

unsigned count_diagnostics(const GPtrArray *diagnostics, Severity severity)
{
    unsigned count = 0;
    for (unsigned i = 0; i < diagnostics->len; i++)
        count += ((const Diagnostic *)diagnostics->pdata[i])->severity == severity;
    return count;
}
