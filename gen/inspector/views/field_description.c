#include "gen/inspector/views/field_description.h"

#include <inttypes.h>
#include <string.h>

#include "gen/inspector/views/format.h"

/* Returns the DW_EH_PE name of the value format in `encoding`, such as "sdata4". */
const char *get_format_name(uint8_t encoding)
{
    static const char *const forms[LSDA_FORM_MASK + 1] = {
        [LSDA_POINTER] = "absptr", [LSDA_ULEB128] = "uleb128", [LSDA_UDATA2] = "udata2",
        [LSDA_UDATA4] = "udata4",  [LSDA_UDATA8] = "udata8",   [LSDA_SLEB128] = "sleb128",
        [LSDA_SDATA2] = "sdata2",  [LSDA_SDATA4] = "sdata4",   [LSDA_SDATA8] = "sdata8"};
    const char *form = forms[encoding & LSDA_FORM_MASK];
    return encoding == LSDA_OMITTED ? "byte" : form ? form : "unknown";
}

static const Image *get_image(const FieldContext *context)
{
    return context->table->program->image;
}

static void append_address(GString *text, const FieldContext *context, const char *prefix,
                           uint64_t address)
{
    format_address(append_text(text, prefix), get_image(context), address);
}

static void append_number(GString *text, const LsdaField *field)
{
    bool is_signed =
        field->encoding != LSDA_OMITTED && (field->encoding & LSDA_FORM_MASK) >= LSDA_SLEB128;
    if (is_signed && (int64_t)field->value < 0)
        format_number(append_text(text, "-"), -field->value);
    else
        format_number(text, field->value);
}

static uint64_t get_field_end(const FieldContext *context, const LsdaField *field)
{
    return context->reader.address + field->offset + field->size;
}

/* Returns the final target of the pointer in `field`. In an object file, the stored value is only
 * an addend, and is not shown. */
static uint64_t describe_pointer(GString *text, FieldContext *context, const LsdaField *field)
{
    uint64_t address =
        lsda_read_pointer(&context->reader, &(size_t){field->offset}, field->encoding, field->name);
    uint8_t relation = field->encoding & LSDA_RELATION_MASK;
    if (!address) {
        g_string_append(text, "null");
        return 0;
    }
    if (image_is_object(get_image(context)))
        g_string_append(text, "relocated by the linker");
    else if (relation == LSDA_ABSOLUTE)
        g_string_append(text, "absolute");
    else
        g_string_append_printf(text, "%s%+" PRId64, relation == LSDA_PC_RELATIVE ? "here" : "start",
                               (int64_t)field->value);
    if (image_find_section_at(get_image(context), address))
        append_address(text, context, field->encoding & LSDA_INDIRECT ? ": pointer at " : ": ",
                       address);
    return image_resolve_indirect(get_image(context), address, field->encoding);
}

/* ---- The CIE and the FDE ---- */

static void describe_length(GString *text, FieldContext *context, const LsdaField *field)
{
    if (field->value == UINT32_MAX && !field->offset) {
        g_string_append(text, "a 64-bit length follows");
        return;
    }
    append_number(text, field);
    append_address(text, context, ": ends at ", get_field_end(context, field) + field->value);
}

static void describe_cie_pointer(GString *text, FieldContext *context, const LsdaField *field)
{
    append_number(text, field);
    if (field->value)
        append_address(text, context, ": back to ",
                       context->reader.address + field->offset - field->value);
    else
        g_string_append(text, ": this is a CIE");
}

static void describe_augmentation(GString *text, FieldContext *, const LsdaField *field)
{
    static const char *const descriptions[] = {"z: the data below has a length",
                                               "P: there is a personality routine",
                                               "L: FDEs point at an LSDA",
                                               "R: addresses have an encoding",
                                               "S: this is a signal frame",
                                               "B: return addresses are signed with key B",
                                               "G: the stack frames have memory tags"};
    const char *description = "the end of the string";
    for (size_t i = 0; i < G_N_ELEMENTS(descriptions); i++)
        if ((uint64_t)descriptions[i][0] == field->value)
            description = descriptions[i];
    g_string_append(text, description);
}

static void describe_encoding(GString *text, FieldContext *, const LsdaField *field)
{
    uint8_t encoding = (uint8_t)field->value, relation = encoding & LSDA_RELATION_MASK;
    if (encoding == LSDA_OMITTED)
        g_string_append(text, "omitted");
    else
        g_string_append_printf(text, "%s%s%s", encoding & LSDA_INDIRECT ? "indirect " : "",
                               relation == LSDA_ABSOLUTE            ? ""
                               : relation == LSDA_PC_RELATIVE       ? "pcrel "
                               : relation == LSDA_FUNCTION_RELATIVE ? "funcrel "
                                                                    : "unknown ",
                               get_format_name(encoding));
}

