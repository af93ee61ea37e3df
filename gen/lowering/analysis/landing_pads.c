/* Finds the functions that have a handler or a cleanup, or may get one by inlining. */
#include "gen/lowering/analysis/analysis.h"

/* A try body does not count by itself, since its clauses may all be zcx_when. */
static bool has_landing_pad(const Source *source, const Function *function)
{
    for (const Node *node = function->tree; node; node = node_get_next(node, function->tree, true))
        if (node_has_landing_pad(node) && node->kind != NODE_TRY_BODY)
            return true;
    return source->tokens[function->name].name->spec != nullptr;
}

/* Records `function` as a caller of each inlinable function that its body names. */
static void add_caller(const Source *source, Function *function, GHashTable *callers)
{
    for (TokenIndex at = function->body; at < function->span.end; at++) {
        const Name *name = source->tokens[at].name;
        if (!name || !name->function || name->never_inlined)
            continue;
        if (!g_hash_table_contains(callers, name->function))
            g_hash_table_insert(callers, name->function, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(callers, name->function), function);
    }
}

GHashTable *find_functions_with_landing_pads(const TranslationUnit *unit)
{
    g_autoptr(GHashTable) callers =
        g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    for (unsigned i = 0; i < unit->functions->len; i++) {
        Function *function = g_ptr_array_index(unit->functions, i);
        add_caller(unit->source, function, callers);
        if (has_landing_pad(unit->source, function))
            g_ptr_array_add(pending, function);
    }
    GHashTable *found = g_hash_table_new(nullptr, nullptr);
    while (pending->len) {
        Function *function = g_ptr_array_steal_index(pending, pending->len - 1);
        if (g_hash_table_add(found, function) && g_hash_table_contains(callers, function))
            g_ptr_array_extend(pending, g_hash_table_lookup(callers, function), nullptr, nullptr);
    }
    return found;
}
