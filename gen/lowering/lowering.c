#include "gen/lowering/lowering.h"

#include "gen/common/placeholder.h"
#include "gen/lowering/analysis/analysis.h"
#include "gen/lowering/atomics.h"
#include "gen/lowering/emit/emitter.h"
#include "gen/lowering/lex/error.h"
#include "gen/lowering/mergeable_ir.h"
#include "gen/lowering/objc_compat/dialect.h"
#include "gen/lowering/objc_compat/rename.h"
#include "gen/lowering/parse/translation_unit.h"

static void label_descriptors(const Lowering *lowering, const char *attributes)
{
    for (unsigned i = 0; i < lowering->unit->caught_types->len; i++) {
        const ExceptionType *type = g_ptr_array_index(lowering->unit->caught_types, i);
        replace_token(lowering->unit->replacements, type->descriptor,
                      g_strdup_printf("%s __asm__(\"%s\") %s",
                                      lowering->source->tokens[type->descriptor].name->text,
                                      (const char *)lowering->placeholders.descriptors->pdata[i],
                                      attributes));
    }
}

/* The tables refer to each caught type's descriptor, so it needs a known symbol and must be
 * emitted. */
static void assign_descriptor_symbols(Lowering *lowering)
{
    for (unsigned i = 0; i < lowering->unit->caught_types->len; i++) {
        const ExceptionType *type = g_ptr_array_index(lowering->unit->caught_types, i);
        char *symbol = g_strdup_printf("__zcx_type.%u.%s", type->number, type->name);
        g_strcanon(symbol, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.", '_');
        g_ptr_array_add(lowering->placeholders.descriptors, symbol);
    }
    label_descriptors(lowering, "__attribute__((__used__))");
}

static void clear_specified_types(void *specified)
{
    g_ptr_array_unref(((SpecifiedTypes *)specified)->descriptors);
}

static void list_specs(const TranslationUnit *unit, const Placeholders *placeholders)
{
    g_array_set_clear_func(placeholders->specs, clear_specified_types);
    for (unsigned i = 0; i < unit->defined_specs->len; i++) {
        const ExceptionSpec *spec = g_ptr_array_index(unit->defined_specs, i);
        SpecifiedTypes specified = {spec->function->text, g_ptr_array_new()};
        for (ExceptionType **type = spec->types; *type; type++)
            g_ptr_array_add(specified.descriptors,
                            g_ptr_array_index(placeholders->descriptors, (*type)->number - 1));
        g_array_append_val(placeholders->specs, specified);
    }
}

/* The concatenated strings from `at` on, without their quotes. */
static char *read_asm_label(const Source *source, TokenIndex at)
{
    GString *label = g_string_new(nullptr);
    for (; source->tokens[at].kind == TOKEN_STRING && source->tokens[at].length >= 2; at++)
        g_string_append_len(label, source->text + source->tokens[at].offset + 1,
                            source->tokens[at].length - 2);
    return g_string_free(label, false);
}

static void list_declarations(const TranslationUnit *unit, GHashTable *declarations)
{
    g_autoptr(GHashTable) with_landing_pads = find_functions_with_landing_pads(unit);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, unit->source->names);
    for (void *value; g_hash_table_iter_next(&iterator, nullptr, &value);) {
        const Name *name = value;
        unsigned flags =
            (name->is_declared_nothrow ? FUNCTION_IS_NOTHROW : 0) |
            (name->spec && !*name->spec->types ? FUNCTION_IS_NOEXCEPT : 0) |
            (g_hash_table_contains(with_landing_pads, name->function) ? FUNCTION_HAS_LANDING_PADS
                                                                      : 0);
        if (flags)
            g_hash_table_insert(declarations,
                                name->asm_label ? read_asm_label(unit->source, name->asm_label)
                                                : g_strdup(get_spelling(name)),
                                GUINT_TO_POINTER(flags));
    }
}

/* Numbers collide across files, so for link-time optimisation the class's name has the unit's ID.
 */