static void describe_personality(GString *text, FieldContext *context, const LsdaField *field)
{
    describe_pointer(text, context, field);
    if (context->table->personality->name)
        g_string_append_printf(text, ", %s", context->table->personality->name);
}

static void describe_start_address(GString *text, FieldContext *context, const LsdaField *field)
{
    context->previous_value = describe_pointer(text, context, field);
}

static void describe_code_length(GString *text, FieldContext *context, const LsdaField *field)
{
    append_number(text, field);
    append_address(text, context, ": ends at ", context->previous_value + field->value);
}

/* ---- The LSDA ---- */

static void describe_site_start(GString *text, FieldContext *context, const LsdaField *field)
{
    context->previous_value = context->reader.function + field->value;
    append_number(text, field);
    append_address(text, context, ": ", context->previous_value);
}

static void describe_landing_pad(GString *text, FieldContext *context, const LsdaField *field)
{
    append_number(text, field);
    if (field->value)
        append_address(text, context, ": ", context->reader.landing_base + field->value);
    else
        g_string_append(text, ": none");
    context->previous_value = field->value; /* for describe_first_action */
}

static void describe_first_action(GString *text, FieldContext *context, const LsdaField *field)
{
    append_number(text, field);
    if (field->value)
        append_address(text, context, ": the record at ",
                       context->reader.address + context->reader.actions + field->value - 1);
    else
        g_string_append(text, context->previous_value ? ": cleanup only" : ": none");
}

/* If the last read failed, appends the error to `text`, clears it and returns true. */
static bool consume_error(GString *text, ExceptionTable *table)
{
    const char *problem = table->lsda.error.problem;
    table->lsda.error = (LsdaError){};
    if (problem)
        g_string_append_printf(text, "(damaged: %s)", problem);
    return problem != nullptr;
}

static void describe_filter(GString *text, FieldContext *context, const LsdaField *field)
{
    append_number(text, field);
    Action action = table_read_action(context->table, (int64_t)field->value);
    if (!consume_error(g_string_append(text, ": "), context->table))
        format_action(text, context->table, &action);
}

static void describe_next_action(GString *text, FieldContext *context, const LsdaField *field)
{
    append_number(text, field);
    if (field->value)
        append_address(text, context, ": the record at ",
                       context->reader.address + field->offset + field->value);
    else
        g_string_append(text, ": the end of the chain");
}

static void describe_type_entry(GString *text, FieldContext *context, const LsdaField *field)
{
    g_string_append_printf(text, "type %zu, ",
                           (context->reader.type_base - field->offset) / field->size);
    uint64_t address = describe_pointer(text, context, field);
    const ExceptionType *type =
        address ? types_get(&context->table->program->types, address) : nullptr;
    if (type)
        g_string_append_printf(text, ", %s", type->name);
}

static void describe_allowed_type(GString *text, FieldContext *context, const LsdaField *field)
{
    append_number(text, field);
    if (!field->value) {
        g_string_append(text, ": the end of the list");
        return;
    }
    TypeEntry entry = table_read_type(context->table, field->value);
    if (!consume_error(g_string_append(text, ": "), context->table))
        g_string_append(text, get_type_entry_name(&entry));
}

void describe_field(GString *text, FieldContext *context, const LsdaField *field)
{
    static const struct {
        const char *name;
        void (*describe)(GString *, FieldContext *, const LsdaField *);
    } describers[] = {
        {"length", describe_length},
        {"CIE pointer", describe_cie_pointer},
        {"augmentation", describe_augmentation},
        {"personality", describe_personality},
        {"function start", describe_start_address},
        {"function length", describe_code_length},
        {"LSDA pointer", describe_start_address},
        {"landing-pad base", describe_start_address},
        {"type-table offset", describe_length},
        {"call-site table length", describe_length},
        {"call-site start", describe_site_start},
        {"call-site length", describe_code_length},
        {"landing pad", describe_landing_pad},
        {"first action", describe_first_action},
        {"action filter", describe_filter},
        {"next action", describe_next_action},
        {"type entry", describe_type_entry},
        {"allowed type", describe_allowed_type},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(describers); i++) {
        if (g_str_equal(describers[i].name, field->name)) {
            describers[i].describe(text, context, field);
            return;
        }
    }
    if (g_str_has_suffix(field->name, " encoding"))
        describe_encoding(text, context, field);
    else
        append_number(text, field);
}
