/* The readers pass each field to an observer, so this file does not repeat any format. */
#include "gen/inspector/views/layout.h"

#include "gen/inspector/elf/binary_search.h"
#include "gen/inspector/elf/names.h"
#include "gen/inspector/views/field_description.h"
#include "gen/inspector/views/format.h"

constexpr size_t MAX_ALIGNMENT = 8;

static void collect_field(void *raw_fields, const LsdaField *field)
{
    g_array_append_vals(raw_fields, field, 1);
}

static int compare_fields(const void *left, const void *right)
{
    return compare_numbers(((const LsdaField *)left)->offset, ((const LsdaField *)right)->offset);
}

static bool is_zero(const uint8_t *bytes, size_t size)
{
    while (size && !bytes[size - 1])
        size--;
    return !size;
}

static size_t find_lowest_type_entry(const GArray *raw_fields, unsigned first, size_t lowest)
{
    for (unsigned i = first; i < raw_fields->len; i++)
        if (g_str_equal(g_array_index(raw_fields, LsdaField, i).name, "type entry"))
            lowest = MIN(lowest, g_array_index(raw_fields, LsdaField, i).offset);
    return lowest;
}

/* gcc emits the same action records for a function's hot and cold fragments, and each uses only
 * some. No field marks where the records end and the type table begins, so decode records until one
 * is invalid. */
static void read_unused_records(ExceptionTable *table, GArray *raw_fields)
{
    Lsda *lsda = &table->lsda;
    size_t end = find_lowest_type_entry(raw_fields, 0, lsda->type_base);
    for (size_t offset = lsda->actions;
         offset && offset < end && !is_zero(lsda->bytes + offset, end - offset);) {
        unsigned first = raw_fields->len;
        table_read_chain(table, offset - lsda->actions + 1);
        end = find_lowest_type_entry(raw_fields, first, end);
        if (!lsda->error.problem) {
            const LsdaField *link = &g_array_index(raw_fields, LsdaField, first + 1);
            offset = link->offset + link->size;
        }
        if (lsda->error.problem || offset > end) {
            lsda->error = (LsdaError){};
            g_array_set_size(raw_fields, first);
            return;
        }
    }
}

static void add_gap(Layout *layout, LayoutKind kind, const ExceptionTable *table, size_t start,
                    size_t end)
{
    const char *name = "unused";
    if (start >= end)
        return;
    if (kind != LAYOUT_LSDA)
        name = "call-frame instructions";
    else if (end - start < MAX_ALIGNMENT && is_zero(layout->stored + start, end - start))
        name = "padding";
    else if (table->is_damaged)
        name = "not decoded";
    else if (start == table->sites_end && start < table->lsda.actions)
        name = "other parts' LSDAs";
    Field gap = {start,        end - start,    start,
                 .name = name, .encoding = "", .value_offset = layout->values->len};
    append_text(layout->values, kind != LAYOUT_LSDA ? "how to find the caller's frame" : "");
    append_bytes(layout->values, "", 1);
    g_array_append_val(layout->fields, gap);
}

/* Returns the name of the part of the LSDA whose records start with `field`, or nullptr. */
static const char *get_subtable_started_by(const LsdaField *field)
{
    static const char *const subtables[][2] = {{"landing-pad base encoding", "header"},
                                               {"call-site start", "call sites"},
                                               {"action filter", "action records"},
                                               {"type entry", "types"},
                                               {"allowed type", "specifications"}};
    for (size_t i = 0; i < G_N_ELEMENTS(subtables); i++)
        if (g_str_equal(subtables[i][0], field->name))
            return subtables[i][1];
    return nullptr;
}

static void add_fields(Layout *layout, LayoutKind kind, FieldContext *context, GArray *raw_fields,
                       size_t size)
{
    g_array_sort(raw_fields, compare_fields);
    const char *current_subtable = nullptr;
    size_t end = 0, record_offset = 0;
    for (unsigned i = 0; i < raw_fields->len; i++) {
        const LsdaField *raw = &g_array_index(raw_fields, LsdaField, i);
        if (raw->offset < end)
            continue; /* a shared record is read once for each chain */
        add_gap(layout, kind, context->table, end, raw->offset);
        const char *subtable = get_subtable_started_by(raw);
        record_offset = subtable ? raw->offset : record_offset;
        size_t value_offset = layout->values->len;
        describe_field(layout->values, context, raw);
        append_bytes(layout->values, "", 1);
        Field field = {raw->offset,   raw->size,
                       record_offset, subtable != current_subtable ? subtable : nullptr,
                       raw->name,     get_format_name(raw->encoding),
                       value_offset};
        g_array_append_val(layout->fields, field);
        current_subtable = subtable ? subtable : current_subtable;
        end = raw->offset + raw->size;
    }
    add_gap(layout, kind, context->table, end, size);
}

static Layout create_layout(const Image *image, LayoutKind kind, const Section *section,
                            uint64_t address)
{
    static const char *const names[LAYOUT_COUNT] = {"CIE", "FDE", "LSDA"};
    g_assert(kind < LAYOUT_COUNT);
    g_autofree char *section_name = name_escape(section->name);
    GString *title = g_string_new(names[kind]);
    format_address(g_string_append(title, " at "), image, address);
    g_string_append_printf(title, " in %s", section_name);
    Layout layout = {g_string_free(title, false), address,
                     section->stored + (address - section->header.sh_addr),
                     g_array_new(false, false, sizeof(Field)), g_string_new(nullptr)};
    return layout;
}

Layout layout_read(const ExceptionTable *table, LayoutKind kind)
{
    const Image *image = table->program->image;
    const Fde *fde = table->fde;
    g_autoptr(GArray) raw_fields = g_array_new(false, false, sizeof(LsdaField));
    LsdaObserver observer = {collect_field, raw_fields};
    g_auto(ExceptionTable) decoded =
        table_read_silently(table->program, fde, kind == LAYOUT_LSDA ? &observer : nullptr);
    FieldContext context = {.table = &decoded, .reader = decoded.lsda};
    if (kind == LAYOUT_CIE)
        context.reader = eh_frame_observe_cie(image, fde->cie, &observer);
    else if (kind == LAYOUT_FDE)
        context.reader = eh_frame_observe_fde(image, fde, &observer);
    else if (!decoded.is_damaged)
        read_unused_records(&decoded, raw_fields);
    context.reader.observer = decoded.lsda.observer = nullptr;

    bool is_lsda = kind == LAYOUT_LSDA;
    Layout layout = create_layout(image, kind, is_lsda ? table->section : fde->cie->section,
                                  context.reader.address);
    add_fields(&layout, kind, &context, raw_fields, is_lsda ? table->size : context.reader.size);
    return layout;
}

void layout_clear(Layout *layout)
{
    g_free(layout->title);
    g_array_unref(layout->fields);
    g_string_free(layout->values, true);
}

void layout_append_bytes(GString *text, const Layout *layout, size_t offset, size_t size,
                         const char *separator)
{
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < size; i++) {
        uint8_t byte = layout->stored[offset + i];
        append_bytes(i ? append_text(text, separator) : text,
                     (char[]){digits[byte / 16], digits[byte % 16]}, 2);
    }
}
