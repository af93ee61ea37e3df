#include "gen/inspector/model/functions.h"

#include "gen/inspector/elf/binary_search.h"
#include "gen/inspector/elf/names.h"

static const Fde *get_fde(const Program *program, unsigned index)
{
    return &g_array_index(program->fdes.sorted, Fde, index);
}

static unsigned get_fde_index(const Program *program, const Fde *fde)
{
    return (unsigned)(fde - get_fde(program, 0));
}

static void free_symbol_list(void *list)
{
    g_ptr_array_unref(list);
}

/* Maps the name of each function that has fragments to the symbols of that name. */
static GHashTable *index_parent_symbols(const Program *program)
{
    GHashTable *parents = g_hash_table_new_full(name_hash, g_str_equal, g_free, free_symbol_list);
    const GArray *symbols = program->symbols.sorted;
    for (unsigned i = 0; i < symbols->len; i++) {
        const char *name = g_array_index(symbols, Symbol, i).name;
        size_t length = name_measure_parent(name);
        if (name[length])
            g_hash_table_insert(parents, g_strndup(name, length), g_ptr_array_new());
    }
    for (unsigned i = 0; g_hash_table_size(parents) && i < symbols->len; i++) {
        Symbol *symbol = &g_array_index(symbols, Symbol, i);
        GPtrArray *candidates = g_hash_table_lookup(parents, symbol->name);
        if (candidates)
            g_ptr_array_add(candidates, symbol);
    }
    return parents;
}

/* Static functions of several source files may have one name, so prefer the fragment's own file,
 * and then a global symbol. */
static const Symbol *find_parent_symbol(GHashTable *parents, const Symbol *fragment)
{
    size_t length = name_measure_parent(fragment->name);
    if (!fragment->name[length])
        return nullptr;
    g_autofree char *name = g_strndup(fragment->name, length);
    const GPtrArray *candidates = g_hash_table_lookup(parents, name);
    const Symbol *parent = nullptr;
    for (unsigned i = 0; i < candidates->len; i++) {
        const Symbol *candidate = g_ptr_array_index(candidates, i);
        if (candidate->file_index == fragment->file_index)
            return candidate;
        if (!candidate->is_local || candidates->len == 1)
            parent = candidate;
    }
    return parent;
}

static int compare_lsda_addresses(const void *left, const void *right)
{
    return compare_numbers((*(const Fde *const *)left)->lsda, (*(const Fde *const *)right)->lsda);
}

static int compare_record_addresses(const void *left, const void *right)
{
    return compare_numbers(fde_get_record_address(*(const Fde *const *)left),
                           fde_get_record_address(*(const Fde *const *)right));
}

/* Compilers write a fragment's LSDA directly after its function's, and linkers keep that order.
 * BOLT writes no LSDA for a part without call sites, but keeps the FDEs in order. */
static void set_parents_by_order(const Program *program, unsigned *parents)
{
    bool is_from_bolt = image_find_section(program->image, ".note.bolt_info") != nullptr;
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (unsigned i = 0; i < program->fdes.sorted->len; i++)
        if (is_from_bolt || get_fde(program, i)->lsda)
            g_ptr_array_add(order, &g_array_index(program->fdes.sorted, Fde, i));
    g_ptr_array_sort(order, is_from_bolt ? compare_record_addresses : compare_lsda_addresses);
    for (unsigned i = 1; i < order->len; i++) {
        const Fde *fde = g_ptr_array_index(order, i);
        if (fde->starts_in_frame && !symbols_find(&program->symbols, fde->start))
            parents[get_fde_index(program, fde)] =
                parents[get_fde_index(program, g_ptr_array_index(order, i - 1))];
    }
}

/* Returns, for each FDE of `program`, the index of the FDE of its function's entry. */
static unsigned *find_parents(const Program *program)
{
    g_autoptr(GHashTable) parent_symbols = index_parent_symbols(program);
    unsigned *parents = g_new(unsigned, program->fdes.sorted->len + 1);
    for (unsigned i = 0; i < program->fdes.sorted->len; i++) {
        const Symbol *symbol = g_hash_table_size(parent_symbols)
                                   ? symbols_find(&program->symbols, get_fde(program, i)->start)
                                   : nullptr;
        const Symbol *parent_symbol = symbol ? find_parent_symbol(parent_symbols, symbol) : nullptr;
        const Fde *parent =
            parent_symbol ? eh_frame_find(&program->fdes, parent_symbol->address) : nullptr;
        parents[i] = parent ? get_fde_index(program, parent) : i;
    }
    set_parents_by_order(program, parents);
    return parents;
}

FunctionList functions_group(const Program *program, const GPtrArray *fdes)
{
    g_autofree unsigned *parents = find_parents(program);
    Function *by_parent = g_new0(Function, program->fdes.sorted->len + 1);
    for (unsigned i = 0; i < fdes->len; i++)
        by_parent[parents[get_fde_index(program, g_ptr_array_index(fdes, i))]].fragment_count++;

    FunctionList list = {g_array_new(false, false, sizeof(Function)),
                         g_new(const Fde *, fdes->len + 1)};
    const Fde **free_storage = list.storage;
    for (unsigned i = 0; i < program->fdes.sorted->len; i++) {
        if (!by_parent[i].fragment_count)
            continue;
        by_parent[i].fragments = free_storage;
        g_array_append_val(list.functions, by_parent[i]);
        free_storage += by_parent[i].fragment_count;
    }
    for (int pass = 0; pass < 2; pass++) { /* the entries, and then the other fragments */
        for (unsigned i = 0; i < fdes->len; i++) {
            unsigned index = get_fde_index(program, g_ptr_array_index(fdes, i));
            if ((parents[index] != index) == pass)
                *by_parent[parents[index]].fragments++ = get_fde(program, index);
        }
    }
    g_free(by_parent);
    return list;
}

void functions_clear(FunctionList *list)
{
    g_array_unref(list->functions);
    g_free(list->storage);
}

GPtrArray *program_select_functions(const Program *program, const char *query)
{
    uint64_t address, resolved;
    bool is_address = query && parse_address(query, &address);
    g_autofree unsigned *parents = query && !is_address ? find_parents(program) : nullptr;
    GPtrArray *selected = g_ptr_array_new();
    for (unsigned i = 0; i < program->fdes.sorted->len; i++) {
        Fde *fde = &g_array_index(program->fdes.sorted, Fde, i);
        bool is_unnamed_fragment =
            parents && parents[i] != i && !symbols_find(&program->symbols, fde->start);
        const Fde *named = is_unnamed_fragment ? get_fde(program, parents[i]) : fde;
        if (!query || (is_address ? program_resolve_address(program, fde, address, &resolved)
                                  : program_matches_name(program, named, query)))
            g_ptr_array_add(selected, fde);
    }
    return selected;
}
