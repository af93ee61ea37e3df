/* Lowers a try statement with its catch clauses, and zcx_on_exception. */
#include "gen/common/placeholder.h"
#include "gen/lowering/emit/emitter.h"
#include "gen/lowering/lex/pragma.h"

/* If no cleanup lies between `rethrow` and its clause, it can reuse the clause's reference
 * count. */
static bool rethrows_directly(const Node *rethrow)
{
    for (const Node *node = rethrow->parent; node != rethrow->rethrow.clause; node = node->parent)
        if (node->kind == NODE_TRY || node->kind == NODE_GUARD)
            return false;
    return !rethrow->rethrow.clause->catch_clause.has_implicit_cleanup;
}

void emit_rethrow(Emitter *emitter, const Node *rethrow)
{
    Region *clause = emitter->region;
    while (clause && clause->node != rethrow->rethrow.clause)
        clause = clause->outer;
    if (emitter->is_unevaluated || !clause) {
        GENERATE(rethrow->keyword, "(void)0");
    } else if (rethrows_directly(rethrow) && !emitter->function->jumps_indirectly) {
        clause->is_rethrown = true;
        GENERATE(rethrow->keyword, "({ goto __zcx_rethrow_%u; (void)0; })", clause->number);
    } else {
        GENERATE(rethrow->keyword, "__zcx_rethrow(__zcx_caught_%u)", clause->number);
    }
}

/* Releases the exception of each clause that the longjmp leaves. The arguments may use those, so
 * they are evaluated first. __builtin_longjmp's second argument must remain a constant. */
void emit_longjmp(Emitter *emitter, const Node *call)
{
    TokenIndex name = call->span.first, comma = token_find(emitter->source, name + 2, ",");
    Span value = {comma + 1, call->span.end - 1};
    bool is_built_in = token_is_word(emitter->source, name, "__builtin_longjmp");
    write_gap(emitter->writer, name);
    GENERATE(name, "({ __auto_type __zcx_buffer = ((void)0,");
    emit_span(emitter, call, (Span){name + 2, comma});
    GENERATE(comma, "); int __zcx_value = (");
    emit_span(emitter, call, value);
    GENERATE(value.end, ");");
    for (const Region *region = emitter->region; region; region = region->outer)
        if (region->node->kind == NODE_CATCH && !region->node->catch_clause.has_setjmp)
            GENERATE(name, "__zcx_end_catch(__zcx_caught_%u);", region->number);
    write_tokens_without_directives(emitter->writer, (Span){name, name + 1});
    GENERATE(name, "(__zcx_buffer, %s); })", is_built_in ? "1" : "__zcx_value");
}

/* How a clause uses its variable. This decides where the exception's pointer is kept until the
 * clause releases it, because a callee-saved register would have to be saved on every entry to the
 * function. */
typedef struct {
    bool has_call;
    TokenIndex last_use_after_call; /* or 0 */
    bool is_only_read;              /* so that the variable always equals the pointer */
} VariableUses;

static bool is_read_only_use(const Source *source, TokenIndex at)
{
    TokenIndex opening = source->tokens[at].enclosing;
    bool is_argument = token_is(source, opening, '(') && token_is_identifier(source, opening - 1) &&
                       (at == opening + 1 || token_is(source, at - 1, ',')) &&
                       (token_is(source, at + 1, ')') || token_is(source, at + 1, ','));
    return (is_argument || token_is(source, at + 1, PUNCTUATOR_ARROW)) &&
           !token_is(source, at - 1, '.') && !token_is(source, at - 1, PUNCTUATOR_ARROW);
}

static VariableUses find_variable_uses(const Source *source, const Node *clause)
{
    const Name *variable = source->tokens[clause->catch_clause.variable].name;
    VariableUses uses = {.is_only_read = true};
    for (TokenIndex at = clause->span.first; at < clause->span.end; at++) {
        const Token *token = &source->tokens[at];
        if (variable && token->name == variable) {
            uses.last_use_after_call = uses.has_call ? at : 0;
            uses.is_only_read &= is_read_only_use(source, at);
        }
        uses.has_call |=
            token_is(source, at, ')') && token_is_identifier(source, token->partner - 1);
    }
    return uses;
}

