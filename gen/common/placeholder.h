/* The Objective-C classes that the lowered text catches. They have no code. Their names appear in
 * the compiler's type table, from which gen/tables/ learns the meaning of each entry. */
#ifndef ZCX_PLACEHOLDER_H
#define ZCX_PLACEHOLDER_H

#include <glib.h>

/* A finally, a defer, an errdefer, or the end of a catch clause. A number follows. */
#define PLACEHOLDER_CLEANUP "__zcx_Cleanup"
/* Followed by 0. Frees a variable-length array. Only needed if the same frame catches the
 * exception. */
#define PLACEHOLDER_STACK "__zcx_Stack"
/* Followed by the number of the exception type, from 1. */
#define PLACEHOLDER_CATCH "__zcx_Catch"

/* Followed by the number of an exception specification, from 1. Its handler is never entered. */
#define PLACEHOLDER_SPEC "__zcx_Spec"

/* Under link-time optimisation, "_" and the unit's ID follow the number of a catch or a
 * specification, and a class's name is found by this prefix of its symbol, which is gcc's. */
#define CLASS_NAME_SYMBOL "_OBJC_ClassName_"

bool is_placeholder_name(const char *name);

typedef struct {
    const char *function;
    GPtrArray *descriptors; /* the symbols of the types that may leave the function */
} SpecifiedTypes;

typedef enum {
    FUNCTION_IS_NOTHROW = 1,
    FUNCTION_IS_NOEXCEPT = 2,      /* which its own table enforces */
    FUNCTION_HAS_LANDING_PADS = 4, /* in the source; the compiler may have dropped them */
} FunctionFlags;

/* The meaning of the placeholders' numbers. Number n is at index n - 1. */
typedef struct {
    GPtrArray *descriptors; /* the assembler symbol of each type's descriptor */
    GArray *specs;
    bool covers_faults;
    GHashTable *declarations; /* from a function's symbol to its FunctionFlags, if it has any */
    char *unit_id;            /* only for a file that is compiled for link-time optimisation */
    GHashTable *units;        /* only at the link: from each unit ID to that file's Placeholders */
} Placeholders;

/* The hidden global symbol of descriptors[index], which code in any partition can refer to. */
char *format_descriptor_alias(const Placeholders *placeholders, unsigned index);

#endif