static void declare_numbered_classes(Emitter *emitter, TokenIndex anchor, const char *placeholder,
                                     unsigned count, const char *unit_id)
{
    for (unsigned number = 1; number <= count; number++) {
        g_autofree char *name = g_strdup_printf("%s%u", placeholder, number);
        if (unit_id)
            GENERATE(anchor, "@interface %s_%s @end @compatibility_alias %s %s_%s;", name, unit_id,
                     name, name, unit_id);
        else
            GENERATE(anchor, "@interface %s @end", name);
    }
}

static void declare_placeholders(Emitter *emitter, const Placeholders *placeholders,
                                 TokenIndex anchor)
{
    write_generated(emitter->writer, anchor, "@interface " PLACEHOLDER_STACK "0 @end");
    for (unsigned number = 0; number < emitter->source->dialect.compiler->cleanup_class_count;
         number++)
        write_generated(emitter->writer, anchor, "@interface " PLACEHOLDER_CLEANUP "%u @end",
                        number);
    declare_numbered_classes(emitter, anchor, PLACEHOLDER_CATCH, placeholders->descriptors->len,
                             placeholders->unit_id);
    declare_numbered_classes(emitter, anchor, PLACEHOLDER_SPEC, placeholders->specs->len,
                             placeholders->unit_id);
}

typedef enum { OUTPUT_OBJECTIVE_C, OUTPUT_C, OUTPUT_C_WITH_RETURNS } OutputForm;

static GString *emit_unit(const Lowering *lowering, OutputForm form, GHashTable *replacements,
                          GString *changes)
{
    Source *source = lowering->source;
    bool has_tables = form == OUTPUT_OBJECTIVE_C;
    GString *text = g_string_sized_new(source->length + source->length / 4);
    Writer writer = {.source = source,
                     .text = text,
                     .replacements = replacements,
                     .renamed = lowering->renamed,
                     .file = UINT32_MAX};
    g_autoptr(GHashTable) numbers = g_hash_table_new(nullptr, nullptr);
    Emitter emitter = {.writer = &writer,
                       .source = source,
                       .cleanup_copy_count = 1,
                       .value_copy_count = 1,
                       .keeps_returns = form == OUTPUT_C_WITH_RETURNS,
                       .has_tables = has_tables,
                       .numbers = numbers};
    TokenIndex at = 1;
    for (unsigned i = 0; i < lowering->unit->functions->len; i++) {
        const Function *function = g_ptr_array_index(lowering->unit->functions, i);
        if (!function_needs_lowering(source, function))
            continue;
        write_verbatim(&writer, (Span){at, function->span.first});
        write_markers_before(&writer, function->span.first);
        if (at == 1 && has_tables)
            declare_placeholders(&emitter, &lowering->placeholders, function->span.first);
        size_t start = text->len;
        emit_node(&emitter, function->tree);
        if (changes)
            g_string_append_printf(changes, "%s\n", text->str + start);
        at = function->span.end;
    }
    write_verbatim(&writer, (Span){at, source->end + 1});
    return g_string_append_c(text, '\n');
}

static GString *emit_c(const Lowering *lowering, GHashTable *replacements)
{
    return emit_unit(lowering, OUTPUT_C, replacements, nullptr);
}

/* gcc's Objective-C defaults to C89. */
static const char *get_standard_option(SourceDialect dialect)
{
    static const struct {
        long last_version;
        const char *gnu, *iso;
    } standards[] = {
        {0, "-std=gnu89", "-std=c89"},        {199409, "-std=gnu89", "-std=iso9899:199409"},
        {199901, "-std=gnu99", "-std=c99"},   {201112, "-std=gnu11", "-std=c11"},
        {201710, "-std=gnu17", "-std=c17"},   {202311, "-std=gnu23", "-std=c23"},
        {LONG_MAX, "-std=gnu2y", "-std=c2y"},
    };
    size_t index = 0;
    while (dialect.c_version > standards[index].last_version)
        index++;
    return dialect.is_strict_iso ? standards[index].iso : standards[index].gnu;
}

