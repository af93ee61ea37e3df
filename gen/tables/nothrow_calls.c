#include "gen/tables/nothrow_calls.h"

#include <string.h>

#define RUN_START ".Lzcx_calls_%u"
#define RUN_END ".Lzcx_calls_end_%u"

struct NothrowFunctions {
    const Assembly *assembly;
    GHashTable *declarations;
    GHashTable *inferred; /* a set of symbols */
    bool is_at_link;
};

static const char *const library_calls[] = {
    "memcpy", "memmove",      "memset",        "memcmp",       "bcmp",           "memchr",
    "strlen", "__memcpy_chk", "__memmove_chk", "__memset_chk", "__tls_get_addr", nullptr};

typedef struct {
    enum { BRANCH_NONE, BRANCH_CALL, BRANCH_JUMP } kind;
    char *symbol; /* the target, or "" if that is computed */
    bool is_interposable;
} Branch;

static void clear_branch(Branch *branch)
{
    g_free(branch->symbol);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Branch, clear_branch)

static bool lists_mnemonic(const char *list, const char *mnemonic, size_t length)
{
    for (const char *at = list; length && (at = memmem(at, strlen(at), mnemonic, length)); at++)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

/* operand = "*"? ( "[QWORD PTR " | "qword ptr [rip + " )? '"'? symbol '"'? ( "@" relocation )? ...
 * After the prefixes, a symbol is the target only with @GOTPCREL. Otherwise it holds a pointer. */
static Branch parse_branch(const Assembly *assembly, unsigned index)
{
    const char *text = assembly_get_line(assembly, index)->text;
    text += strspn(text, " \t");
    size_t length = strcspn(text, " \t");
    bool is_call = lists_mnemonic(assembly->dialect->calls, text, length);
    if (!is_call && !lists_mnemonic(assembly->dialect->jumps, text, length))
        return (Branch){};
    g_auto(Statement) statement = assembly_parse_statement(assembly, index);
    const char *operand = statement.operand;
    if (!operand)
        return (Branch){};
    const char *start = operand, *end = operand + strcspn(operand, "@");
    bool is_through_got = g_str_has_prefix(end, "@GOTPCREL");
    if (is_through_got)
        for (start = end; start > operand && !strchr("* [", start[-1]);)
            start--;
    bool is_direct =
        is_through_got || !(strpbrk(operand, "*[ ") ||
                            lists_mnemonic(assembly->dialect->register_branches, text, length));
    return (Branch){is_call ? BRANCH_CALL : BRANCH_JUMP,
                    copy_symbol(start, is_direct ? (size_t)(end - start) : 0),
                    strchr(operand, '@') != nullptr};
}

static bool has_flag(const NothrowFunctions *functions, const char *symbol, unsigned flags)
{
    /* At a link, the symbol may be a static function of a file that never saw the declaration. */
    if (functions->is_at_link && g_hash_table_contains(functions->assembly->labels, symbol))
        flags &= FUNCTION_HAS_LANDING_PADS;
    return GPOINTER_TO_UINT(g_hash_table_lookup(functions->declarations, symbol)) & flags;
}

GHashTable *select_link_declarations(const Assembly *assembly, GHashTable *declarations)
{
    GHashTable *selected = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (unsigned i = 0; i < assembly->lines->len; i++) {
        g_auto(Branch) branch = parse_branch(assembly, i);
        if (branch.kind && *branch.symbol &&
            !g_hash_table_contains(assembly->labels, branch.symbol))
            g_hash_table_insert(selected, g_strdup(branch.symbol),
                                g_hash_table_lookup(declarations, branch.symbol));
    }
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, declarations);
    for (void *symbol, *flags; g_hash_table_iter_next(&iterator, &symbol, &flags);)
        if (GPOINTER_TO_UINT(flags) & FUNCTION_HAS_LANDING_PADS)
            g_hash_table_insert(selected, g_strdup(symbol),
                                GUINT_TO_POINTER(FUNCTION_HAS_LANDING_PADS));
    return selected;
}

static bool is_declared_nothrow(const NothrowFunctions *functions, const char *symbol)
{
    return has_flag(functions, symbol, FUNCTION_IS_NOTHROW | FUNCTION_IS_NOEXCEPT) ||
           g_strv_contains(library_calls, symbol);
}

/* ---- Inferring, as the compilers do ---- */

typedef struct {
    NothrowFunctions *functions;
    GHashTable *callers; /* from a symbol to the GPtrArray of the functions that call it */
    GPtrArray *throwing; /* a work list of the symbols that may throw */
    GHashTable *symbols; /* owns the strings of the above */
} CallGraph;

