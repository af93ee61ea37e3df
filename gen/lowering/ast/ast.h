/* The syntax tree. It has nodes only for the constructs that the lowering changes or checks; all
 * other text is the tokens between them. */
#ifndef ZCX_AST_H
#define ZCX_AST_H

#include "gen/lowering/ast/types.h"

/* What the context of an expression shows of its value. Only a discarded value may be void. */
typedef enum { VALUE_USE_UNKNOWN, VALUE_USED, VALUE_DISCARDED } ValueUse;

typedef enum {
    NODE_FUNCTION,
    NODE_BLOCK,
    NODE_STATEMENT_EXPRESSION,
    NODE_GROUP, /* has no meaning of its own */
    NODE_VALUE, /* the last statement of a statement expression, without its semicolon */
    NODE_LOOP,  /* the text in which a break belongs to the loop */
    NODE_SWITCH,
    NODE_CASE,
    NODE_LABEL,

    NODE_RETURN,
    NODE_BREAK,
    NODE_CONTINUE,
    NODE_RETRY,
    NODE_JUMP, /* zcx_jump */
    NODE_GOTO,
    NODE_COMPUTED_GOTO,
    NODE_ASM_GOTO, /* one label in the list */
    NODE_LABEL_ADDRESS,

    /* A NODE_TRY_BODY, then each NODE_CATCH and NODE_WHEN. A zcx_on_exception has its NODE_CATCH
     * first, and the rest of its block as the body. */
    NODE_TRY,
    NODE_TRY_BODY,
    NODE_CATCH, /* the clause's statement */
    NODE_WHEN,
    NODE_GUARD, /* a finally, defer or errdefer: a NODE_GUARDED and a NODE_CLEANUP */
    NODE_GUARDED,
    NODE_CLEANUP,
    NODE_THROW,
    NODE_RETHROW,        /* the form with no argument */
    NODE_LONGJMP,        /* a direct call of longjmp or a variant, inside a catch clause */
    NODE_SPECIFIED_CALL, /* the name in a call of a function that has an ExceptionSpec */

    NODE_SCOPED_DECLARATION, /* of a variable-length array or a variable with a cleanup attribute,
                                and the rest of its scope */
    NODE_VARIABLE_SCOPE,     /* that rest */
    NODE_STRUCT_RESULT,      /* the right side of an assignment, if it may call for a struct */
} NodeKind;

typedef struct Node Node;

typedef struct {
    Span declaration;
    TokenIndex name;
} WhenParameter;

/* `kind` selects the member of the union. Kinds that are not listed have none. */
struct Node {
    NodeKind kind;
    Span span;
    TokenIndex keyword; /* the token that errors about the node point at */
    Node *parent;
    Node *first_child;
    Node *last_child;
    Node *next;
    union {
        struct {
            struct Function *definition;
            Span local_labels; /* the __label__ declarations */
        } function;
        struct {
            Span local_labels;
        } block;
        struct {
            Span local_labels;
            Node *value;          /* the NODE_VALUE, or nullptr */
            GArray *declarations; /* the Span of each that is an item of its block */
            ValueUse value_use;
            TokenIndex latest_dependency; /* the last outer declaration that it refers to, or 0 */
        } statement_expression;
        struct {
            Node *scope; /* the block that declares it with __label__, or nullptr */
        } label;
        struct {
            Node *label; /* nullptr if the && is a binary operator after all */
        } label_address;
        /* NODE_RETURN to NODE_ASM_GOTO */
        struct {
            Node *target;      /* a label, loop, switch, try or function */
            Node *clause;      /* for a zcx_jump: the NODE_WHEN */
            GArray *values;    /* for a zcx_jump: the Span of each */
            bool is_tail_call; /* for a return: it has the musttail attribute */
        } jump;
        struct {
            bool is_retried;
        } try_statement;
        struct {
            ExceptionType *type;
            Span attributes;           /* before the keyword of a zcx_on_exception */
            TokenIndex variable;       /* or 0 */
            bool has_setjmp;           /* so a longjmp in it may not leave it */
            bool has_implicit_cleanup; /* it contains a cleanup attribute or a _Defer */
        } catch_clause;
        struct {
            GArray *parameters; /* of WhenParameter */
        } when_clause;
        struct {
            Node *cleanup;
        } guard;
        struct {
            Span attributes; /* before the defer's keyword */
            bool needs_one_copy;
        } cleanup;
        /* NODE_THROW */
        struct {
            ExceptionType *type; /* nullptr for zcx_rethrow(exception) */
        } throw_site;
        struct {
            Node *clause;
        } rethrow;
        struct {
            Span header; /* in a for, if or switch: from its keyword past the semicolon */
            bool has_array;
            bool has_cleanup_attribute; /* and the compiler lets its function throw while unwinding
                                         */
        } scoped_declaration;
        struct {
            Span specifiers;   /* to repeat, if more declarators follow the array's */
            bool stays_inline; /* see keep_variable_scope_inline */
        } variable_scope;
        struct {
            Span left_side;
            bool may_be_variably_modified;
            bool may_have_variable_size; /* and the right side has no compound literal */
        } struct_result;
    };
};

