/* The interface between the files that write the syntax tree as Objective-C. */
#ifndef ZCX_EMITTER_H
#define ZCX_EMITTER_H

#include "gen/lowering/ast/ast.h"
#include "gen/lowering/emit/writer.h"

/* No text is written more often than this, so that the output stays linear in the input. */
enum { MAX_COPY_COUNT = 32 };

/* The state of a try body, clause or guarded statement while it is written. A region inside a
 * cleanup is written once for each copy of that cleanup. */
typedef struct Region {
    const Node *node;
    unsigned number;
    struct Region *outer;
    size_t start_offset;  /* in the output, where a variable can be declared for the whole region */
    GPtrArray *exits;     /* one jump for each distinct destination */
    GPtrArray *forwarded; /* the jumps that an inner region passes on by their exit codes */
    GHashTable *exit_codes; /* of the jumps in `exits` */
    bool has_exit_variable;
    bool is_rethrown;
} Region;

/* A variable that carries a value past cleanups: a return's, or a statement expression's. */
typedef struct {
    unsigned number;
    TypeKind kind;
    bool is_unassignable;
    bool is_inferred; /* from a copy of the value's text, so a struct defined there is another type
                       */
} Temporary;

typedef struct {
    Writer *writer;
    Source *source;
    unsigned last_number;
    const Function *function;
    Region *region;
    Temporary result;
    /* From a Node to the number in a generated name: a statement expression's type, a NODE_VALUE's
     * temporary, or the label of a try or a zcx_when. */
    GHashTable *numbers;
    unsigned cleanup_copy_count; /* the product of the copy counts of the enclosing cleanups */
    unsigned value_copy_count;   /* the same for the enclosing values that may be void */
    bool has_tables;
    bool keeps_returns;  /* see lowering_emit_plain_c */
    bool is_unevaluated; /* inside typeof, where only declarations and values are written */
} Emitter;

static inline unsigned emitter_get_number(const Emitter *emitter, const Node *node)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(emitter->numbers, node));
}

/* Each copy of the text of `node` needs a new number. */
static inline unsigned emitter_assign_number(Emitter *emitter, const Node *node)
{
    g_hash_table_insert(emitter->numbers, (void *)(uintptr_t)node,
                        GUINT_TO_POINTER(++emitter->last_number));
    return emitter->last_number;
}

#define GENERATE(anchor, ...) write_generated(emitter->writer, anchor, __VA_ARGS__)

/* ---- emit.c ---- */

void emit_node(Emitter *emitter, const Node *node);
/* Writes the tokens of `span`, and lowers the descendants of `parent` that lie in it. */
void emit_span(Emitter *emitter, const Node *parent, Span span);
/* The same, searching from the descendant `cursor`. Returns the cursor for any later span. */
const Node *emit_span_from(Emitter *emitter, const Node *parent, const Node *cursor, Span span);
/* Does lowering change anything in this function? */
bool function_needs_lowering(const Source *source, const Function *function);

/* ---- region.c ---- */

/* Call this inside the block that holds the region and its exits. */
void open_region(Emitter *emitter, Region *region, const Node *node);
void emit_region_contents(Emitter *emitter, Region *region);
void close_region(Emitter *emitter, Region *region);

/* With has_tables false, these write plain blocks and unreachable handlers. */
void emit_region_start(Emitter *emitter, TokenIndex anchor);
void emit_handler_start(Emitter *emitter, TokenIndex anchor, const char *placeholder,
                        unsigned number);
void emit_cleanup_catch(Emitter *emitter, TokenIndex anchor, bool is_for_handler);

/* Writes the next step of `jump` from the current region: a goto to that region's exit stub, or the
 * jump itself. Any values are already in their temporaries. */
void emit_onward_jump(Emitter *emitter, const Node *jump, TokenIndex anchor);
void emit_jump(Emitter *emitter, const Node *jump);

/* Identifies the destination of `jump`. It is positive, and the same in every region. */
unsigned get_exit_code(const Node *jump);

/* Instead of a stub for each exit, `region` can have one sequence of code between these two. The
 * variable __zcx_exit_code_N then holds the exit code, or 0 after the region's normal end. */
void emit_shared_entries(Emitter *emitter, Region *region, TokenIndex anchor);
void emit_shared_dispatch(Emitter *emitter, const Region *region, TokenIndex anchor);

/* ---- catch.c ---- */

void emit_try(Emitter *emitter, const Node *try);
void emit_on_exception(Emitter *emitter, const Node *try);
void emit_rethrow(Emitter *emitter, const Node *rethrow);
void emit_longjmp(Emitter *emitter, const Node *call);

/* ---- cleanup.c ---- */

void emit_guard(Emitter *emitter, const Node *guard);

/* ---- variable_scope.c ---- */

bool node_needs_variable_scope(const Function *function, const Node *declaration);
/* Is this the loop or switch of a header whose declaration is moved before it? */
bool node_has_moved_header(const Function *function, const Node *statement);
void emit_scoped_declaration(Emitter *emitter, const Node *declaration);

/* ---- statement_expression.c ---- */

void emit_statement_expression(Emitter *emitter, const Node *block);
void emit_value(Emitter *emitter, const Node *value);

/* ---- static_exception.c ---- */

/* The first declares the temporaries before the @try of `try`. The second follows its clauses. */
void emit_when_slots(Emitter *emitter, const Node *try);
void emit_when_clauses(Emitter *emitter, const Node *try);
void emit_static_jump(Emitter *emitter, const Node *jump);

/* ---- temporary.c ---- */

/* Declares the result type of `function` before its definition, where no parameter hides a name. */
Temporary emit_result_type(Emitter *emitter, const Function *function);
void emit_temporary_declaration(Emitter *emitter, Temporary temporary, TokenIndex anchor);
void emit_temporary_store(Emitter *emitter, Temporary temporary, const Node *parent,
                          Span expression);
/* As emit_temporary_store, but a conversion of `value` draws its warning. The diagnostics run does
 * not see a zcx_jump's values beside their parameters. */
void emit_checked_temporary_store(Emitter *emitter, Temporary temporary, const Node *parent,
                                  Span value);
void emit_temporary_load(Emitter *emitter, Temporary temporary, TokenIndex anchor);

#endif