/* A value that is read from the exception, and outlives the release, can reuse the pointer's
 * register if the pointer has moved on to the argument register by then. An empty asm at the last
 * read moves it. */
static void split_pointer_live_range(Emitter *emitter, const Node *clause, VariableUses uses,
                                     unsigned number)
{
    const Source *source = emitter->source;
    TokenIndex use = uses.last_use_after_call;
    /* Blocks and OpenMP regions capture variables. */
    if (!use || !uses.is_only_read || !token_is(source, use + 1, PUNCTUATOR_ARROW) ||
        source->dialect.has_blocks || find_pragma(source, clause->span, PRAGMA_CONSTRUCT) ||
        !emitter->has_tables)
        return;
    replace_token(emitter->writer->replacements, use,
                  g_strdup_printf("(__extension__({ __asm__(\"\" : \"+%c\"(__zcx_caught_%u)); "
                                  "(__typeof__(%s))__zcx_caught_%u; }))",
                                  source->dialect.is_x86_64 ? 'D' : 'r', number,
                                  get_spelling(source->tokens[use].name), number));
}

/* Releases the caught exception on each exit from the clause's `region`. */
static void emit_releases(Emitter *emitter, Region *region, TokenIndex anchor)
{
    unsigned n = region->number;
    bool is_shared = region->forwarded->len || region->exits->len > MAX_COPY_COUNT;
    if (is_shared)
        emit_shared_entries(emitter, region, anchor);
    GENERATE(anchor, "__zcx_end_catch(__zcx_caught_%u);", n);
    if (is_shared) {
        emit_shared_dispatch(emitter, region, anchor);
        return;
    }
    for (unsigned i = 0; i < region->exits->len; i++) {
        const Node *jump = g_ptr_array_index(region->exits, i);
        GENERATE(anchor, "if (0) { __zcx_exit_%u_%u: __zcx_end_catch(__zcx_caught_%u);", n,
                 get_exit_code(jump), n);
        emit_onward_jump(emitter, jump, anchor);
        GENERATE(anchor, "}");
    }
}

/* Writes the rest of a block in which __zcx_landed is the exception that `clause` has caught. */
static void emit_clause(Emitter *emitter, const Node *clause)
{
    TokenIndex first = clause->keyword, last = clause->span.end - 1,
               variable = clause->catch_clause.variable;
    Region region;
    open_region(emitter, &region, clause);
    unsigned n = region.number;
    /* A pointer that only the release needs after a call is kept on the stack. */
    VariableUses uses = find_variable_uses(emitter->source, clause);
    GENERATE(first, "void *%s __zcx_caught_%u = __zcx_landed;",
             uses.has_call && !uses.last_use_after_call ? "volatile" : "", n);
    split_pointer_live_range(emitter, clause, uses, n);
    if (variable) {
        if (token_get_keyword(emitter->source, first) != KEYWORD_CATCH_ALL)
            write_tokens(emitter->writer, (Span){first + 2, first + 3});
        else
            GENERATE(first, "struct zcx_error");
        GENERATE(first, "*");
        write_tokens(emitter->writer, (Span){variable, variable + 1});
        GENERATE(first, "__attribute__((__unused__)) = (void *)__zcx_landed;");
    }
    emit_region_start(emitter, first);
    write_tokens_without_directives(emitter->writer, clause->catch_clause.attributes);
    emit_region_contents(emitter, &region);
    GENERATE(last, "}");
    emit_cleanup_catch(emitter, last, true);
    GENERATE(last, "__zcx_resume(__zcx_leave_catch(__zcx_landed, __zcx_caught_%u)); }", n);
    emit_releases(emitter, &region, last);
    if (region.is_rethrown)
        GENERATE(last, "if (0) { __zcx_rethrow_%u: __cxa_throw_zcx(__zcx_caught_%u); }", n, n);
    GENERATE(last, "}");
    g_hash_table_remove(emitter->writer->replacements, GUINT_TO_POINTER(uses.last_use_after_call));
    close_region(emitter, &region);
}

