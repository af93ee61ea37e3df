/* --json. */
#include "gen/inspector/views/format.h"
#include "gen/inspector/views/json_text.h"
#include "gen/inspector/views/views.h"

static void append_address(GString *text, const ExceptionTable *table, uint64_t address)
{
    format_number(text, image_get_display_address(table->program->image, address));
}

static void append_source(GString *text, Program *program, uint64_t start, uint64_t end)
{
    const LineRange *line = lines_find_first(program_get_lines(program), start, end);
    if (line) {
        json_append_string(text, ", \"file\": ", line->file->display_path);
        json_append_number(text, ", \"line\": ", line->number);
    }
}

static void append_action(GString *text, const ExceptionTable *table, const Action *action)
{
    if (action->kind == ACTION_CLEANUP) {
        append_text(text, "{\"kind\": \"cleanup\"}");
    } else if (action->kind == ACTION_SPECIFICATION) {
        append_text(text, "{\"kind\": \"filter\", \"types\": [");
        for (unsigned i = 0; i < action->allowed_count; i++) {
            const ExceptionType *type = table_get_allowed_type(table, action, i)->type;
            json_append_string(text, i ? ", " : "", type ? type->name : nullptr);
        }
        append_text(text, "]}");
    } else {
        json_append_string(text, "{\"kind\": \"catch\", \"type\": ",
                           action->kind == ACTION_CATCH ? action->caught.type->name : nullptr);
        append_text(text, "}");
    }
}

static void append_site(GString *text, const ExceptionTable *table, const CallSite *site)
{
    const LsdaCallSite *entry = &site->entry;
    append_address(append_text(text, "\n    {\"start\": "), table, entry->start);
    append_address(append_text(text, ", \"end\": "), table, entry->end);
    if (entry->landing_pad)
        append_address(append_text(text, ", \"landing_pad\": "), table, entry->landing_pad);
    else
        append_text(text, ", \"landing_pad\": null");
    append_source(text, table->program, entry->start, entry->end);
    append_text(text, ", \"actions\": [");
    for (unsigned i = 0; i < site->action_count; i++)
        append_action(i ? append_text(text, ", ") : text, table, table_get_action(table, site, i));
    append_text(text, site->is_damaged ? "], \"damaged\": true}" : "]}");
}

static void append_function(GString *text, Program *program, const Fde *fde)
{
    g_auto(ExceptionTable) table = table_read(program, fde);
    g_autofree char *name = program_get_function_name(program, fde);
    const Symbol *symbol = symbols_find(&program->symbols, fde->start);
    json_append_string(text, "\n  {\"name\": ", name);
    json_append_name(text, ", \"symbol\": ", symbol ? symbol->name : nullptr);
    if (image_is_object(program->image))
        json_append_name(
            text, ", \"section\": ", image_find_section_at(program->image, fde->start)->name);
    append_address(append_text(text, ", \"start\": "), &table, fde->start);
    append_address(append_text(text, ", \"end\": "), &table, fde->end);
    append_address(append_text(text, ", \"lsda\": "), &table, fde->lsda);
    json_append_number(text, ", \"lsda_size\": ", table.size);
    json_append_string(text, ", \"personality\": ", table.personality->name);
    append_source(text, program, fde->start, fde->end);
    if (table.is_damaged)
        append_text(text, ", \"damaged\": true");
    append_text(text, ", \"call_sites\": [");
    for (unsigned i = 0; i < table.sites->len; i++)
        append_site(i ? append_text(text, ",") : text, &table, table_get_site(&table, i));
    append_text(text, "]}");
}

void write_json_view(const ViewRequest *request)
{
    g_autoptr(GString) text = g_string_new("{\"functions\": [");
    const char *separator = "";
    const Fde *fde;
    for (unsigned next = 0; (fde = request_get_next_fde(request, &next)); separator = ",") {
        append_function(append_text(text, separator), request->program, fde);
        flush_text(text, request->out);
    }
    json_append_diagnostics(text, "],\n \"faults\": ", &request->program->image->diagnostics);
    flush_text(append_text(text, "}\n"), request->out);
}
