/* The type descriptors that type entries point at. Each language's descriptor holds the type's
 * name, so the name is known even in a stripped file, and its layout identifies the language. */
#ifndef ZCX_INSPECTOR_TYPES_H
#define ZCX_INSPECTOR_TYPES_H

#include "gen/inspector/elf/symbols.h"
#include "gen/inspector/types/language.h"

/* The layout of std::type_info. Itanium C++ ABI, 2.9.5. */
typedef struct {
    uint64_t vtable;
    uint64_t name;
} TypeInfo;

typedef struct {
    uint64_t address;
    char *name;
    const Language *language;
    bool catches_all; /* Ada's "when others" */
} ExceptionType;

typedef struct {
    const Image *image;
    const SymbolIndex *symbols;
    GHashTable *by_address;
} TypeCache;

[[nodiscard]] TypeCache types_new(const Image *image, const SymbolIndex *symbols);
void types_free(TypeCache *types);

/* Returns the type whose descriptor is at `address`, or nullptr if `address` is neither in the file
 * nor an undefined symbol's. */
const ExceptionType *types_get(const TypeCache *types, uint64_t address);

/* Decodes the descriptor at `address`, bypassing the cache. The caller frees the result's `name`,
 * which is nullptr if no descriptor is there. */
[[nodiscard]] ExceptionType types_decode_descriptor(const TypeCache *types, uint64_t address);

/* A fast test that is false for most offsets in `section` at which no descriptor is. */
bool types_may_be_descriptor(const TypeCache *types, const Section *section, size_t offset);

/* Whether the zcx descriptors at `left` and `right` are of one type, by the runtime's rule. */
bool types_are_equal(const TypeCache *types, uint64_t left, uint64_t right);

/* Returns the text of the fields of the zcx descriptor at `address`, not escaped, or "". */
const char *types_get_fields(const TypeCache *types, uint64_t address);

/* Whether the C++ type at `address` has internal linkage, so that another of its name is distinct.
 */
bool types_is_internal(const TypeCache *types, uint64_t address);

/* Returns the mangled name of the dynamic type of the std::type_info at `address`, such as
 * "N10__cxxabiv120__si_class_type_infoE", or nullptr. */
const char *types_get_type_info_class(const TypeCache *types, uint64_t address);

#endif
