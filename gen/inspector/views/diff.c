/* --diff: the functions whose tables differ between two builds, as text or JSON. */
#include <inttypes.h>

#include "gen/inspector/model/comparison.h"
#include "gen/inspector/views/format.h"
#include "gen/inspector/views/json_text.h"
#include "gen/inspector/views/views.h"

constexpr unsigned MAX_ROWS = 40;
constexpr int COLUMN_WIDTH = 12;

static const char *const titles[COUNT_KINDS] = {
    [COUNT_TABLE_BYTES] = "table bytes", [COUNT_HANDLERS] = "handlers",
    [COUNT_CLEANUPS] = "cleanups",       [COUNT_LANDING_PADS] = "landing pads",
    [COUNT_CALL_SITES] = "call sites",   [COUNT_TABLES] = "tables"};

static Comparison compare_requests(const ViewRequest *old, const ViewRequest *new)
{
    return comparison_new((Program *const[]){old->program, new->program},
                          (const GPtrArray *const[]){old->fdes, new->fdes});
}

/* Returns the next handler that `build` has and the other lacks, or nullptr. Start with `*index` =
 * 0. */
static const char *get_next_own_handler(const FunctionChange *change, Build build, unsigned *index)
{
    const TableSummary *summary = change_get_summary(change, build);
    const TableSummary *other =
        change_get_summary(change, build == BUILD_OLD ? BUILD_NEW : BUILD_OLD);
    while (*index < summary->counts[COUNT_HANDLERS]) {
        const char *handler = g_ptr_array_index(summary->handlers, (*index)++);
        if (!summary_has_handler(other, handler))
            return handler;
    }
    return nullptr;
}

static const char *get_status(const FunctionChange *change)
{
    return !change->builds[BUILD_OLD]   ? "added"
           : !change->builds[BUILD_NEW] ? "removed"
                                        : "changed";
}

/* ---- Text ---- */

static int get_column_width(CountKind kind)
{
    return (int)strlen(titles[kind]) + 2;
}

static void append_difference(GString *text, int width, int64_t difference)
{
    g_string_append_printf(text, difference ? "%+*" PRId64 : "%*" PRId64, width, difference);
}

static void append_totals(GString *text, const Comparison *comparison, const ColourScheme *colours)
{
    size_t start = text->len;
    g_string_append_printf(text, "\n  %-*s%*s%*s%*s\n", COLUMN_WIDTH, "", COLUMN_WIDTH, "old",
                           COLUMN_WIDTH, "new", COLUMN_WIDTH, "change");
    format_colour_from(text, start, colours->heading);
    for (CountKind kind = 0; kind < COUNT_KINDS; kind++) {
        uint64_t old = comparison->totals[BUILD_OLD][kind],
                 new = comparison->totals[BUILD_NEW][kind];
        g_string_append_printf(text, "  %-*s%*" PRIu64 "%*" PRIu64, COLUMN_WIDTH, titles[kind],
                               COLUMN_WIDTH, old, COLUMN_WIDTH, new);
        append_difference(text, COLUMN_WIDTH, (int64_t)(new - old));
        g_string_append_c(text, '\n');
    }
}

static void append_own_handlers(GString *text, const FunctionChange *change, Build build,
                                int indent, const ColourScheme *colours)
{
    const char *handler;
    for (unsigned next = 0; (handler = get_next_own_handler(change, build, &next));) {
        g_string_append_printf(text, "%*s", indent, "");
        size_t start = text->len;
        g_string_append_printf(text, "%s: %s", build == BUILD_OLD ? "lost" : "gained", handler);
        format_colour_from(text, start, build == BUILD_OLD ? colours->error : colours->handler);
        g_string_append_c(text, '\n');
    }
}

static void append_change(GString *text, const FunctionChange *change, const ColourScheme *colours)
{
    size_t start = text->len;
    for (CountKind kind = 0; kind < COUNT_KINDS; kind++)
        append_difference(text, get_column_width(kind), change_get_difference(change, kind));
    int indent = (int)(text->len - start) + 4;
    g_string_append_printf(text, "  %s",
                           change->name ? change->name : "all functions without a symbol");
    if (!change->builds[BUILD_OLD] || !change->builds[BUILD_NEW])
        g_string_append_printf(text, " (%s)", get_status(change));
    g_string_append_c(text, '\n');
    append_own_handlers(text, change, BUILD_NEW, indent, colours);
    append_own_handlers(text, change, BUILD_OLD, indent, colours);
}

