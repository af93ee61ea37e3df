/* The language's rules as an interpreter: each statement returns how it completed. */
#include "tests/property/program.h"

typedef struct Exception {
    unsigned type;
    uint64_t value;
    struct Exception *cause;
} Exception;

/* The kind is UPDATE after a normal end, or else the jump's. */
typedef struct {
    StatementKind kind;
    uint64_t value;
    Exception *exception;
    unsigned label;
} Completion;

typedef struct {
    const Program *program;
    uint64_t hash, bits;
    unsigned calls_left;
    GPtrArray *exceptions;
    GHashTable *counts; /* of each COUNT */
} Interpreter;

typedef struct {
    Interpreter *interpreter;
    uint64_t *locals;
    Exception *caught;
} Scope;

/* An exception that already has this many causes gets no more. */
static constexpr unsigned MAX_CAUSE_COUNT = 32;

static const Completion normal_completion = {.kind = UPDATE};

static Completion execute_statement(Scope scope, const Statement *statement);

static void hash_word(Interpreter *interpreter, uint64_t word)
{
    interpreter->hash = (interpreter->hash ^ word) * 1099511628211 + 1;
}

static void hash_cause_chain(Interpreter *interpreter, const Exception *exception)
{
    for (; exception; exception = exception->cause)
        hash_word(interpreter, exception->value * 8 + exception->type);
}

static Completion call_function(Interpreter *interpreter, unsigned function, uint64_t argument)
{
    uint64_t locals[LOCAL_COUNT] = {argument};
    for (unsigned i = 1; i < LOCAL_COUNT; i++)
        locals[i] = locals[i - 1] * 5 + interpreter->hash;
    Completion completion = execute_statement((Scope){interpreter, locals, nullptr},
                                              interpreter->program->bodies[function]);
    if (completion.kind != UPDATE)
        return completion;
    for (unsigned i = 1; i < LOCAL_COUNT; i++)
        hash_word(interpreter, locals[i]);
    return (Completion){.kind = RETURN, .value = locals[0]};
}

static void append_cause(Exception *later, Exception *earlier)
{
    unsigned cause_count = 0;
    for (; later->cause; later = later->cause)
        cause_count++;
    if (cause_count >= MAX_CAUSE_COUNT)
        return;
    for (const Exception *link = earlier; link; link = link->cause)
        if (link == later)
            return;
    later->cause = earlier;
}

static Completion run_cleanup(Scope scope, const Statement *cleanup, Completion before)
{
    Completion after = execute_statement(scope, cleanup->children[0]);
    if (after.exception && before.exception)
        append_cause(after.exception, before.exception);
    return after.exception ? after : before;
}

static bool is_descendant(unsigned type, unsigned ancestor)
{
    return type == ancestor || (type && is_descendant(parent_type[type], ancestor));
}

static bool catches_exception(const Statement *clause, const Exception *exception)
{
    return exception && is_descendant(exception->type, clause->number);
}

/* `clause` is a CLAUSE or an ON_EXCEPTION. */
static Completion run_clause(Scope scope, const Statement *clause, Exception *caught)
{
    hash_cause_chain(scope.interpreter, caught);
    scope.caught = caught;
    Completion completion = normal_completion;
    for (unsigned i = 0; i < clause->count && completion.kind == UPDATE; i++)
        completion = execute_statement(scope, clause->children[i]);
    if (completion.exception)
        append_cause(completion.exception, caught);
    return completion;
}

/* After a normal end, the completion's value is the local `result`, as it was before the cleanups.
 */
static Completion execute_items(Scope scope, const Statement *block, unsigned index,
                                unsigned result)
{
    if (index == block->count)
        return (Completion){.kind = UPDATE, .value = scope.locals[result]};
    const Statement *item = block->children[index];
    uint64_t captured = scope.locals[item->a];
    Completion completion = item->kind >= DEFER && item->kind <= ATTRIBUTE
                                ? normal_completion
                                : execute_statement(scope, item);
    if (completion.kind != UPDATE)
        return completion;
    completion = execute_items(scope, block, index + 1, result);
    if (item->kind == ON_EXCEPTION && catches_exception(item, completion.exception)) {
        completion = run_clause(scope, item, completion.exception);
        return completion.kind == RETRY ? execute_items(scope, block, index, result) : completion;
    }
    if (item->kind == ATTRIBUTE)
        hash_word(scope.interpreter, captured);
    if (item->kind == ENSURE && !completion.exception)
        hash_word(scope.interpreter, scope.locals[item->a]);
    if (item->kind == DEFER || (item->kind == ERRDEFER && completion.exception))
        return run_cleanup(scope, item, completion);
    return completion;
}

