/* Lays out an LSDA, as personality/lsda/format.h draws it. */
#include <string.h>

#include "gen/tables/table.h"
#include "personality/lsda/format.h"

/* An action record. Chains with a common suffix share its records. */
typedef struct Record {
    Action action;
    const struct Record *next;
    unsigned offset;
    unsigned number;
} Record;

typedef struct {
    GString *out;
    const char *comment;
    GPtrArray *records;
    GHashTable *records_by_content;
    unsigned records_size;
    GArray *types;    /* the Action for each selector; entry 0 is unused */
    GPtrArray *specs; /* in the order of their specifications */
} Layout;

static void simplify_chain(GArray *actions)
{
    bool catch_follows = false;
    for (unsigned i = actions->len; i-- > 0;) {
        ActionKind kind = g_array_index(actions, Action, i).kind;
        catch_follows |= kind == ACTION_CATCH;
        if (kind == ACTION_FREE_ARRAY && !catch_follows)
            g_array_remove_index(actions, i);
    }
    /* An exception lands for the first cleanup that has a selector, and then resumes from another
     * call site. So later cleanups in the chain are redundant. The compiler's own cleanups run on
     * any landing. */
    bool has_selector = false, has_compiler_cleanup = false;
    unsigned kept = 0;
    for (unsigned i = 0; i < actions->len; i++) {
        Action action = g_array_index(actions, Action, i);
        bool is_cleanup = action.kind == ACTION_CLEANUP || action.kind == ACTION_FREE_ARRAY;
        has_compiler_cleanup |= action.kind == ACTION_COMPILER_CLEANUP;
        if (action.kind != ACTION_COMPILER_CLEANUP && !(is_cleanup && has_selector))
            g_array_index(actions, Action, kept++) = action;
        has_selector |= is_cleanup;
    }
    g_array_set_size(actions, kept);
    if (has_compiler_cleanup && !has_selector)
        g_array_append_vals(actions, &(Action){.kind = ACTION_COMPILER_CLEANUP}, 1);
}

bool table_simplify(Table *table)
{
    bool has_landing_pad = false;
    for (unsigned i = 0; i < table->call_sites->len; i++) {
        CallSite *site = &g_array_index(table->call_sites, CallSite, i);
        simplify_chain(site->actions);
        if (!site->actions->len)
            g_clear_pointer(&site->landing_pad, g_free);
        has_landing_pad |= site->landing_pad != nullptr;
    }
    return has_landing_pad;
}

static bool needs_type_table(const Table *table)
{
    for (unsigned i = 0; i < table->call_sites->len; i++) {
        const GArray *actions = g_array_index(table->call_sites, CallSite, i).actions;
        for (unsigned j = 0; j < actions->len; j++) {
            Action action = g_array_index(actions, Action, j);
            if (action.kind != ACTION_COMPILER_CLEANUP &&
                (action.kind != ACTION_CLEANUP || action.selector != LSDA_SOLE_CLEANUP_SELECTOR))
                return true;
        }
    }
    return false;
}

static void visit_actions(Layout *layout, const Table *table, void (*visit)(Layout *, Action *))
{
    for (unsigned i = 0; i < table->call_sites->len; i++) {
        const GArray *actions = g_array_index(table->call_sites, CallSite, i).actions;
        for (unsigned j = 0; j < actions->len; j++)
            visit(layout, &g_array_index(actions, Action, j));
    }
}

static void register_selector(Layout *layout, Action *action)
{
    if (action->selector > 0) {
        g_array_set_size(layout->types, MAX(layout->types->len, (unsigned)action->selector + 1));
        g_array_index(layout->types, Action, action->selector) = *action;
    }
}

/* A type that only a specification lists gets an index after those that the landing pads test. */
static unsigned find_or_add_type(Layout *layout, const char *descriptor)
{
    g_array_set_size(layout->types, MAX(layout->types->len, 1));
    for (unsigned index = 1; index < layout->types->len; index++)
        if (g_array_index(layout->types, Action, index).descriptor == descriptor)
            return index;
    return g_array_append_vals(layout->types,
                               &(Action){.kind = ACTION_CATCH, .descriptor = descriptor}, 1)
               ->len -
           1;
}

static int compute_spec_size(Layout *layout, const SpecifiedTypes *spec)
{
    size_t size = 1 + strlen(spec->function) + 1;
    for (unsigned i = 0; i < spec->descriptors->len; i++)
        size +=
            (g_bit_storage(find_or_add_type(layout, g_ptr_array_index(spec->descriptors, i))) + 6) /
            7;
    return (int)size;
}

