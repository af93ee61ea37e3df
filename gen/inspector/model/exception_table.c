#include "gen/inspector/model/exception_table.h"

constexpr size_t MIN_CALL_SITE_SIZE = 4;
constexpr unsigned INITIAL_CAPACITY = 8;

/* Reports and clears the reader's error, so that decoding can continue. Returns whether there was
 * one. */
static bool consume_error(ExceptionTable *table)
{
    LsdaError error = table->lsda.error;
    if (!error.problem)
        return false;
    table->lsda.error = (LsdaError){};
    table->is_damaged = true;
    if (table->reports_diagnostics) {
        g_autofree char *name = program_get_function_name(table->program, table->fde);
        g_autofree char *owner = g_strconcat("LSDA of ", name, nullptr);
        image_report_field(table->program->image, table->section,
                           table->lsda.address - table->section->header.sh_addr + error.offset,
                           owner, error.field, error.problem);
    }
    return true;
}

/* Counts one more entry against the limits of the table and the program. Sets an error and returns
 * false if either is reached. */
static bool reserve_entry(ExceptionTable *table)
{
    if (table->program->entry_budget &&
        table->sites->len + table->actions->len + table->allowed->len < TABLE_MAX_ENTRIES) {
        table->program->entry_budget--;
        return true;
    }
    lsda_set_error(&table->lsda, 0, "the table",
                   "expands to more entries than any compiler writes");
    return false;
}

TypeEntry table_read_type(ExceptionTable *table, uint64_t index)
{
    Lsda *lsda = &table->lsda;
    TypeEntry entry = {.referrer = lsda->referrer};
    uint64_t address = lsda_read_type_entry(lsda, index);
    if (lsda->error.problem)
        return entry;
    entry.offset = lsda_get_type_offset(lsda, index);
    if (!address)
        return entry;
    entry.type =
        types_get(&table->program->types,
                  image_resolve_indirect(table->program->image, address, lsda->type_encoding));
    if (!entry.type)
        lsda_set_error(lsda, entry.offset, "type entry", "points at nothing in the file");
    else if (table->personality->language == &language_zcx && entry.type->language != &language_zcx)
        lsda_set_error(lsda, entry.offset, "type entry", "does not point at a zcx type");
    return entry;
}

static void read_specification(ExceptionTable *table, Action *action)
{
    size_t offset = lsda_find_specification(&table->lsda, action->filter);
    action->first_allowed = table->allowed->len;
    for (uint64_t index;
         (index = lsda_read_allowed_type(&table->lsda, &offset)) && reserve_entry(table);
         action->allowed_count++) {
        TypeEntry entry = table_read_type(table, index);
        g_array_append_val(table->allowed, entry);
    }
    action->allowed_end = table->lsda.referrer;
    table->size = MAX(table->size, offset);
}

Action table_read_action(ExceptionTable *table, int64_t filter)
{
    Action action = {.kind = ACTION_CLEANUP, .filter = filter, .offset = table->lsda.referrer};
    if (filter < 0) {
        action.kind = ACTION_SPECIFICATION;
        read_specification(table, &action);
    } else if (filter > 0) {
        action.caught = table_read_type(table, (uint64_t)filter);
        if (action.caught.type)
            action.kind = action.caught.type->catches_all ? ACTION_CATCH_ALL : ACTION_CATCH;
        else if (!table->personality->language->null_type_is_cleanup)
            action.kind = ACTION_CATCH_ALL;
    }
    return action;
}

/* Without a type table, the LSDA ends with its last action record. */
static void extend_size_over_record(ExceptionTable *table, size_t offset)
{
    lsda_read_pointer(&table->lsda, &offset, LSDA_SLEB128, "action filter");
    lsda_read_pointer(&table->lsda, &offset, LSDA_SLEB128, "next action");
    table->size = MAX(table->size, offset);
}

void table_read_chain(ExceptionTable *table, uint64_t action)
{
    LsdaChain chain = lsda_begin_chain(&table->lsda, action);
    for (int64_t filter; lsda_read_filter(&table->lsda, &chain, &filter) && reserve_entry(table);) {
        Action record = table_read_action(table, filter);
        if (!table->lsda.type_base)
            extend_size_over_record(table, record.offset);
        if (!table->lsda.error.problem)
            g_array_append_val(table->actions, record);
    }
}

static void capture_named_field(void *target, const LsdaField *field)
{
    if (g_str_equal(field->name, ((LsdaField *)target)->name))
        *(LsdaField *)target = *field;
}

/* Sets an error on the field of `site` named `field`. Decodes the call site again to find that
 * field's offset. */
static void set_site_error(ExceptionTable *table, const CallSite *site, const char *field,
                           const char *problem)
{
    LsdaField target = {.name = field, .offset = site->offset};
    Lsda lsda = table->lsda;
    lsda.observer = &(LsdaObserver){capture_named_field, &target};
    lsda_read_call_site(&lsda, &(size_t){site->offset}, &(LsdaCallSite){});
    lsda_set_error(&table->lsda, target.offset, field, problem);
}

/* With an explicit landing-pad base, the landing pads may be in another fragment of the function.
 * clang's base is the start of that fragment. BOLT's is that, the byte before it, or 0, and then
 * only symbols can show that a fragment is another function's. */
static bool is_in_function(const ExceptionTable *table, uint64_t landing_pad)
{
    const Fde *fde = table->fde;
    if (fde->start <= landing_pad && landing_pad < fde->end)
        return true;
    if (table->lsda.landing_base == fde->start)
        return false;
    const FdeIndex *fdes = &table->program->fdes;
    const Fde *fragment = eh_frame_find(fdes, landing_pad);
    uint64_t base = table->lsda.landing_base;
    return fragment &&
           (fragment->start == base + 1 || (base && fragment == eh_frame_find_next(fdes, base)) ||
            !program_are_unrelated(table->program, fde, fragment));
}

