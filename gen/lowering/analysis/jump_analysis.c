/* Resolves the target of each jump, and reports invalid jumps and unreachable clauses. */
#include "gen/lowering/analysis/analysis.h"
#include "gen/lowering/lex/error.h"

typedef struct {
    Source *source;
    GHashTable *labels;   /* by format_label_key */
    GPtrArray *addressed; /* labels whose address is taken, one for each region that has any */
    GPtrArray *regions_with_exit_code; /* in text order */
} Checker;

static bool is_region(const Node *node)
{
    return node->kind == NODE_TRY_BODY || node->kind == NODE_CATCH || node->kind == NODE_WHEN ||
           node->kind == NODE_GUARDED || node->kind == NODE_CLEANUP;
}

static const char *describe_region(const Source *source, const Node *region)
{
    if (token_get_keyword(source, region->keyword) == KEYWORD_ON_EXCEPTION)
        return region->kind == NODE_CATCH ? "a zcx_on_exception handler"
                                          : "the scope of a zcx_on_exception";
    bool is_deferred = token_get_keyword(source, region->keyword) >= KEYWORD_DEFER;
    if (region->kind == NODE_CLEANUP)
        return is_deferred ? "a deferred statement" : "a zcx_finally statement";
    if (region->kind == NODE_WHEN)
        return "a zcx_when clause";
    if (region->kind == NODE_CATCH)
        return "a catch clause";
    return is_deferred ? "the scope of a defer" : "a zcx_try body";
}

static const char *describe_jump(const Source *source, const Node *jump)
{
    if (jump->kind == NODE_COMPUTED_GOTO)
        return "a computed goto";
    if (jump->kind == NODE_ASM_GOTO)
        return "an asm goto";
    if (jump->kind == NODE_RETURN && jump->jump.is_tail_call)
        return "a musttail return";
    switch (token_get_keyword(source, jump->keyword)) {
    case KEYWORD_RETURN:
        return "'return'";
    case KEYWORD_BREAK:
        return "'break'";
    case KEYWORD_CONTINUE:
        return "'continue'";
    case KEYWORD_GOTO:
        return "'goto'";
    case KEYWORD_RETRY:
        return "'zcx_retry'";
    case KEYWORD_JUMP:
        return "'zcx_jump'";
    default:
        return "a switch";
    }
}

static void refuse_jump(const Checker *checker, const Node *jump, const char *direction,
                        const Node *region)
{
    error_at(checker->source, jump->keyword, "%s cannot jump %s %s",
             describe_jump(checker->source, jump), direction,
             describe_region(checker->source, region));
    note_at(checker->source, region->keyword, "it starts here");
}

/* Reports a region that `jump` may not leave or enter on its way from `from` to the label `to`. */
static void check_crossings(const Checker *checker, const Node *jump, const Node *from, Node *to)
{
    /* An indirect jump, or one out of a nested function, cannot be redirected through a cleanup. */
    bool may_leave = jump->kind != NODE_COMPUTED_GOTO && jump->kind != NODE_ASM_GOTO &&
                     (jump->kind != NODE_GOTO || node_find_enclosing(from, NODE_FUNCTION) ==
                                                     node_find_enclosing(to, NODE_FUNCTION));
    for (const Node *left = from; left && !node_covers(left, to); left = left->parent) {
        if (is_region(left) && (left->kind == NODE_CLEANUP || !may_leave)) {
            refuse_jump(checker, jump, "out of", left);
            return;
        }
    }
    for (Node *entered = to->parent; entered && !node_covers(entered, from);
         entered = entered->parent) {
        keep_variable_scope_inline(entered);
        if (is_region(entered)) {
            refuse_jump(checker, jump, "into", entered);
            return;
        }
    }
}

/* The innermost block around `node` that declares `name` with __label__, or nullptr. */
static Node *find_label_scope(const Source *source, const Node *node, const Name *name)
{
    for (Node *block = node->parent; block; block = block->parent) {
        Span labels = node_get_local_labels(block);
        for (TokenIndex at = labels.first; at < labels.end; at++)
            if (source->tokens[at].name == name)
                return block;
    }
    return nullptr;
}

static char *format_label_key(const Source *source, const Node *node, TokenIndex name)
{
    const Node *scope = find_label_scope(source, node, source->tokens[name].name);
    return g_strdup_printf("%p %p",
                           (const void *)(scope ? scope : node_find_enclosing(node, NODE_FUNCTION)),
                           (void *)source->tokens[name].name);
}

static Node *find_label(const Checker *checker, const Node *node)
{
    g_autofree char *key =
        format_label_key(checker->source, node, node->span.first + (node->kind != NODE_ASM_GOTO));
    return g_hash_table_lookup(checker->labels, key);
}

/* The name of a zcx_jump or a zcx_when. */
static const Name *get_static_exception_name(const Source *source, const Node *node)
{
    return source->tokens[node->keyword + 2].name;
}

