/* The ancestors of a zcx type or a C++ class, for --explain. */
#ifndef ZCX_INSPECTOR_TYPE_HIERARCHY_H
#define ZCX_INSPECTOR_TYPE_HIERARCHY_H

#include "gen/inspector/types/types.h"

typedef struct {
    char *name;
    uint64_t address;           /* of its descriptor; 0 if the file has none */
    unsigned subobject_count;   /* in the descendant: 1, or 2 for any ambiguous base */
    bool is_public;             /* some path from the descendant has only public bases */
    bool has_repeated_base;     /* as the compiler recorded it in the descriptor */
    bool is_found_by_libstdcxx; /* usually `is_public` and a `subobject_count` of 1 */
} Ancestor;

typedef struct {
    GArray *types;    /* of Ancestor: the type itself, and then its ancestors, nearest first */
    bool is_complete; /* false if some ancestors are described only in another file */
} Ancestry;

/* `address` is that of the descriptor of the type `name`, or 0 if the file has none. */
[[nodiscard]] Ancestry ancestry_read(const TypeCache *types, const char *name, uint64_t address);
void ancestry_clear(Ancestry *ancestry);

/* Returns the entry for the type `name` whose descriptor is at `address`, which may be 0, or
 * nullptr. */
const Ancestor *ancestry_find(const Ancestry *ancestry, const TypeCache *types, const char *name,
                              uint64_t address);

/* Returns the standard type whose abbreviated name is `abbreviation`, or nullptr. */
const char *find_standard_type(const char *abbreviation);

#endif