static void assign_spec_selector(Layout *layout, Action *action)
{
    if (!action->spec)
        return;
    if (!g_ptr_array_find(layout->specs, action->spec, nullptr)) {
        g_ptr_array_add(layout->specs, (void *)(uintptr_t)action->spec);
        compute_spec_size(layout, action->spec); /* adds its types to the table */
    }
    action->selector = -1;
    for (void **earlier = layout->specs->pdata; *earlier != action->spec; earlier++)
        action->selector -= compute_spec_size(layout, *earlier);
}

static void lay_out_types(Layout *layout, const Table *table)
{
    visit_actions(layout, table, register_selector);
    visit_actions(layout, table, assign_spec_selector);
}

static unsigned compute_sleb128_size(int value)
{
    unsigned size = 1;
    for (; value < -64 || value > 63; value >>= 7)
        size++;
    return size;
}

/* The displacement is relative to the second field of `record`. */
static int compute_next_displacement(const Record *record)
{
    unsigned field = record->offset + compute_sleb128_size(record->action.selector);
    return record->next ? (int)record->next->offset - (int)field : 0;
}

static const Record *add_record(Layout *layout, Action action, const Record *next)
{
    g_autofree char *content = g_strdup_printf("%d %u", action.selector, next ? next->number : 0);
    Record *record = g_hash_table_lookup(layout->records_by_content, content);
    if (record)
        return record;
    record = g_new(Record, 1);
    *record = (Record){action, next, layout->records_size, layout->records->len + 1};
    layout->records_size += compute_sleb128_size(action.selector) +
                            compute_sleb128_size(compute_next_displacement(record));
    g_ptr_array_add(layout->records, record);
    g_hash_table_insert(layout->records_by_content, g_steal_pointer(&content), record);
    return record;
}

/* nullptr for a cleanup alone, which needs no record. */
static const Record *add_chain(Layout *layout, const GArray *actions)
{
    const Record *record = nullptr;
    if (actions->len == 1 && g_array_index(actions, Action, 0).kind == ACTION_COMPILER_CLEANUP)
        return nullptr;
    for (unsigned i = actions->len; i-- > 0;)
        record = add_record(layout, g_array_index(actions, Action, i), record);
    return record;
}

static void G_GNUC_PRINTF(4, 5) write_field(const Layout *layout, const char *directive,
                                            const char *value, const char *comment, ...)
{
    g_string_append_printf(layout->out, "\t%-8s %-34s %s ", directive, value, layout->comment);
    va_list arguments;
    va_start(arguments, comment);
    g_string_append_vprintf(layout->out, comment, arguments);
    va_end(arguments);
    g_string_append_c(layout->out, '\n');
}

/* The formatted text lives until the end of the caller's block. */
#define TEXT(...) format_to_buffer((char[TEXT_SIZE]){}, __VA_ARGS__)
enum { TEXT_SIZE = 200 };

static const char *G_GNUC_PRINTF(2, 3) format_to_buffer(char *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(text, TEXT_SIZE, format, arguments);
    va_end(arguments);
    return text;
}

static const char *get_type_name(const Action *action)
{
    return strrchr(action->descriptor, '.') + 1;
}

static const char *describe_action(const Action *action)
{
    static const char *const purposes[] = {
        [ACTION_COMPILER_CLEANUP] = "cleanup attribute",
        [ACTION_CLEANUP] = "cleanup (finally, defer, or the end of a clause)",
        [ACTION_FREE_ARRAY] = "cleanup (frees a variable-length array)",
        [ACTION_CATCH] = "catch ",
        [ACTION_SPEC] = "specification (zcx_noexcept or zcx_throws)",
    };
    return purposes[action->kind];
}

static void write_header(const Layout *layout, const Table *table, bool has_types)
{
    const char *label = table->label;
    g_string_append_printf(layout->out, "%s zcx: the exception table (LSDA) of %s\n%s:\n",
                           layout->comment, table->function, label);
    write_field(layout, ".byte", TEXT("%#x", LSDA_OMITTED),
                "landing-pad base encoding: omitted, so the function's start");
    if (has_types) {
        write_field(
            layout, ".byte",
            TEXT("%#x", LSDA_PC_RELATIVE | (table->has_far_types ? LSDA_SDATA8 : LSDA_SDATA4)),
            "type encoding: pc-relative, signed, %d bytes", table->has_far_types ? 8 : 4);
        write_field(layout, ".uleb128", TEXT("%s_types-%s_rest", label, label),
                    "distance to the type table's base");
        g_string_append_printf(layout->out, "%s_rest:\n", label);
    } else {
        write_field(layout, ".byte", TEXT("%#x", LSDA_OMITTED),
                    "type encoding: omitted, so no type table");
    }
    write_field(layout, ".byte",
                TEXT("%#x", table->covers_faults ? LSDA_FAULT_SITE_ENCODING : LSDA_ULEB128),
                "call-site encoding: %s",
                table->covers_faults ? "4 bytes, which says that faults are covered" : "uleb128");
    write_field(layout, ".uleb128", TEXT("%s_actions-%s_sites", label, label),
                "length of the call-site table");
}

