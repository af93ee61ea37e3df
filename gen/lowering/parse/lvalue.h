/* Finds the reads and writes of each lvalue that may have an atomic type. The parser does not
 * compute types, so this works from names: a name may be atomic if one of its declarations, in any
 * scope or struct, mentions _Atomic or another such name. The C front end decides the rest. */
#ifndef ZCX_LVALUE_H
#define ZCX_LVALUE_H

#include "gen/lowering/parse/parser.h"

typedef enum {
    ACCESS_LOAD,
    ACCESS_PREFIX_STEP,
    ACCESS_POSTFIX_STEP,
    ACCESS_STORE,
    ACCESS_UPDATE, /* a compound assignment */
} AccessKind;

typedef struct {
    AccessKind kind;
    Span span;
    Span object;
    TokenIndex operator_token; /* 0 for a load */
    Span operand;              /* the right side of an assignment, or empty */
    bool may_be_bit_field;
    bool is_in_parameter; /* where no statement expression may stand */
} Access;

typedef struct Lvalues {
    GArray *accesses;
    GHashTable *atomic_names;
    GHashTable *bit_field_names;
    GHashTable *register_symbols;
    bool *is_scanned; /* for each token: it is part of an expression or a type, not of a block */
} Lvalues;

Lvalues *lvalues_new(const Source *source);
void lvalues_free(Lvalues *lvalues);

static inline bool token_may_be_atomic(const TranslationUnit *unit, TokenIndex at)
{
    const Name *name = unit->source->tokens[at].name;
    return name && (name->keyword == KEYWORD_ATOMIC ||
                    g_hash_table_contains(unit->lvalues->atomic_names, name));
}

bool span_may_be_atomic(const TranslationUnit *unit, Span span);

/* Outside statement expressions. */
bool span_has_compound_literal(const Source *source, Span span);

/* The end of the assignment expression that starts at `at`, which is at most `limit`. */
TokenIndex find_right_side_end(const Source *source, TokenIndex at, TokenIndex limit);

/* ---- For the parser. Each does nothing unless the unit has `lvalues`. ---- */

/* `name` is 0 for an anonymous member. `declarator` includes an initialiser that gives the type. */
void record_atomic_name(const Parser *parser, TokenIndex name, Span specifiers, Span declarator);
void record_bit_field(const Parser *parser, TokenIndex name);
void record_storage_class(const Parser *parser, Symbol *symbol, Span specifiers);

/* Both leave statement expressions to the parser, and ignore a span that has been scanned. */
void scan_expression_accesses(Parser *parser, Span expression);
/* For specifiers, a declarator or attributes. */
void scan_type_accesses(Parser *parser, Span type);

#endif