GString *lowering_emit_plain_c(const Lowering *lowering)
{
    return emit_unit(lowering, OUTPUT_C_WITH_RETURNS, lowering->unit->replacements, nullptr);
}

static GString *emit_code(const Lowering *lowering, GString *changes)
{
    bool has_tables = !source_find_name(lowering->source, "__zcx_without_tables");
    return emit_unit(lowering, has_tables ? OUTPUT_OBJECTIVE_C : OUTPUT_C,
                     lowering->unit->replacements, changes);
}

static void analyze_unit(const TranslationUnit *unit)
{
    for (unsigned i = 0; i < unit->functions->len; i++) {
        const Function *function = g_ptr_array_index(unit->functions, i);
        if (function->tree) {
            analyze_jumps(unit->source, function->tree);
            check_exception_spec(unit->source, function->tree);
        }
    }
    check_calling_conventions(unit);
}

static Lowering *analyze_source(const char *text, size_t length, const char *path)
{
    Source *source = source_lex(text, length, path);
    Lowering *lowering = g_new(Lowering, 1);
    *lowering = (Lowering){
        .source = source,
        .unit = parse_translation_unit(source),
        .changes = g_string_new(nullptr),
        .placeholders = {.descriptors = g_ptr_array_new_with_free_func(g_free),
                         .specs = g_array_new(false, false, sizeof(SpecifiedTypes)),
                         .covers_faults = source_find_name(source, "__zcx_with_faults") != nullptr,
                         .declarations =
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr)},

        .standard_option = get_standard_option(source->dialect)};
    if (!source->errors->len)
        analyze_unit(lowering->unit);
    return lowering;
}

Lowering *lower_source(const char *text, size_t length, const char *path, bool has_source,
                       const FrontEnd *front_end)
{
    Lowering *lowering = analyze_source(text, length, path);
    if (lowering->source->errors->len ||
        !(lowering->unit->is_annotated || (lowering->unit->has_specifiers && !has_source)))
        return lowering;

    LoweringSteps steps = {analyze_source, emit_c};
    if (lowering->unit->lvalues)
        lowering = lower_atomics(lowering, path, front_end, steps);
    Source *source = lowering->source;
    if (source->errors->len)
        return lowering;

    lowering->renamed = rename_reserved_words(lowering->unit);
    if (source->dialect.compiler->misreads_nested_designators)
        lower_designators(lowering, front_end, steps);
    rewrite_for_objective_c(lowering->unit);
    assign_descriptor_symbols(lowering);
    list_specs(lowering->unit, &lowering->placeholders);
    list_declarations(lowering->unit, lowering->placeholders.declarations);
    if (!source->errors->len)
        lowering->text = emit_code(lowering, lowering->changes);
    if (lowering->text && source->errors->len)
        g_string_free(g_steal_pointer(&lowering->text), true);
    return lowering;
}

void lowering_prepare_for_lto(Lowering *lowering)
{
    if (!can_merge_ir(lowering))
        return;
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_MD5, lowering->text->str,
                                                              (gssize)lowering->text->len);
    lowering->placeholders.unit_id = g_strndup(checksum, 16);
    g_string_free(lowering->text, true);
    /* ThinLTO imports no function that refers to a static object with the attribute `used`. Each
     * descriptor's alias keeps it instead. */
    if (lowering->source->dialect.compiler == &clang_traits)
        label_descriptors(lowering, "");
    mark_functions_inlinable(lowering);
    lowering->text = emit_code(lowering, nullptr);
    append_link_symbols(lowering);
}

void lowering_free(Lowering *lowering)
{
    g_free(lowering->placeholders.unit_id);
    if (lowering->text)
        g_string_free(lowering->text, true);
    if (lowering->renamed)
        g_ptr_array_unref(lowering->renamed);
    g_string_free(lowering->changes, true);
    g_array_unref(lowering->placeholders.specs);
    g_hash_table_unref(lowering->placeholders.declarations);
    g_ptr_array_unref(lowering->placeholders.descriptors);
    free_translation_unit(lowering->unit);
    source_free(lowering->source);
    g_free(lowering);
}
