#include "gen/lto/format/metadata.h"

#include <stdint.h>
#include <string.h>

/* (unit ID, has tables, [descriptor], [(function, [index of a descriptor])], [(symbol, flags)])
 * Names are byte strings, since they need not be UTF-8. */
#define METADATA_TYPE "(sbaaya(ayau)a(ayu))"

static GVariant *pack_specs(const Placeholders *placeholders)
{
    GVariantBuilder specs = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayau)"));
    for (unsigned i = 0; i < placeholders->specs->len; i++) {
        const SpecifiedTypes *spec = &g_array_index(placeholders->specs, SpecifiedTypes, i);
        GVariantBuilder indexes = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("au"));
        for (unsigned j = 0, index; j < spec->descriptors->len; j++)
            if (g_ptr_array_find(placeholders->descriptors, spec->descriptors->pdata[j], &index))
                g_variant_builder_add(&indexes, "u", index);
        g_variant_builder_add(&specs, "(^ayau)", spec->function, &indexes);
    }
    return g_variant_builder_end(&specs);
}

char *format_metadata(const Placeholders *placeholders, GHashTable *declarations, bool has_tables)
{
    GVariantBuilder descriptors = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aay"));
    for (unsigned i = 0; i < placeholders->descriptors->len; i++) {
        g_autofree char *alias = format_descriptor_alias(placeholders, i);
        g_variant_builder_add(&descriptors, "^ay", alias);
    }
    GVariantBuilder symbols = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayu)"));
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, declarations);
    for (void *symbol, *flags; g_hash_table_iter_next(&iterator, &symbol, &flags);)
        g_variant_builder_add(&symbols, "(^ayu)", symbol, GPOINTER_TO_UINT(flags));
    g_autoptr(GVariant) unit =
        g_variant_ref_sink(g_variant_new("(sbaay@a(ayau)a(ayu))", placeholders->unit_id, has_tables,
                                         &descriptors, pack_specs(placeholders), &symbols));
    return g_string_free(g_string_append_c(g_variant_print_string(unit, nullptr, false), '\n'),
                         false);
}

static void clear_spec(void *element)
{
    SpecifiedTypes *spec = element;
    g_free((void *)(uintptr_t)spec->function);
    g_ptr_array_unref(spec->descriptors);
}

static void free_unit(void *element)
{
    Placeholders *unit = element;
    g_array_unref(unit->specs);
    g_ptr_array_unref(unit->descriptors);
    g_free(unit);
}

static bool unpack_specs(GVariantIter *specs, Placeholders *unit)
{
    g_array_set_clear_func(unit->specs, clear_spec);
    for (char *function;;) {
        g_autoptr(GVariantIter) indexes = nullptr;
        if (!g_variant_iter_next(specs, "(^ayau)", &function, &indexes))
            return true;
        SpecifiedTypes spec = {function, g_ptr_array_new()};
        g_array_append_val(unit->specs, spec);
        for (guint32 index; g_variant_iter_next(indexes, "u", &index);) {
            if (index >= unit->descriptors->len)
                return false;
            g_ptr_array_add(spec.descriptors, unit->descriptors->pdata[index]);
        }
    }
}

/* A function cannot throw only if every file that calls it says so. */
static void merge_declarations(GVariantIter *symbols, GHashTable *declarations)
{
    char *symbol;
    for (guint32 flags; g_variant_iter_next(symbols, "(^ayu)", &symbol, &flags);) {
        void *earlier;
        if (g_hash_table_lookup_extended(declarations, symbol, nullptr, &earlier))
            flags = (flags & GPOINTER_TO_UINT(earlier)) |
                    ((flags | GPOINTER_TO_UINT(earlier)) & FUNCTION_HAS_LANDING_PADS);
        g_hash_table_insert(declarations, symbol, GUINT_TO_POINTER(flags));
    }
}

static bool add_unit(const char *line, LinkMetadata *metadata)
{
    g_autoptr(GVariant) value =
        g_variant_parse(G_VARIANT_TYPE(METADATA_TYPE), line, nullptr, nullptr, nullptr);
    if (!value)
        return false;
    char *unit_id;
    gboolean has_tables;
    g_autoptr(GVariantIter) descriptors = nullptr, specs = nullptr, symbols = nullptr;
    g_variant_get(value, METADATA_TYPE, &unit_id, &has_tables, &descriptors, &specs, &symbols);
    Placeholders *unit = g_new(Placeholders, 1);
    *unit = (Placeholders){.descriptors = g_ptr_array_new_with_free_func(g_free),
                           .specs = g_array_new(false, false, sizeof(SpecifiedTypes))};
    g_hash_table_insert(metadata->placeholders.units, unit_id, unit);
    metadata->has_tables |= has_tables != 0;
    for (char *descriptor; g_variant_iter_next(descriptors, "^ay", &descriptor);) {
        g_ptr_array_add(unit->descriptors, descriptor);
        if (!strchr(descriptor, '.'))
            return false;
    }
    merge_declarations(symbols, metadata->placeholders.declarations);
    return unpack_specs(specs, unit);
}

bool parse_metadata(const char *lines, LinkMetadata *metadata)
{
    *metadata = (LinkMetadata){
        .placeholders = {
            .declarations = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
            .units = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_unit)}};
    g_auto(GStrv) units = g_strsplit(lines, "\n", -1);
    for (char **line = units; *line; line++)
        if (**line && !add_unit(*line, metadata))
            return false;
    return true;
}

void link_metadata_clear(LinkMetadata *metadata)
{
    g_hash_table_unref(metadata->placeholders.units);
    g_hash_table_unref(metadata->placeholders.declarations);
}
