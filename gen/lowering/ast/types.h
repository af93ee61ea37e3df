/* The types and declarations that the parser records. */
#ifndef ZCX_TYPES_H
#define ZCX_TYPES_H

#include "gen/lowering/lex/token.h"

typedef enum {
    TYPE_SCALAR,
    TYPE_VOID,
    TYPE_STRUCT, /* or union */
    TYPE_ARRAY,
    TYPE_FUNCTION,
    TYPE_UNKNOWN, /* typeof an expression, or an inferred type */
} TypeKind;

/* Enough of a C type to store a value of it across a cleanup, and to find the constructs that the
 * compilers miscompile on an exception edge. */
typedef struct {
    TypeKind kind;
    TypeKind result_kind; /* of a function */
    struct Symbol *tag;   /* of a struct or of a function's result, which may be completed later */
    bool is_const;
    bool has_variable_size;
    bool may_yield_struct; /* a call of it, or through it, may return a struct or union */
} CType;

typedef struct ExceptionType {
    const char *name;
    struct ExceptionType *parent;
    TokenIndex descriptor; /* the name in the definition of its struct __zcx_type */
    unsigned number; /* 1 + its index in TranslationUnit.caught_types, or 0 if no table needs it */
} ExceptionType;

/* The types that may leave a function declared with zcx_noexcept or zcx_throws. */
typedef struct ExceptionSpec {
    TokenIndex specifier; /* on the function's first such declaration */
    const Name *function;
    ExceptionType **types; /* ends with nullptr */
    unsigned number; /* 1 + its index in TranslationUnit.defined_specs, or 0 without a definition */
} ExceptionSpec;

typedef enum {
    SYMBOL_OBJECT,
    SYMBOL_TYPEDEF,
    SYMBOL_CONSTANT, /* an enumerator or a constexpr object */
    SYMBOL_TAG,
} SymbolKind;

typedef struct Symbol {
    SymbolKind kind;
    CType type;               /* for a tag, is_const says whether it has a const member */
    ExceptionType *exception; /* if the symbol is an exception type's descriptor */
    Name *name;
    struct Symbol *shadowed;
    TokenIndex position; /* the last token of its declarator */
    bool is_complete;    /* for a tag: its members have been declared */
} Symbol;

static inline bool exception_descends_from(const ExceptionType *type, const ExceptionType *ancestor)
{
    while (type && !g_str_equal(type->name, ancestor->name))
        type = type->parent;
    return type != nullptr;
}

#endif
