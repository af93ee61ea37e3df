/* Checks throws against zcx_noexcept and zcx_throws at compile time. Only throws and calls whose
 * types are declared can be checked; the tables enforce the rest at run time. */
#include "gen/lowering/analysis/analysis.h"
#include "gen/lowering/lex/error.h"

typedef struct {
    Source *source;
    const Name *name;
    GHashTable *rethrows; /* from a clause to a zcx_rethrow() that leaves it */
} Checker;

/* Does a clause for `expected` catch `type`? A null `type` is any type except zcx_foreign. */
static bool catches_type(const ExceptionType *expected, const ExceptionType *type)
{
    return type ? exception_descends_from(type, expected)
                : g_str_equal(expected->name, "zcx_error");
}

static bool may_catch_type(const ExceptionType *expected, const ExceptionType *type)
{
    return catches_type(expected, type) || exception_descends_from(expected, type);
}

typedef bool TypePredicate(const ExceptionType *expected, const ExceptionType *type);

static const Node *find_clause(const Node *from, const ExceptionType *type, TypePredicate *matches)
{
    for (const Node *body = from; (body = node_find_enclosing(body, NODE_TRY_BODY));)
        for (const Node *clause = body->parent->first_child; clause; clause = clause->next)
            if (clause->kind == NODE_CATCH && matches(clause->catch_clause.type, type))
                return clause;
    return nullptr;
}

static bool is_allowed(const ExceptionSpec *spec, const ExceptionType *type, TypePredicate *matches)
{
    /* A contract violation is a bug, so no specification has to list it. */
    if (!spec || (type && g_str_equal(type->name, "zcx_contract_error")))
        return spec != nullptr;
    for (ExceptionType **allowed = spec->types; *allowed; allowed++)
        if (!type || matches(*allowed, type))
            return true;
    return false;
}

static void refuse_throw(const Checker *checker, const Node *origin, const ExceptionType *type)
{
    Source *source = checker->source;
    const ExceptionSpec *spec = checker->name->spec;
    const Name *callee =
        origin->kind == NODE_SPECIFIED_CALL ? source->tokens[origin->keyword].name : nullptr;
    error_at(source, origin->keyword, "%s%s%s%s would leave '%s', which %s",
             type ? type->name : "this exception", callee ? " from the call of '" : "",
             callee ? callee->text : "", callee ? "'" : "", checker->name->text,
             !spec          ? "is declared nothrow, pure or const"
             : *spec->types ? "does not list it in zcx_throws"
                            : "is declared zcx_noexcept");
    if (callee)
        note_at(source, callee->spec->specifier, "'%s' is declared here", callee->text);
    if (spec)
        note_at(source, spec->specifier, "'%s' is declared here", checker->name->text);
}

/* Is `type`, thrown at `from`, caught or allowed? A clause that rethrows it continues the
 * search. */
static bool is_contained(const Checker *checker, const Node *from, const ExceptionType *type)
{
    const Node *clause = find_clause(from, type, catches_type);
    if (!clause)
        return is_allowed(checker->name->spec, type, catches_type);
    const Node *rethrow = g_hash_table_lookup(checker->rethrows, clause);
    return !rethrow || is_contained(checker, rethrow, type);
}

static void check_origin(const Checker *checker, const Node *origin)
{
    if (origin->kind == NODE_THROW && !is_contained(checker, origin, origin->throw_site.type))
        refuse_throw(checker, origin, origin->throw_site.type);
    if (origin->kind == NODE_SPECIFIED_CALL && checker->name->spec)
        for (ExceptionType **type = checker->source->tokens[origin->keyword].name->spec->types;
             *type; type++)
            if (!is_contained(checker, origin, *type))
                refuse_throw(checker, origin, *type);
    /* Functions without a specification may throw any descendant of the clause's type, so the
     * rethrow is an error only if none of those is caught or allowed. */
    const ExceptionType *caught = origin->kind == NODE_RETHROW && origin->rethrow.clause
                                      ? origin->rethrow.clause->catch_clause.type
                                      : nullptr;
    if (caught && !find_clause(origin, caught, may_catch_type) &&
        !is_allowed(checker->name->spec, caught, may_catch_type))
        refuse_throw(checker, origin, caught);
}

void check_exception_spec(Source *source, const Node *function)
{
    g_autoptr(GHashTable) rethrows = g_hash_table_new(nullptr, nullptr);
    Checker checker = {source, source->tokens[function->function.definition->name].name, rethrows};
    bool is_checked = checker.name->spec || checker.name->is_declared_nothrow;
    for (Node *node = function->first_child; node;
         node = node_get_next(node, function, node->kind != NODE_FUNCTION)) {
        if (node->kind == NODE_FUNCTION)
            check_exception_spec(source, node);
        if (node->kind == NODE_RETHROW && node->rethrow.clause &&
            node_find_enclosing(node, NODE_TRY_BODY) ==
                node_find_enclosing(node->rethrow.clause, NODE_TRY_BODY))
            g_hash_table_insert(rethrows, node->rethrow.clause, node);
    }
    for (const Node *node = function->first_child; is_checked && node;
         node = node_get_next(node, function, node->kind != NODE_FUNCTION))
        check_origin(&checker, node);
}