static void append_changes(GString *text, const ViewRequest *request, const GArray *changes)
{
    unsigned row_count =
        request->is_whole_file && !request->lists_all ? MIN(changes->len, MAX_ROWS) : changes->len;
    size_t start = g_string_append_c(text, '\n')->len;
    for (CountKind kind = 0; kind < COUNT_KINDS; kind++)
        g_string_append_printf(text, "%*s", get_column_width(kind), titles[kind]);
    format_colour_from(g_string_append(text, "  function\n"), start, request->colours->heading);
    for (unsigned i = 0; i < row_count; i++)
        append_change(text, &g_array_index(changes, FunctionChange, i), request->colours);
    if (row_count < changes->len)
        g_string_append_printf(text, "  and %u more, which --all lists\n",
                               changes->len - row_count);
}

void write_diff_view(const ViewRequest *old, const ViewRequest *new)
{
    g_auto(Comparison) comparison = compare_requests(old, new);
    g_autoptr(GString) text = g_string_new(nullptr);
    g_string_append_printf(text, "%s to %s: ", old->program->name, new->program->name);
    format_count(text, comparison.changes->len, "function");
    g_string_append_printf(text, " changed, %u unchanged\n", comparison.unchanged_count);
    append_totals(text, &comparison, new->colours);
    if (comparison.changes->len)
        append_changes(text, new, comparison.changes);
    flush_text(text, new->out);
}

/* ---- JSON ---- */

static void append_json_build(GString *text, const char *prefix, const ComparedFunction *function)
{
    append_text(text, prefix);
    if (!function) {
        append_text(text, "null");
        return;
    }
    json_append_name(text, "{\"symbol\": ", function->symbol);
    json_append_counts(append_text(text, ", "), function->summary.counts, &function->summary);
    append_text(text, "}");
}

static void append_json_handlers(GString *text, const char *prefix, const FunctionChange *change,
                                 Build build)
{
    const char *handler, *separator = "";
    append_text(append_text(text, prefix), "[");
    for (unsigned next = 0; (handler = get_next_own_handler(change, build, &next));
         separator = ", ")
        json_append_string(text, separator, handler);
    append_text(text, "]");
}

static void append_json_file(GString *text, const char *prefix, const Program *program,
                             const uint64_t totals[COUNT_KINDS])
{
    json_append_string(append_text(text, prefix), "{\"file\": ", program->name);
    json_append_counts(append_text(text, ", "), totals, nullptr);
    json_append_diagnostics(text, ", \"faults\": ", &program->image->diagnostics);
    append_text(text, "}");
}

void write_json_diff_view(const ViewRequest *old, const ViewRequest *new)
{
    g_auto(Comparison) comparison = compare_requests(old, new);
    g_autoptr(GString) text = g_string_new(nullptr);
    append_json_file(text, "{\"old\": ", old->program, comparison.totals[BUILD_OLD]);
    append_json_file(text, ",\n \"new\": ", new->program, comparison.totals[BUILD_NEW]);
    json_append_number(text, ",\n \"unchanged\": ", comparison.unchanged_count);
    append_text(text, ",\n \"functions\": [");
    for (unsigned i = 0; i < comparison.changes->len; i++) {
        const FunctionChange *change = &g_array_index(comparison.changes, FunctionChange, i);
        json_append_string(append_text(text, i ? "," : ""), "\n  {\"name\": ", change->name);
        json_append_string(text, ", \"status\": ", get_status(change));
        append_json_handlers(text, ", \"handlers_gained\": ", change, BUILD_NEW);
        append_json_handlers(text, ", \"handlers_lost\": ", change, BUILD_OLD);
        append_json_build(text, ",\n   \"old\": ", change->builds[BUILD_OLD]);
        append_json_build(text, ",\n   \"new\": ", change->builds[BUILD_NEW]);
        flush_text(append_text(text, "}"), new->out);
    }
    flush_text(append_text(text, "]}\n"), new->out);
}