typedef struct Function {
    Span span;
    TokenIndex name;
    TokenIndex parameters;             /* their opening parenthesis */
    TokenIndex old_style_declarations; /* or the body, if there are none */
    TokenIndex body;
    CType type;
    Node *tree; /* nullptr unless the body was parsed */
    bool is_annotated;
    bool may_inline_into_region; /* so that its calls may get another function's landing pad */
    bool jumps_indirectly;       /* it has a computed goto or an asm goto */
    bool is_result_unassignable; /* so that the result cannot be assigned */
    bool needs_result_temporary; /* a return runs a cleanup after it computes its value */
    bool never_reaches_end;
} Function;

typedef struct {
    Source *source;
    GPtrArray *functions;      /* those at file scope, in order */
    GPtrArray *caught_types;   /* of ExceptionType */
    GPtrArray *defined_specs;  /* the ExceptionSpec of each function that is defined here */
    GHashTable *replacements;  /* from a TokenIndex to the text that stands for that token */
    GPtrArray *memory;         /* owns the nodes, symbols and types */
    GPtrArray *arrays;         /* owns their GArrays */
    GArray *moved_definitions; /* see parse/struct_completion.h; may be nullptr */
    struct Lvalues *lvalues;   /* see parse/lvalue.h; nullptr unless _Atomic must be rewritten */
    bool is_annotated;
    bool has_specifiers;
    bool has_calling_conventions; /* some Name has preserves_extra_registers */
} TranslationUnit;

static inline Span node_get_local_labels(const Node *node)
{
    switch (node->kind) {
    case NODE_FUNCTION:
        return node->function.local_labels;
    case NODE_BLOCK:
        return node->block.local_labels;
    case NODE_STATEMENT_EXPRESSION:
        return node->statement_expression.local_labels;
    default:
        return (Span){};
    }
}

/* If `node` is a NODE_VARIABLE_SCOPE, prevents it from becoming a block: for a jump that enters it,
 * a tail call that leaves it, or a definition in it that completes an earlier struct. */
static inline void keep_variable_scope_inline(Node *node)
{
    if (node->kind == NODE_VARIABLE_SCOPE)
        node->variable_scope.stays_inline = true;
}

static inline bool node_covers(const Node *outer, const Node *inner)
{
    return outer->span.first <= inner->span.first && inner->span.end <= outer->span.end;
}

/* Is `outer` an ancestor of `inner`? Spans do not suffice, since a node may have its parent's span.
 */
static inline bool node_is_ancestor(const Node *outer, const Node *inner)
{
    while (inner && inner->parent != outer && node_covers(outer, inner))
        inner = inner->parent;
    return inner && inner->parent == outer;
}

static inline bool node_is_on_exception(const Node *node)
{
    return node->kind == NODE_TRY && node->first_child && node->first_child->kind == NODE_CATCH;
}

/* Is this the scope of a defer or a zcx_on_exception, which becomes a block that the source does
 * not have? */
static inline bool node_is_rest_of_block(const Node *node)
{
    return node->kind == NODE_GUARDED ||
           (node->kind == NODE_TRY_BODY && node_is_on_exception(node->parent));
}

/* C2y's `break name` or `continue name`. */
static inline bool node_is_named_jump(const Source *source, const Node *node)
{
    return (node->kind == NODE_BREAK || node->kind == NODE_CONTINUE) &&
           token_is_identifier(source, node->keyword + 1);
}

/* Must a jump that leaves this node run a cleanup, or release an exception? */
static inline bool node_runs_code_on_exit(const Source *source, const Node *node)
{
    return node->kind == NODE_CATCH ||
           (node->kind == NODE_GUARDED &&
            token_get_keyword(source, node->keyword) != KEYWORD_ERRDEFER);
}

/* Does an exception from a call in this node enter a landing pad of the node's function? */
static inline bool node_has_landing_pad(const Node *node)
{
    return node->kind == NODE_TRY_BODY || node->kind == NODE_GUARDED || node->kind == NODE_CATCH ||
           node->kind == NODE_CLEANUP;
}

/* The nearest ancestor of that kind within the node's function, or nullptr. */
static inline Node *node_find_enclosing(const Node *node, NodeKind kind)
{
    for (Node *outer = node->parent; outer; outer = outer->parent) {
        if (outer->kind == kind)
            return outer;
        if (outer->kind == NODE_FUNCTION)
            break;
    }
    return nullptr;
}

/* The next node in text order below `root`, or nullptr. Without `descend`, it skips `node`'s
 * children. */
static inline Node *node_get_next(const Node *node, const Node *root, bool descend)
{
    if (descend && node->first_child)
        return node->first_child;
    while (node != root && !node->next)
        node = node->parent;
    return node == root ? nullptr : node->next;
}

#endif
