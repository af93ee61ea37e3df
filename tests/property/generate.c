#include "tests/property/program.h"

enum { MAX_DEPTH = 5, MAX_LABELS = 16 };

/* What a statement may do where it is generated. */
typedef struct {
    unsigned function;
    unsigned depth;
    bool may_return, may_retry, in_clause, in_value;
    bool is_value_block;   /* the next block ends with a value, so no goto can go to its end */
    bool is_item_of_value; /* the next statement is an item of such a block */
    const Statement *targets[MAX_LABELS]; /* the enclosing LOOPs and SWITCHes */
    unsigned target_count;
    unsigned labels[MAX_LABELS], label_count;
    unsigned whens[MAX_LABELS], when_count;
} Context;

typedef struct {
    GRand *random;
    GPtrArray *statements;
    unsigned budget;
} Generator;

static Statement *generate_statement(Generator *generator, Context context);

static unsigned get_random_below(const Generator *generator, unsigned limit)
{
    return (unsigned)g_rand_int_range(generator->random, 0, (int)limit);
}

static Statement *create_statement(Generator *generator, StatementKind kind, Statement *child)
{
    Statement *statement = g_new0(Statement, 1);
    g_ptr_array_add(generator->statements, statement);
    statement->kind = kind;
    statement->a = get_random_below(generator, LOCAL_COUNT);
    statement->b = get_random_below(generator, LOCAL_COUNT);
    statement->number = generator->statements->len;
    statement->form = get_random_below(generator, 4);
    statement->count = child != nullptr;
    statement->children[0] = child;
    return statement;
}

static Statement *generate_block(Generator *generator, Context context)
{
    Statement *block = create_statement(generator, BLOCK, nullptr);
    context.depth++;
    if (!context.is_value_block)
        context.labels[context.label_count++] = block->number;
    context.is_item_of_value = context.is_value_block;
    context.is_value_block = false;
    block->count =
        1 + get_random_below(generator, context.depth == 1 ? 3 : 4) + (context.depth == 1 ? 3 : 0);
    for (unsigned i = 0; i < block->count; i++)
        block->children[i] = generate_statement(generator, context);
    return block;
}

static Statement *generate_cleanup(Generator *generator, StatementKind kind, Context context)
{
    context.may_return = context.may_retry = false;
    context.label_count = context.when_count = context.target_count = 0;
    context.depth++;
    return create_statement(generator, kind, generate_block(generator, context));
}

static Statement *generate_try(Generator *generator, Context context)
{
    Statement *try = create_statement(generator, TRY, nullptr);
    Context in_body = context;
    if (get_random_below(generator, 3) == 0)
        in_body.whens[in_body.when_count++] = try->number;
    try->children[try->count++] = generate_block(generator, in_body);
    Context in_clause = context;
    in_clause.in_clause = in_clause.may_retry = true;
    /* Children come before their parents, so no clause hides another. */
    for (unsigned type = TYPE_COUNT; type-- > 0 && try->count < MAX_CHILDREN - 3;) {
        if (get_random_below(generator, 3) == 0) {
            try->children[try->count] =
                create_statement(generator, CLAUSE, generate_block(generator, in_clause));
            try->children[try->count++]->number = type;
        }
    }
    if (in_body.when_count > context.when_count) {
        try->children[try->count] =
            create_statement(generator, WHEN, generate_block(generator, context));
        try->children[try->count++]->number = try->number;
    }
    if (try->count == 1 || get_random_below(generator, 3) == 0)
        try->children[try->count++] = generate_cleanup(generator, FINALLY, context);
    return try;
}

/* In a statement expression, the handler may not fall off its end. */
static Statement *generate_on_exception(Generator *generator, Context context)
{
    context.in_clause = context.may_retry = true;
    Statement *handler =
        create_statement(generator, ON_EXCEPTION, generate_block(generator, context));
    handler->number = get_random_below(generator, 2) * get_random_below(generator, TYPE_COUNT);
    if (context.is_item_of_value)
        handler->children[handler->count++] =
            create_statement(generator, context.may_return ? RETURN : RETHROW, nullptr);
    return handler;
}