static char *intern_symbol(const CallGraph *graph, char *symbol)
{
    char *known = g_hash_table_lookup(graph->symbols, symbol);
    if (known) {
        g_free(symbol);
        return known;
    }
    g_hash_table_add(graph->symbols, symbol);
    return symbol;
}

/* The function that the line starts, or nullptr. gcc's NAME.cold is a part of NAME. */
static char *read_function_start(const Line *line)
{
    const char *operands = line_get_operands(line, ".type");
    if (!operands || !strstr(operands, "function") || strstr(operands, "indirect_function"))
        return nullptr;
    char *symbol = copy_symbol(operands, strcspn(operands, ","));
    if (g_str_has_suffix(symbol, ".cold"))
        symbol[strlen(symbol) - strlen(".cold")] = '\0';
    return symbol;
}

/* clang's .LNAME$local is an alias of a function. */
static bool is_jump_within_function(const Branch *branch)
{
    return branch->kind == BRANCH_JUMP && g_str_has_prefix(branch->symbol, ".L") &&
           !g_str_has_suffix(branch->symbol, "$local");
}

static void add_branch(const CallGraph *graph, char *function, Branch *branch)
{
    if (!branch->kind || is_jump_within_function(branch) ||
        is_declared_nothrow(graph->functions, branch->symbol))
        return;
    char *callee = intern_symbol(graph, g_steal_pointer(&branch->symbol));
    if (branch->is_interposable)
        g_ptr_array_add(graph->throwing, function);
    if (!g_hash_table_contains(graph->callers, callee))
        g_hash_table_insert(graph->callers, callee, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(graph->callers, callee), function);
}

/* Starts with every function in the set. A weak one, or inline assembly, may do anything. */
static void build_call_graph(const CallGraph *graph)
{
    const Assembly *assembly = graph->functions->assembly;
    char *function = nullptr;
    bool is_inline_assembly = false;
    for (unsigned i = 0; i < assembly->lines->len; i++) {
        const Line *line = assembly_get_line(assembly, i);
        if (g_str_has_suffix(line->text, "APP"))
            is_inline_assembly = !g_str_has_suffix(line->text, "NO_APP");
        char *started = read_function_start(line);
        const char *replaceable = line_get_operands(line, ".weak");
        if (!replaceable && !assembly->dialect->marks_interposable_calls)
            replaceable =
                line_get_operands(line, g_strrstr(line->text, ".globl") ? ".globl" : ".global");
        g_auto(Branch) branch = parse_branch(assembly, i);
        if (started)
            function = intern_symbol(graph, started);
        else if (replaceable)
            g_ptr_array_add(
                graph->throwing,
                intern_symbol(graph, copy_symbol(replaceable, strcspn(replaceable, " \t"))));
        else if (function && is_inline_assembly)
            g_ptr_array_add(graph->throwing, function);
        else if (function && line_get_operands(line, ".cfi_startproc"))
            g_hash_table_add(graph->functions->inferred, g_strdup(function));
        else if (function)
            add_branch(graph, function, &branch);
    }
}

static void remove_throwing_functions(const CallGraph *graph)
{
    GHashTable *inferred = graph->functions->inferred;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, graph->callers);
    for (void *callee; g_hash_table_iter_next(&iterator, &callee, nullptr);)
        if (!g_hash_table_contains(inferred, callee))
            g_ptr_array_add(graph->throwing, callee);
    while (graph->throwing->len) {
        const char *symbol = g_ptr_array_steal_index(graph->throwing, graph->throwing->len - 1);
        GPtrArray *callers = g_hash_table_lookup(graph->callers, symbol);
        g_hash_table_remove(inferred, symbol);
        if (callers)
            g_ptr_array_extend(graph->throwing, callers, nullptr, nullptr);
        g_hash_table_remove(graph->callers, symbol);
    }
}

NothrowFunctions *find_nothrow_functions(const Assembly *assembly, const Placeholders *placeholders)
{
    NothrowFunctions *functions = g_new(NothrowFunctions, 1);
    *functions = (NothrowFunctions){assembly, placeholders->declarations,
                                    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
                                    placeholders->units != nullptr};
    g_autoptr(GHashTable) symbols = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_autoptr(GHashTable) callers =
        g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) throwing = g_ptr_array_new();
    CallGraph graph = {functions, callers, throwing, symbols};
    build_call_graph(&graph);
    remove_throwing_functions(&graph);
    return functions;
}

void free_nothrow_functions(NothrowFunctions *functions)
{
    g_hash_table_unref(functions->inferred);
    g_free(functions);
}

/* ---- Splitting the call sites ---- */

/* A zcx_noexcept function stops a throw itself. Without a landing pad, a call of the runtime is not
 * worth the entries that a split adds. */
