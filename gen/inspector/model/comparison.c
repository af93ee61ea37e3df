/* Functions are paired in three passes, each over those that are left: by symbol; by demangled
 * name, which lacks the hash in a Rust symbol; and a C function with the C++ function of its name.
 */
#include "gen/inspector/model/comparison.h"

#include <stdlib.h>

#include "gen/inspector/elf/binary_search.h"
#include "gen/inspector/elf/names.h"
#include "gen/inspector/model/functions.h"

/* Maps a key, which it owns, to a ComparedFunction. */
typedef GHashTable FunctionMap;

static FunctionMap *create_map(void)
{
    return g_hash_table_new_full(name_hash, g_str_equal, g_free, nullptr);
}

static void free_function(void *element)
{
    ComparedFunction *function = element;
    summary_clear(&function->summary);
    g_free(function->symbol);
    g_free(function);
}

/* The order of aliases differs between builds, so this takes the first in alphabetical order. */
static char *get_origin_symbol(const Program *program, const Fde *fde)
{
    const Symbol *preferred = symbols_find(&program->symbols, fde->start), *first = preferred;
    for (const Symbol *alias = preferred; alias;
         alias = symbols_get_next_alias(&program->symbols, alias))
        if (alias->is_function && alias->is_local == preferred->is_local &&
            g_strcmp0(alias->name, first->name) < 0)
            first = alias;
    return first ? g_strndup(first->name, name_measure_origin(first->name)) : nullptr;
}

/* Returns the functions of one build by symbol. Those without one are one function, under "". */
static FunctionMap *read_build(Comparison *comparison, Program *program, const GPtrArray *fdes)
{
    FunctionMap *map = create_map();
    g_auto(FunctionList) list = functions_group(program, fdes);
    for (unsigned i = 0; i < list.functions->len; i++) {
        const Function *function = &g_array_index(list.functions, Function, i);
        g_autofree char *symbol = get_origin_symbol(program, function->fragments[0]);
        ComparedFunction *compared = g_hash_table_lookup(map, symbol ? symbol : "");
        if (!compared) {
            compared = g_new0(ComparedFunction, 1);
            g_ptr_array_add(comparison->functions, compared);
            g_hash_table_insert(map, g_strdup(symbol ? symbol : ""), compared);
            compared->symbol = g_steal_pointer(&symbol);
        }
        compared->is_ada |=
            program_get_personality(program, function->fragments[0])->language == &language_ada;
        summary_add_function(&compared->summary, program, function);
    }
    return map;
}

const TableSummary *change_get_summary(const FunctionChange *change, Build build)
{
    static const TableSummary empty;
    return change->builds[build] ? &change->builds[build]->summary : &empty;
}

int64_t change_get_difference(const FunctionChange *change, CountKind kind)
{
    return (int64_t)(change_get_summary(change, BUILD_NEW)->counts[kind] -
                     change_get_summary(change, BUILD_OLD)->counts[kind]);
}

static void add_pair(Comparison *comparison, const ComparedFunction *old,
                     const ComparedFunction *new)
{
    FunctionChange change = {.builds = {old, new}};
    const TableSummary *before = change_get_summary(&change, BUILD_OLD);
    const TableSummary *after = change_get_summary(&change, BUILD_NEW);
    change.changes_handlers = change_get_difference(&change, COUNT_HANDLERS) != 0;
    for (unsigned i = 0; i < before->counts[COUNT_HANDLERS]; i++)
        change.changes_handlers |=
            !summary_has_handler(after, g_ptr_array_index(before->handlers, i));
    bool has_changed = change.changes_handlers;
    change.changes_handlers &= old && new;
    for (CountKind kind = 0; kind < COUNT_KINDS; kind++) {
        comparison->totals[BUILD_OLD][kind] += before->counts[kind];
        comparison->totals[BUILD_NEW][kind] += after->counts[kind];
        has_changed |= before->counts[kind] != after->counts[kind];
    }
    if (has_changed) {
        const ComparedFunction *named = new ? new : old;
        change.name = named->symbol ? name_demangle_symbol(named->symbol, named->is_ada) : nullptr;
        g_array_append_val(comparison->changes, change);
    } else if (before->counts[COUNT_TABLES]) {
        comparison->unchanged_count++;
    }
}