static Node *find_try_with_clause(Source *source, Node *jump)
{
    for (const Node *body = jump; (body = node_find_enclosing(body, NODE_TRY_BODY));) {
        for (Node *clause = body->next; clause; clause = clause->next) {
            if (clause->kind != NODE_WHEN || get_static_exception_name(source, clause) !=
                                                 get_static_exception_name(source, jump))
                continue;
            if (clause->when_clause.parameters->len != jump->jump.values->len) {
                error_at(source, jump->keyword, "the number of values for '%s' must be %u, not %u",
                         get_static_exception_name(source, jump)->text,
                         clause->when_clause.parameters->len, jump->jump.values->len);
                note_at(source, clause->keyword, "its clause is here");
            }
            jump->jump.clause = clause;
            return body->parent;
        }
    }
    return nullptr;
}

/* The loop or switch around `jump` that has the label of a `break name` or `continue name`. */
static Node *find_named_statement(const Checker *checker, const Node *jump)
{
    const Source *source = checker->source;
    const Node *label = find_label(checker, jump);
    if (!label)
        return nullptr;
    while (label->next && (label->next->kind == NODE_LABEL || label->next->kind == NODE_CASE) &&
           label->next->span.first == skip_attributes(source, label->span.end))
        label = label->next;
    TokenIndex keyword = skip_attributes(source, label->span.end);
    for (Node *outer = jump->parent; outer && outer->kind != NODE_FUNCTION; outer = outer->parent)
        if (outer->keyword == keyword &&
            (outer->kind == NODE_LOOP || (outer->kind == NODE_SWITCH && jump->kind == NODE_BREAK)))
            return outer;
    return nullptr;
}

static Node *find_target(const Checker *checker, Node *jump)
{
    if (node_is_named_jump(checker->source, jump))
        return find_named_statement(checker, jump);
    Node *loop = node_find_enclosing(jump, NODE_LOOP),
         *selection = node_find_enclosing(jump, NODE_SWITCH);
    switch (jump->kind) {
    case NODE_RETURN:
        return node_find_enclosing(jump, NODE_FUNCTION);
    case NODE_RETRY:
        return node_find_enclosing(jump, NODE_CATCH) ? node_find_enclosing(jump, NODE_CATCH)->parent
                                                     : nullptr;
    case NODE_JUMP:
        return find_try_with_clause(checker->source, jump);
    case NODE_CONTINUE:
        return loop;
    case NODE_BREAK:
        return selection && (!loop || node_covers(loop, selection)) ? selection : loop;
    default:
        return find_label(checker, jump);
    }
}

/* A nested function may be called from any later region, and its goto would skip that cleanup. */
static void check_nested_goto(const Checker *checker, const Node *jump)
{
    const Node *function = node_find_enclosing(jump->jump.target, NODE_FUNCTION);
    if (function == node_find_enclosing(jump, NODE_FUNCTION))
        return;
    for (unsigned i = checker->regions_with_exit_code->len; i-- > 0;) {
        const Node *node = g_ptr_array_index(checker->regions_with_exit_code, i);
        if (node->span.first < jump->span.first)
            return;
        if (node_covers(function, node) && !node_covers(node, jump->jump.target)) {
            refuse_jump(checker, jump, "from a nested function out of", node);
            return;
        }
    }
}

/* A musttail return cannot leave a region, because code follows the call, at least for an
 * exception. */
static void check_tail_call(const Checker *checker, const Node *jump)
{
    Source *source = checker->source;
    for (Node *left = jump->parent; left != jump->jump.target; left = left->parent) {
        keep_variable_scope_inline(left);
        if (is_region(left)) {
            refuse_jump(checker, jump, "out of", left);
            return;
        }
    }
    const ExceptionSpec *spec =
        source->tokens[jump->jump.target->function.definition->name].name->spec;
    if (spec) {
        error_at(
            source, jump->keyword,
            "a musttail return cannot leave a function that is marked zcx_noexcept or zcx_throws");
        note_at(source, spec->specifier, "'%s' is declared here", spec->function->text);
    }
}

static void check_jump(const Checker *checker, Node *jump)
{
    jump->jump.target = find_target(checker, jump);
    if (!jump->jump.target) {
        /* In the diagnostics run a clause is a loop, so the compiler would accept a stray break. */
        error_at(
            checker->source, jump->keyword, "%s has %s", describe_jump(checker->source, jump),
            node_is_named_jump(checker->source, jump) ? "no enclosing statement with that label"
            : jump->kind == NODE_BREAK                ? "no loop or switch to leave"
            : jump->kind == NODE_CONTINUE             ? "no loop to continue"
            : jump->kind == NODE_RETRY                ? "no catch clause around it"
            : jump->kind == NODE_JUMP ? "no zcx_try body around it with a zcx_when of that name"
                                      : "no such label in this function");
        return;
    }
    if (jump->kind == NODE_RETRY)
        jump->jump.target->try_statement.is_retried = true;
    if (jump->jump.target->kind == NODE_LABEL) {
        check_crossings(checker, jump, jump, jump->jump.target);
        check_nested_goto(checker, jump);
        return;
    }
    if (jump->jump.is_tail_call) {
        check_tail_call(checker, jump);
        return;
    }
    for (const Node *left = jump; left != jump->jump.target; left = left->parent) {
        if (left->kind == NODE_CLEANUP) {
            refuse_jump(checker, jump, "out of", left);
            return;
        }
        if (jump->kind == NODE_RETURN && node_runs_code_on_exit(checker->source, left))
            jump->jump.target->function.definition->needs_result_temporary = true;
    }
}