static void check_site(ExceptionTable *table, const CallSite *site)
{
    const LsdaCallSite *entry = &site->entry;
    const CallSite *previous =
        table->sites->len ? table_get_site(table, table->sites->len - 1) : nullptr;
    if (previous && previous->is_damaged)
        previous = nullptr;
    if (entry->start < table->fde->start || entry->start > table->fde->end)
        set_site_error(table, site, "call-site start", "lies outside the function");
    else if (entry->end < entry->start || entry->end > table->fde->end)
        set_site_error(table, site, "call-site length", "reaches past the end of the function");
    else if (previous && entry->start < previous->entry.start)
        set_site_error(table, site, "call-site start", "is out of order: the table is not sorted");
    else if (previous && entry->start < previous->entry.end)
        set_site_error(table, site, "call-site start", "overlaps the call site before it");
    else if (entry->landing_pad && !is_in_function(table, entry->landing_pad))
        set_site_error(table, site, "landing pad", "lies outside the function");
}

static void add_site(ExceptionTable *table, CallSite site)
{
    check_site(table, &site);
    site.is_damaged = consume_error(table);
    site.first_action = table->actions->len;
    if (site.entry.landing_pad && !site.entry.action)
        g_array_append_vals(table->actions, &(Action){.kind = ACTION_CLEANUP}, 1);
    else if (site.entry.landing_pad)
        table_read_chain(table, site.entry.action);
    site.action_count = table->actions->len - site.first_action;
    site.is_damaged |= consume_error(table);
    g_array_append_val(table->sites, site);
}

/* When clang splits a function, the LSDAs of its fragments share one action table. Each has an
 * explicit landing-pad base, and a call-site table whose length spans the LSDAs after it. */
static void read_header_and_sites(ExceptionTable *table)
{
    Lsda *lsda = &table->lsda;
    uint8_t base_encoding = lsda->bytes[0];
    size_t next_lsda_offset = program_find_next_lsda(table->program, lsda->address) - lsda->address;
    table->next_lsda_offset = next_lsda_offset;
    if (base_encoding == LSDA_OMITTED)
        lsda->size = MIN(lsda->size, next_lsda_offset);
    if (!lsda_read_header(lsda))
        return;
    if (base_encoding != LSDA_OMITTED)
        lsda->landing_base =
            image_resolve_indirect(table->program->image, lsda->landing_base, base_encoding);
    table->size = MAX(lsda->actions, lsda->type_base);

    size_t offset = lsda->call_sites;
    bool spans_next_lsda = next_lsda_offset < lsda->actions;
    CallSite site = {.offset = offset};
    while (!(spans_next_lsda && offset + MIN_CALL_SITE_SIZE > next_lsda_offset) &&
           lsda_read_call_site(lsda, &offset, &site.entry) && reserve_entry(table)) {
        add_site(table, site);
        site.offset = offset;
    }
    table->sites_end = site.offset;
}

static ExceptionTable decode_table(Program *program, const Fde *fde, const LsdaObserver *observer,
                                   bool reports_diagnostics)
{
    const Section *section = image_find_section_at(program->image, fde->lsda);
    size_t offset = fde->lsda - section->header.sh_addr;
    ExceptionTable table = {
        .program = program,
        .fde = fde,
        .section = section,
        .personality = program_get_personality(program, fde),
        .lsda = {.bytes = section->bytes + offset,
                 .size = section->size - offset,
                 .address = fde->lsda,
                 .function = fde->start,
                 .observer = observer},
        .sites = g_array_sized_new(false, false, sizeof(CallSite), INITIAL_CAPACITY),
        .actions = g_array_sized_new(false, false, sizeof(Action), INITIAL_CAPACITY),
        .allowed = g_array_new(false, false, sizeof(TypeEntry)),
        .reports_diagnostics = reports_diagnostics};
    read_header_and_sites(&table);
    consume_error(&table);
    return table;
}

ExceptionTable table_read(Program *program, const Fde *fde)
{
    return decode_table(program, fde, nullptr, true);
}

ExceptionTable table_read_silently(Program *program, const Fde *fde, const LsdaObserver *observer)
{
    return decode_table(program, fde, observer, false);
}

size_t table_get_own_size(const ExceptionTable *table)
{
    return MIN(table->size, table->next_lsda_offset);
}

void table_clear(ExceptionTable *table)
{
    g_array_unref(table->sites);
    g_array_unref(table->actions);
    g_array_unref(table->allowed);
}

const char *get_type_entry_name(const TypeEntry *entry)
{
    return entry->type ? entry->type->name : "anything";
}

void format_action(GString *text, const ExceptionTable *table, const Action *action)
{
    switch (action->kind) {
    case ACTION_CLEANUP:
        g_string_append(text, "cleanup");
        break;
    case ACTION_CATCH_ALL:
        g_string_append(text, "catch anything");
        break;
    case ACTION_CATCH:
        g_string_append(g_string_append(text, "catch "), action->caught.type->name);
        break;
    case ACTION_SPECIFICATION:
        g_string_append(text, action->allowed_count ? "allow only " : "allow nothing");
        for (unsigned i = 0; i < action->allowed_count; i++)
            g_string_append(g_string_append(text, i ? " or " : ""),
                            get_type_entry_name(table_get_allowed_type(table, action, i)));
        break;
    }
}