static Completion execute_without_finally(Scope scope, const Statement *try)
{
    Completion completion = execute_statement(scope, try->children[0]);
    for (unsigned i = 1; i < try->count; i++) {
        const Statement *clause = try->children[i];
        if (clause->kind == WHEN && completion.kind == JUMP && completion.label == clause->number) {
            scope.locals[clause->a] = completion.value;
            return execute_statement(scope, clause->children[0]);
        }
        if (clause->kind == CLAUSE && catches_exception(clause, completion.exception)) {
            completion = run_clause(scope, clause, completion.exception);
            return completion.kind == RETRY ? execute_without_finally(scope, try) : completion;
        }
    }
    return completion;
}

static Completion execute_try(Scope scope, const Statement *try)
{
    Completion completion = execute_without_finally(scope, try);
    const Statement *last = try->children[try->count - 1];
    return last->kind == FINALLY ? run_cleanup(scope, last, completion) : completion;
}

/* A SWITCH runs its body once. */
static Completion execute_loop(Scope scope, const Statement *loop)
{
    for (int i = 0; i < (loop->kind == LOOP ? 2 : 1); i++) {
        Completion completion = execute_statement(scope, loop->children[0]);
        bool is_target = (completion.kind == BREAK || completion.kind == CONTINUE) &&
                         (!completion.label || completion.label == loop->number);
        if (completion.kind != UPDATE && !is_target)
            return completion;
        if (completion.kind == BREAK)
            break;
    }
    return normal_completion;
}

static void hash_next_count(Interpreter *interpreter, const Statement *statement)
{
    size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(interpreter->counts, statement)) + 1;
    g_hash_table_insert(interpreter->counts, (void *)(uintptr_t)statement, GSIZE_TO_POINTER(count));
    hash_word(interpreter, count);
}

static Completion execute_statement(Scope scope, const Statement *statement)
{
    Interpreter *interpreter = scope.interpreter;
    uint64_t *a = &scope.locals[statement->a], b = scope.locals[statement->b];
    Completion completion = normal_completion;
    switch (statement->kind) {
    case UPDATE:
        *a = *a * 3 + b + statement->number;
        return normal_completion;
    case ARRAY:
        *a = b;
        return normal_completion;
    case HASH:
        hash_word(interpreter, *a);
        return normal_completion;
    case CALL:
        if (!interpreter->calls_left)
            return normal_completion;
        interpreter->calls_left--;
        completion = call_function(interpreter, statement->number, b);
        *a = completion.exception ? *a : completion.value;
        return completion.exception ? completion : normal_completion;
    case THROW:
        completion =
            (Completion){.kind = THROW,
                         .exception = g_memdup2(&(Exception){statement->number, *a, nullptr},
                                                sizeof(Exception))};
        g_ptr_array_add(interpreter->exceptions, completion.exception);
        return completion;
    case RETRY:
        if (!interpreter->calls_left)
            return normal_completion;
        interpreter->calls_left--;
        return (Completion){.kind = RETRY};
    case RETHROW:
        return (Completion){.kind = THROW, .exception = scope.caught};
    case BLOCK:
        completion = execute_items(scope, statement, 0, 0);
        return completion.kind == GOTO && completion.label == statement->number ? normal_completion
                                                                                : completion;
    case IF:
        interpreter->bits = interpreter->bits >> 2 | interpreter->bits << 62;
        return interpreter->bits & statement->number
                   ? normal_completion
                   : execute_statement(scope, statement->children[0]);
    case COUNT:
        hash_next_count(interpreter, statement);
        return normal_completion;
    case PACK:
        hash_word(interpreter, statement->number + sizeof(uint64_t));
        return normal_completion;
    case VALUE:
        completion = execute_items(scope, statement->children[0], 0, statement->b);
        *a = completion.kind == UPDATE ? completion.value : *a;
        return completion;
    case SWITCH:
    case LOOP:
        return execute_loop(scope, statement);
    case TRY:
        return execute_try(scope, statement);
    default:
        return (Completion){statement->kind, *a, nullptr, statement->number};
    }
}

uint64_t program_interpret(const Program *program, uint64_t input)
{
    g_autoptr(GPtrArray) exceptions = g_ptr_array_new_with_free_func(g_free);
    Interpreter interpreter = {program, 0, input, CALLS_PER_RUN, exceptions, program->counts};
    Completion completion = call_function(&interpreter, 0, 1);
    if (completion.exception)
        hash_cause_chain(&interpreter, completion.exception);
    else
        hash_word(&interpreter, completion.value);
    return interpreter.hash;
}
