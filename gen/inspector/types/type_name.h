/* The names of C++ types. A type has many spellings, so both the user's and the demangler's are
 * parsed and written again in one form, which is close to the demangler's. */
#ifndef ZCX_INSPECTOR_TYPE_NAME_H
#define ZCX_INSPECTOR_TYPE_NAME_H

#include <glib.h>

typedef enum : unsigned { QUALIFIER_CONST = 1, QUALIFIER_VOLATILE = 2 } Qualifiers;

typedef struct {
    char *member_of;     /* the class of a pointer to member; nullptr for a plain pointer */
    unsigned qualifiers; /* of what it points at */
} PointerLevel;

/* A type as a throw or a catch clause sees it: without a reference or top-level qualifiers. */
typedef struct {
    char *spelling;
    GArray *pointers; /* of PointerLevel, outermost first */
    char *leaf;       /* what the innermost pointer points at, without qualifiers or noexcept */
    bool is_function; /* these three describe `leaf` */
    bool is_noexcept;
    bool is_named; /* a class or an enumeration */
} TypeName;

/* Accepts any text. What is not a type becomes a leaf that equals only the same tokens. */
[[nodiscard]] TypeName type_name_parse(const char *text);
void type_name_clear(TypeName *name);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TypeName, type_name_clear)

/* Returns the normalised `spelling` without what source code omits: inline and anonymous
 * namespaces, ABI tags, the suffixes of integers, and the default arguments of standard templates.
 */
[[nodiscard]] char *type_name_abbreviate(const char *spelling);

#endif