static void check_case(const Checker *checker, const Node *label)
{
    const Node *selection = node_find_enclosing(label, NODE_SWITCH);
    for (Node *entered = label->parent; selection && entered != selection;
         entered = entered->parent) {
        keep_variable_scope_inline(entered);
        if (is_region(entered)) {
            refuse_jump(checker, label, "into", entered);
            return;
        }
    }
}

static void check_clauses(const Checker *checker, const Node *try)
{
    g_autoptr(GHashTable) earlier_clauses = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) static_names = g_hash_table_new(nullptr, nullptr);
    for (Node *clause = try->first_child->next; clause; clause = clause->next) {
        if (clause->kind == NODE_WHEN) {
            const Name *name = get_static_exception_name(checker->source, clause);
            if (!g_hash_table_add(static_names, (void *)(uintptr_t)name))
                error_at(checker->source, clause->keyword,
                         "this clause for '%s' is hidden by an earlier one", name->text);
            continue;
        }
        for (const ExceptionType *type = clause->catch_clause.type; type; type = type->parent) {
            const Node *earlier = g_hash_table_lookup(earlier_clauses, type->name);
            if (earlier) {
                error_at(checker->source, clause->keyword,
                         "this clause for '%s' is hidden by the earlier one for '%s'",
                         clause->catch_clause.type->name, type->name);
                note_at(checker->source, earlier->keyword, "the earlier clause is here");
                break;
            }
        }
        g_hash_table_insert(earlier_clauses, (void *)(uintptr_t)clause->catch_clause.type->name,
                            clause);
    }
}

static void check_rethrow(const Checker *checker, Node *rethrow)
{
    rethrow->rethrow.clause = node_find_enclosing(rethrow, NODE_CATCH);
    if (!rethrow->rethrow.clause)
        error_at(checker->source, rethrow->keyword,
                 "zcx_rethrow() is outside a catch clause; name the exception, as in "
                 "zcx_rethrow(e)");
}

static const Node *find_innermost_region(const Node *node)
{
    while (node->parent && !is_region(node))
        node = node->parent;
    return node;
}

static void collect_labels(Checker *checker, Node *function)
{
    for (Node *node = function; node; node = node_get_next(node, function, true)) {
        if (node_runs_code_on_exit(checker->source, node))
            g_ptr_array_add(checker->regions_with_exit_code, node);
        if (node->kind == NODE_LABEL) {
            node->label.scope = find_label_scope(checker->source, node,
                                                 checker->source->tokens[node->span.first].name);
            g_hash_table_insert(checker->labels,
                                format_label_key(checker->source, node, node->span.first), node);
        }
    }
    /* If addressed labels are in two regions, every computed goto is invalid, so two labels
     * suffice. */
    for (Node *node = function; node; node = node_get_next(node, function, true)) {
        Node *label = node->kind == NODE_LABEL_ADDRESS ? find_label(checker, node) : nullptr;
        GPtrArray *addressed = checker->addressed;
        if (label)
            node->label_address.label = label;
        if (label &&
            (!addressed->len ||
             (addressed->len == 1 && find_innermost_region(label) !=
                                         find_innermost_region(g_ptr_array_index(addressed, 0)))))
            g_ptr_array_add(addressed, label);
    }
}

/* clang treats every copy of a label as a target, so the cleanups around `jump` keep one copy. */
static void record_indirect_jump(const Node *function, Node *jump)
{
    function->function.definition->jumps_indirectly = true;
    for (Node *cleanup = jump; (cleanup = node_find_enclosing(cleanup, NODE_CLEANUP));)
        cleanup->cleanup.needs_one_copy = true;
}

void analyze_jumps(Source *source, Node *function)
{
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_autoptr(GPtrArray) addressed = g_ptr_array_new();
    g_autoptr(GPtrArray) regions = g_ptr_array_new();
    Checker checker = {source, labels, addressed, regions};
    collect_labels(&checker, function);
    for (Node *node = function; node; node = node_get_next(node, function, true)) {
        size_t error_length = source->errors->len;
        if (node->kind == NODE_COMPUTED_GOTO || node->kind == NODE_ASM_GOTO)
            record_indirect_jump(function, node);
        if (node->kind == NODE_COMPUTED_GOTO) {
            for (unsigned i = 0; i < addressed->len && source->errors->len == error_length; i++)
                check_crossings(&checker, node, node, g_ptr_array_index(addressed, i));
        } else if (node->kind >= NODE_RETURN && node->kind <= NODE_ASM_GOTO) {
            check_jump(&checker, node);
        } else if (node->kind == NODE_CASE) {
            check_case(&checker, node);
        } else if (node->kind == NODE_TRY && !node_is_on_exception(node)) {
            check_clauses(&checker, node);
        } else if (node->kind == NODE_RETHROW) {
            check_rethrow(&checker, node);
        }
    }
}