static Statement *generate_exit(Generator *generator, Context context)
{
    static const StatementKind kinds[] = {THROW,    THROW, RETHROW, RETHROW, RETURN, BREAK,
                                          CONTINUE, GOTO,  RETRY,   JUMP,    JUMP};
    StatementKind kind = kinds[get_random_below(generator, G_N_ELEMENTS(kinds))];
    if ((kind == RETHROW && !context.in_clause) || (kind == RETURN && !context.may_return) ||
        (kind == RETRY && !context.may_retry) || (kind == JUMP && !context.when_count) ||
        (kind == GOTO && !context.label_count) ||
        ((kind == BREAK || kind == CONTINUE) && !context.target_count))
        kind = THROW;
    const Statement *target =
        kind == BREAK || kind == CONTINUE
            ? context.targets[get_random_below(generator, context.target_count)]
            : nullptr;
    if (target && target->kind == SWITCH)
        kind = BREAK;
    Statement *exit = create_statement(generator, kind, nullptr);
    exit->number = kind == GOTO ? context.labels[get_random_below(generator, context.label_count)]
                                : get_random_below(generator, TYPE_COUNT);
    if (target)
        exit->number =
            target == context.targets[context.target_count - 1] && exit->form ? 0 : target->number;
    if (kind == JUMP)
        exit->number = context.whens[get_random_below(generator, context.when_count)];
    if (get_random_below(generator, 12) == 0 && context.depth > 1)
        return exit;
    Statement *condition = create_statement(generator, IF, exit);
    condition->number = 3;
    return condition;
}

static Statement *generate_statement(Generator *generator, Context context)
{
    static const StatementKind kinds[] = {
        UPDATE,    UPDATE, HASH,  CALL, CALL,  CALL,  THROW,    THROW,        THROW,       ENSURE,
        ATTRIBUTE, ARRAY,  COUNT, PACK, BLOCK, IF,    LOOP,     LOOP,         SWITCH,      VALUE,
        TRY,       TRY,    TRY,   TRY,  DEFER, DEFER, ERRDEFER, ON_EXCEPTION, ON_EXCEPTION};
    enum { SIMPLE_KINDS = 14 };
    bool may_nest = context.depth < MAX_DEPTH && generator->budget > 0;
    generator->budget -= generator->budget > 0;
    StatementKind kind =
        kinds[get_random_below(generator, may_nest ? G_N_ELEMENTS(kinds) : SIMPLE_KINDS)];
    if (kind == THROW)
        return generate_exit(generator, context);
    if (kind == BLOCK)
        return generate_block(generator, context);
    if (kind == TRY)
        return generate_try(generator, context);
    if (kind == DEFER || kind == ERRDEFER)
        return generate_cleanup(generator, kind, context);
    if (kind == ON_EXCEPTION)
        return generate_on_exception(generator, context);
    if (kind == CALL && context.function == FUNCTION_COUNT - 1)
        kind = HASH;
    /* A pragma that may change the type of a value is refused, and plain gcc loses the value
     * after a label and an array. */
    if ((kind == PACK || kind == ARRAY) && context.in_value)
        kind = HASH;
    Statement *statement = create_statement(generator, kind, nullptr);
    if (kind == LOOP || kind == SWITCH)
        context.targets[context.target_count++] = statement;
    context.is_value_block = kind == VALUE;
    context.in_value |= kind == VALUE;
    if (kind == IF || kind == LOOP || kind == SWITCH || kind == VALUE)
        statement->children[statement->count++] = generate_block(generator, context);
    if (kind == CALL)
        statement->number = context.function + 1 +
                            get_random_below(generator, FUNCTION_COUNT - 1 - context.function);
    if (kind == IF)
        statement->number = 1;
    return statement;
}

/* A pragma acts in text order, whatever the order of execution. */
static void assign_pack_alignments(Statement *statement, unsigned *alignment)
{
    if (statement->kind == PACK) {
        statement->number = *alignment;
        *alignment = 1U << statement->a % 4;
    }
    for (unsigned i = 0; i < statement->count; i++)
        assign_pack_alignments(statement->children[i], alignment);
}

Program program_generate(unsigned seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Generator generator = {random, g_ptr_array_new_with_free_func(g_free), 0};
    Program program = {.statements = generator.statements,
                       .counts = g_hash_table_new(nullptr, nullptr)};
    for (unsigned i = 0; i < FUNCTION_COUNT; i++) {
        generator.budget = 5 + get_random_below(&generator, 30);
        program.is_inlined[i] = i >= FUNCTION_COUNT - 3 && get_random_below(&generator, 2);
        program.bodies[i] =
            generate_block(&generator, (Context){.function = i, .may_return = true});
        assign_pack_alignments(program.bodies[i], &(unsigned){8});
    }
    return program;
}
