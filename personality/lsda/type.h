/* Type descriptors, and the matching of a thrown type against a catch clause's. */
#ifndef ZCX_TYPE_H
#define ZCX_TYPE_H

#include "zcx/abi.h"

typedef struct __zcx_type Type;

typedef enum {
    TYPE_UNRELATED,
    TYPE_MATCHES,
    TYPE_NEAR_MISS, /* also unrelated: the names are equal, but the declarations differ */
} TypeMatch;

static inline const char *type_get_name(const Type *type)
{
    return (const char *)(type + 1);
}

/* Returns the source text of the fields that `type` declares. */
const char *type_get_fields(const Type *type);

/* Whether `left` and `right` have the same name, size, alignment and fields, and so do all their
 * ancestors. */
bool type_is_equal(const Type *left, const Type *right);

/* Returns TYPE_MATCHES if `target` is `thrown` or one of its ancestors. */
TypeMatch type_match_ancestor(const Type *thrown, const Type *target);

#endif