static bool is_excluded_call(const NothrowFunctions *functions, const CallSite *site,
                             const Branch *call)
{
    if (has_flag(functions, call->symbol, FUNCTION_IS_NOEXCEPT) ||
        (!site->landing_pad && g_str_has_prefix(call->symbol, "__zcx_")))
        return false;
    return is_declared_nothrow(functions, call->symbol) ||
           (!call->is_interposable && g_hash_table_contains(functions->inferred, call->symbol));
}

/* A range of calls that keep their call site, from line `first` to line `last`. */
typedef struct {
    unsigned first;
    unsigned last;
} CallRun;

/* Returns whether any call between the lines `first` and `end` is excluded. */
static bool find_call_runs(const NothrowFunctions *functions, const CallSite *site, unsigned first,
                           unsigned end, GArray *runs)
{
    bool has_excluded_call = false, is_in_run = false;
    for (unsigned i = first; i < end; i++) {
        g_auto(Branch) branch = parse_branch(functions->assembly, i);
        if (branch.kind != BRANCH_CALL)
            continue;
        bool is_excluded = is_excluded_call(functions, site, &branch);
        has_excluded_call |= is_excluded;
        if (!is_excluded && is_in_run)
            g_array_index(runs, CallRun, runs->len - 1).last = i;
        else if (!is_excluded)
            g_array_append_vals(runs, &(CallRun){i, i}, 1);
        is_in_run = !is_excluded;
    }
    return has_excluded_call;
}

static void label_call_run(const Assembly *assembly, CallRun run)
{
    const char *first = assembly_get_line(assembly, run.first)->text,
               *last = assembly_get_line(assembly, run.last)->text;
    g_autofree char *start = g_strdup_printf(RUN_START ":\n%s\n", run.first, first);
    g_autofree char *end = run.first == run.last
                               ? g_strdup_printf("%s" RUN_END ":\n", start, run.first)
                               : g_strdup_printf("%s\n" RUN_END ":\n", last, run.first);
    assembly_replace(assembly, run.first, start);
    assembly_replace(assembly, run.last, end);
}

/* `function` is the label that call sites are relative to. Returns false if no call is excluded. */
static bool split_range(const NothrowFunctions *functions, const CallSite *site,
                        const char *function, unsigned first, unsigned end, GArray *parts)
{
    g_autoptr(GArray) runs = g_array_new(false, false, sizeof(CallRun));
    if (!find_call_runs(functions, site, first, end, runs))
        return false;
    for (unsigned i = 0; i < runs->len; i++) {
        CallRun run = g_array_index(runs, CallRun, i);
        label_call_run(functions->assembly, run);
        CallSite part = {g_strdup_printf(RUN_START "-%s", run.first, function),
                         g_strdup_printf(RUN_END "-" RUN_START, run.first, run.first),
                         g_strdup(site->landing_pad), g_array_ref(site->actions)};
        g_array_append_val(parts, part);
    }
    return true;
}

/* The start of `site` is written "begin-function", and its length "end-begin". */
static bool split_call_site(const NothrowFunctions *functions, const CallSite *site, GArray *parts)
{
    const char *minus = strchr(site->start, '-');
    g_auto(GStrv) labels = g_strsplit(site->length, "-", 2);
    unsigned first, end;
    return minus && g_strv_length(labels) == 2 &&
           assembly_find_label(functions->assembly, labels[0], &end) &&
           assembly_find_label(functions->assembly, labels[1], &first) &&
           split_range(functions, site, minus + 1, first, end, parts);
}

void exclude_nothrow_calls(Table *table, const NothrowFunctions *functions)
{
    g_autoptr(GArray) sites = g_steal_pointer(&table->call_sites);
    table->call_sites = create_call_sites();
    for (unsigned i = 0; i < sites->len; i++) {
        CallSite *site = &g_array_index(sites, CallSite, i);
        if (split_call_site(functions, site, table->call_sites))
            continue;
        CallSite moved = {g_steal_pointer(&site->start), g_steal_pointer(&site->length),
                          g_steal_pointer(&site->landing_pad), g_array_ref(site->actions)};
        g_array_append_val(table->call_sites, moved);
    }
}

/* gcc names a clone or a part of a function NAME.SUFFIX. */
bool list_throwing_calls(Table *table, const NothrowFunctions *functions, unsigned first,
                         unsigned end)
{
    g_autofree char *name = copy_symbol(table->function, strlen(table->function));
    g_autofree char *start = g_strdup_printf(FUNCTION_START, first);
    g_autoptr(GArray) actions = g_array_new(false, false, sizeof(Action));
    table->call_sites = create_call_sites();
    return has_flag(functions, g_strdelimit(name, ".", '\0'), FUNCTION_HAS_LANDING_PADS) &&
           split_range(functions, &(CallSite){.actions = actions}, start, first, end,
                       table->call_sites);
}
