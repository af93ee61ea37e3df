#include "gen/inspector/model/table_summary.h"

#include <string.h>

#include "gen/inspector/elf/binary_search.h"

typedef struct {
    uint64_t address;
    bool runs_cleanup;
} LandingPad;

/* Returns the index at which `handler` is in summary->handlers, or would be. */
static unsigned find_handler_index(const TableSummary *summary, const char *handler)
{
    unsigned low = 0;
    for (unsigned high = (unsigned)summary->counts[COUNT_HANDLERS]; low < high;) {
        unsigned middle = low + (high - low) / 2;
        if (strcmp(g_ptr_array_index(summary->handlers, middle), handler) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool summary_has_handler(const TableSummary *summary, const char *handler)
{
    unsigned index = find_handler_index(summary, handler);
    return index < summary->counts[COUNT_HANDLERS] &&
           g_str_equal(g_ptr_array_index(summary->handlers, index), handler);
}

static void add_handler(TableSummary *summary, const char *handler)
{
    if (summary_has_handler(summary, handler))
        return;
    if (!summary->handlers)
        summary->handlers = g_ptr_array_new();
    g_ptr_array_insert(summary->handlers, (int)find_handler_index(summary, handler),
                       (void *)(uintptr_t)g_intern_string(handler));
    summary->counts[COUNT_HANDLERS]++;
}

static void add_site(TableSummary *summary, const ExceptionTable *table, const CallSite *site,
                     GArray *pads)
{
    LandingPad pad = {site->entry.landing_pad, false};
    for (unsigned i = 0; i < site->action_count; i++) {
        const Action *action = table_get_action(table, site, i);
        if (action->kind == ACTION_CLEANUP) {
            pad.runs_cleanup = true;
        } else {
            g_autoptr(GString) handler = g_string_new(nullptr);
            format_action(handler, table, action);
            add_handler(summary, handler->str);
        }
    }
    g_array_append_val(pads, pad);
}

static void add_table(TableSummary *summary, const ExceptionTable *table, GArray *pads)
{
    summary->counts[COUNT_TABLES]++;
    summary->counts[COUNT_TABLE_BYTES] += table_get_own_size(table);
    summary->counts[COUNT_CALL_SITES] += table->sites->len;
    summary->is_damaged |= table->is_damaged;
    for (unsigned i = 0; i < table->sites->len; i++)
        if (table_get_site(table, i)->entry.landing_pad)
            add_site(summary, table, table_get_site(table, i), pads);
}

/* Of the entries for one address, those with a cleanup come first. */
static int compare_pads(const void *left_element, const void *right_element)
{
    const LandingPad *left = left_element, *right = right_element;
    int order = compare_numbers(left->address, right->address);
    return order ? order : right->runs_cleanup - left->runs_cleanup;
}

/* Call sites share landing pads, even those of different fragments. */
static void count_landing_pads(TableSummary *summary, GArray *pads)
{
    g_array_sort(pads, compare_pads);
    for (unsigned i = 0; i < pads->len; i++) {
        const LandingPad *pad = &g_array_index(pads, LandingPad, i);
        if (!i || pad[-1].address != pad->address) {
            summary->counts[COUNT_LANDING_PADS]++;
            summary->counts[COUNT_CLEANUPS] += pad->runs_cleanup;
        }
    }
}

void summary_add_function(TableSummary *summary, Program *program, const Function *function)
{
    g_autoptr(GArray) pads = nullptr;
    for (unsigned i = 0; i < function->fragment_count; i++) {
        if (!function->fragments[i]->lsda)
            continue;
        g_auto(ExceptionTable) table = table_read(program, function->fragments[i]);
        if (!pads)
            pads = g_array_sized_new(false, false, sizeof(LandingPad), table.sites->len);
        add_table(summary, &table, pads);
    }
    if (pads)
        count_landing_pads(summary, pads);
}

void summary_merge(TableSummary *summary, const TableSummary *source)
{
    for (CountKind kind = 0; kind < COUNT_KINDS; kind++)
        summary->counts[kind] += kind == COUNT_HANDLERS ? 0 : source->counts[kind];
    for (unsigned i = 0; i < source->counts[COUNT_HANDLERS]; i++)
        add_handler(summary, g_ptr_array_index(source->handlers, i));
    summary->is_damaged |= source->is_damaged;
}

void summary_clear(TableSummary *summary)
{
    g_clear_pointer(&summary->handlers, g_ptr_array_unref);
}
