/* --check: decodes every table, which validates it, and runs the other checks. */
#include "gen/inspector/checks/checks.h"
#include "gen/inspector/views/format.h"
#include "gen/inspector/views/views.h"

void write_check_view(const ViewRequest *request)
{
    Program *program = request->program;
    g_autoptr(GString) text = g_string_new(nullptr);
    size_t table_count = 0, site_count = 0;
    const Fde *fde;
    for (unsigned next = 0; (fde = request_get_next_fde(request, &next)); table_count++) {
        g_auto(ExceptionTable) table = table_read(program, fde);
        site_count += table.sites->len;
    }
    g_auto(Diagnostics) notes = diagnostics_new();
    if (request->is_whole_file)
        check_search_table(&notes, program);
    for (unsigned i = 0; i < request->fdes->len; i++)
        check_fde_lookup(&notes, program, g_ptr_array_index(request->fdes, i));
    if (request->is_whole_file)
        check_coverage(&notes, program);
    format_notes(text, &notes, request->lists_all);
    g_string_append_printf(text, "%s: ", program->name);
    format_count(text, request->fdes->len, "FDE");
    format_count(g_string_append(text, ", "), table_count, "exception table");
    format_count(g_string_append(text, ", "), site_count, "call site");
    if (program->image->diagnostics.list->len)
        format_count(g_string_append(text, ": "), program->image->diagnostics.list->len, "error");
    else
        g_string_append(text, ": no errors");
    flush_text(g_string_append_c(text, '\n'), request->out);
}