static void write_call_sites(Layout *layout, const Table *table, bool has_types)
{
    const char *number = table->covers_faults ? ".long" : ".uleb128";
    g_string_append_printf(layout->out, "%s_sites:\n", table->label);
    for (unsigned i = 0; i < table->call_sites->len; i++) {
        const CallSite *site = &g_array_index(table->call_sites, CallSite, i);
        const Record *first = has_types ? add_chain(layout, site->actions) : nullptr;
        write_field(layout, number, site->start, "call site %u: start", i + 1);
        write_field(layout, number, site->length, "  length");
        write_field(layout, number, site->landing_pad ? site->landing_pad : "0", "  landing pad%s",
                    site->landing_pad ? "" : ": none, so an exception passes");
        if (first)
            write_field(layout, ".uleb128", TEXT("%u", first->offset + 1), "  action: record %u",
                        first->number);
        else
            write_field(layout, ".uleb128", "0", "  action: %s",
                        site->landing_pad ? "cleanup" : "none");
    }
}

static void write_actions(const Layout *layout, const Table *table)
{
    g_string_append_printf(layout->out, "%s_actions:\n", table->label);
    for (unsigned i = 0; i < layout->records->len; i++) {
        const Record *record = g_ptr_array_index(layout->records, i);
        const Action *action = &record->action;
        write_field(layout, ".sleb128", TEXT("%d", action->selector), "action record %u: %s%s",
                    record->number, describe_action(action),
                    action->kind == ACTION_CATCH ? get_type_name(action) : "");
        write_field(layout, ".sleb128", TEXT("%d", compute_next_displacement(record)), "  next: %s",
                    record->next ? TEXT("record %u", record->next->number) : "none");
    }
}

static void write_types(const Layout *layout, const Table *table)
{
    const char *directive = table->has_far_types ? ".quad" : ".long";
    for (unsigned index = layout->types->len; index-- > 1;) {
        const Action *action = &g_array_index(layout->types, Action, index);
        if (action->kind == ACTION_CATCH) {
            g_autofree char *distance = g_strconcat(action->descriptor, "-.", nullptr);
            write_field(layout, directive, distance, "type %u: %s", index, get_type_name(action));
        } else {
            write_field(layout, directive, "0", "type %u: %s", index,
                        action->selector ? "null, for a cleanup" : "unused here");
        }
    }
    g_string_append_printf(layout->out, "%s_types:\n", table->label);
}

static void write_specification(Layout *layout, const SpecifiedTypes *spec)
{
    for (unsigned i = 0; i < spec->descriptors->len; i++) {
        const char *descriptor = g_ptr_array_index(spec->descriptors, i);
        write_field(layout, ".uleb128", TEXT("%u", find_or_add_type(layout, descriptor)),
                    "specification: allows %s", get_type_name(&(Action){.descriptor = descriptor}));
    }
    write_field(layout, ".uleb128", "0", "specification: the end of its list");
    g_autofree char *escaped = g_strescape(spec->function, nullptr);
    g_autofree char *quoted = g_strconcat("\"", escaped, "\"", nullptr);
    write_field(layout, ".string", quoted, "  the function that it stands for");
}

void table_write(const Table *table, GString *out)
{
    g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_content =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_autoptr(GArray) types = g_array_new(false, true, sizeof(Action));
    g_autoptr(GPtrArray) specs = g_ptr_array_new();
    Layout layout = {.out = out,
                     .comment = table->comment,
                     .records = records,
                     .records_by_content = by_content,
                     .types = types,
                     .specs = specs};
    bool has_types = needs_type_table(table);
    lay_out_types(&layout, table);
    write_header(&layout, table, has_types);
    write_call_sites(&layout, table, has_types);
    write_actions(&layout, table);
    if (has_types)
        write_types(&layout, table);
    for (unsigned i = 0; i < specs->len; i++)
        write_specification(&layout, g_ptr_array_index(specs, i));
}
