/* An exception can outlive the library that threw it, so it refers to an interned type descriptor:
 * the original if that is in a permanent module, and otherwise a copy that is never freed. */
#ifndef ZCX_INTERNED_TYPE_H
#define ZCX_INTERNED_TYPE_H

#include <stdint.h>

#include "personality/lsda/type.h"

/* Returns the interned descriptor for `type`, and caches it in type->interned. Its serial number is
 * unique for the life of the process. Aborts if no memory is left. */
Type *type_intern(Type *type);

typedef enum : uint64_t {
    TRAIT_TRIVIAL = 1 << 0,     /* permanent, fits a ReusableBlock, and has no release function */
    TRAIT_HAS_RELEASE = 1 << 1, /* the type or an ancestor has a release function */
    TRAIT_FOREIGN = 1 << 2,     /* zcx_foreign */
} TypeTrait;

/* type_intern sets the traits, so a declared type has none before its first throw. */
static inline bool type_has_trait(const Type *type, TypeTrait trait)
{
    return __atomic_load_n(&type->traits, __ATOMIC_ACQUIRE) & trait;
}

#endif