/* Pairs the functions that have one key in both `maps`, and removes them. */
static void pair_equal_keys(Comparison *comparison, FunctionMap *const maps[BUILD_COUNT])
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, maps[BUILD_OLD]);
    for (void *key, *old; g_hash_table_iter_next(&iterator, &key, &old);) {
        const ComparedFunction *new = g_hash_table_lookup(maps[BUILD_NEW], key);
        if (new) {
            add_pair(comparison, old, new);
            g_hash_table_remove(maps[BUILD_NEW], key);
            g_hash_table_iter_remove(&iterator);
        }
    }
}

/* Returns the functions of `by_symbol` by demangled name, merging those that have the same. */
static FunctionMap *index_by_name(FunctionMap *by_symbol)
{
    FunctionMap *by_name = create_map();
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, by_symbol);
    for (void *symbol, *function; g_hash_table_iter_next(&iterator, &symbol, &function);) {
        g_autofree char *name = name_demangle_symbol(symbol, false);
        ComparedFunction *namesake = g_hash_table_lookup(by_name, name);
        if (namesake)
            summary_merge(&namesake->summary, &((ComparedFunction *)function)->summary);
        else
            g_hash_table_insert(by_name, g_steal_pointer(&name), function);
    }
    return by_name;
}

/* Gives each function of `map` the key of a C function in `other_map` that has its name without the
 * parameters, unless it is overloaded. */
static void adopt_c_names(FunctionMap *map, FunctionMap *other_map)
{
    g_autoptr(GHashTable) keys_by_c_name = create_map();
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, map);
    for (void *key, *function; g_hash_table_iter_next(&iterator, &key, &function);) {
        const char *symbol = ((const ComparedFunction *)function)->symbol;
        g_autofree char *name = symbol ? name_demangle_without_parameters(symbol) : nullptr;
        if (name && g_hash_table_contains(other_map, name) && !g_hash_table_contains(map, name)) {
            bool is_overloaded = g_hash_table_contains(keys_by_c_name, name);
            g_hash_table_insert(keys_by_c_name, g_steal_pointer(&name),
                                is_overloaded ? nullptr : key);
        }
    }
    g_hash_table_iter_init(&iterator, keys_by_c_name);
    for (void *name, *key; g_hash_table_iter_next(&iterator, &name, &key);) {
        if (key) {
            g_hash_table_insert(map, g_strdup(name), g_hash_table_lookup(map, key));
            g_hash_table_remove(map, key);
        }
    }
}

static void add_unpaired(Comparison *comparison, FunctionMap *map, Build build)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, map);
    for (void *function; g_hash_table_iter_next(&iterator, nullptr, &function);)
        add_pair(comparison, build == BUILD_OLD ? function : nullptr,
                 build == BUILD_NEW ? function : nullptr);
}

static int compare_changes(const void *left_element, const void *right_element)
{
    const FunctionChange *left = left_element, *right = right_element;
    int order = right->changes_handlers - left->changes_handlers;
    if (!order)
        order = compare_numbers((uint64_t)llabs(change_get_difference(right, COUNT_TABLE_BYTES)),
                                (uint64_t)llabs(change_get_difference(left, COUNT_TABLE_BYTES)));
    return order ? order : g_strcmp0(left->name, right->name);
}

static void clear_change(void *change)
{
    g_free(((FunctionChange *)change)->name);
}

Comparison comparison_new(Program *const programs[BUILD_COUNT],
                          const GPtrArray *const fdes[BUILD_COUNT])
{
    Comparison comparison = {.changes = g_array_new(false, false, sizeof(FunctionChange)),
                             .functions = g_ptr_array_new_with_free_func(free_function)};
    g_array_set_clear_func(comparison.changes, clear_change);
    FunctionMap *maps[BUILD_COUNT];
    for (Build build = 0; build < BUILD_COUNT; build++)
        maps[build] = read_build(&comparison, programs[build], fdes[build]);
    pair_equal_keys(&comparison, maps);

    for (Build build = 0; build < BUILD_COUNT; build++) {
        g_autoptr(GHashTable) by_symbol = maps[build];
        maps[build] = index_by_name(by_symbol);
    }
    pair_equal_keys(&comparison, maps);

    adopt_c_names(maps[BUILD_OLD], maps[BUILD_NEW]);
    adopt_c_names(maps[BUILD_NEW], maps[BUILD_OLD]);
    pair_equal_keys(&comparison, maps);

    for (Build build = 0; build < BUILD_COUNT; build++) {
        add_unpaired(&comparison, maps[build], build);
        g_hash_table_unref(maps[build]);
    }
    g_array_sort(comparison.changes, compare_changes);
    return comparison;
}

void comparison_clear(Comparison *comparison)
{
    g_array_unref(comparison->changes);
    g_ptr_array_unref(comparison->functions);
}