static void emit_catch_start(Emitter *emitter, const Node *clause)
{
    emit_handler_start(emitter, clause->keyword, PLACEHOLDER_CATCH,
                       clause->catch_clause.type->number);
}

static void emit_retry_label(Emitter *emitter, const Node *try)
{
    if (try->try_statement.is_retried)
        GENERATE(try->keyword, "__zcx_target_%u:;", emitter_get_number(emitter, try));
}

/* clang's analysis of control flow has no exception edges, so it would not warn of a handler that
 * falls off the end of a non-void function. It does see this goto, for which no code is generated.
 * A call that returns twice stops it from reporting the handler's variables as uninitialized. */
static void emit_edge_for_warnings(Emitter *emitter, TokenIndex anchor, unsigned number)
{
    GENERATE(anchor,
             "(void)__builtin_constant_p(({ extern __attribute__((__returns_twice__)) void "
             "__zcx_return_twice(void); "
             "if (__zcx_errno()) { __zcx_return_twice(); goto __zcx_handler_%u; } 0; }));",
             number);
}

/* { if (0) { handler: clause } else { @try { rest of the block } @catch ... goto handler; } }
 * The clause stays where it is written, so the same pragmas apply to it. */
void emit_on_exception(Emitter *emitter, const Node *try)
{
    Writer *writer = emitter->writer;
    const Node *clause = try->first_child, *body = try->last_child;
    TokenIndex keyword = try->keyword;
    unsigned n = emitter_assign_number(emitter, try);
    write_gap(writer, try->span.first);
    write_gap(writer, keyword);
    GENERATE(keyword,
             "{ void *__zcx_exception_%u; "
             "if (0) { __zcx_handler_%u:; void *__zcx_landed = __zcx_exception_%u;",
             n, n, n);
    emit_clause(emitter, clause);
    GENERATE(keyword, "else {");
    emit_edge_for_warnings(emitter, keyword, n);
    emit_retry_label(emitter, try);
    emit_region_start(emitter, keyword);
    emit_span(emitter, body, body->span);
    /* A pragma before the block's closing brace may name a variable of the body. */
    if (body->span.first < body->span.end && token_is(emitter->source, body->span.end, '}'))
        write_gap(writer, body->span.end);
    GENERATE(body->span.end - 1, "}");
    emit_catch_start(emitter, clause);
    GENERATE(keyword, "__zcx_exception_%u = __zcx_landed; goto __zcx_handler_%u; }", n, n);
    GENERATE(body->span.end - 1, "} }");
}

void emit_try(Emitter *emitter, const Node *try)
{
    const Node *body = try->first_child;
    bool catches = false;
    for (const Node *clause = body->next; clause; clause = clause->next)
        catches |= clause->kind == NODE_CATCH;
    write_gap(emitter->writer, try->keyword);
    GENERATE(try->keyword, "{");
    emit_when_slots(emitter, try);
    emitter_assign_number(emitter, try);
    emit_retry_label(emitter, try);
    if (catches)
        emit_region_start(emitter, try->keyword);
    else
        GENERATE(try->keyword, "{");
    emit_span(emitter, body, body->span);
    GENERATE(body->span.end - 1, "}");
    for (const Node *clause = body->next; clause; clause = clause->next) {
        if (clause->kind != NODE_CATCH)
            continue;
        emit_catch_start(emitter, clause);
        write_gap(emitter->writer, clause->keyword);
        emit_clause(emitter, clause);
    }
    emit_when_clauses(emitter, try);
    GENERATE(try->span.end - 1, "}");
}
