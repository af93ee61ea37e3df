/* The type that --throw names, and the catch clauses that match it. */
#ifndef ZCX_INSPECTOR_THROWN_TYPE_H
#define ZCX_INSPECTOR_THROWN_TYPE_H

#include "gen/inspector/types/type_hierarchy.h"
#include "gen/inspector/types/type_name.h"

typedef struct {
    const TypeCache *types;
    TypeName name;
    uint64_t address;         /* of the descriptor of name.leaf, or 0 */
    const Language *language; /* &language_unknown if neither the file nor the name shows it */
    Ancestry ancestry;        /* of name.leaf */
} ThrownType;

typedef struct {
    bool matches;
    const char *reason; /* a clause that starts with "as" or "by", or nullptr if it is evident */
} TypeMatch;

/* Returns a ThrownType for each distinct type that `spelling` may name, and at least one. */
[[nodiscard]] GArray *thrown_types_find(const TypeCache *types, const char *spelling);

/* Whether the personality routine of `frame_language` treats `thrown` as another language's. A type
 * of unknown language is assumed to be the frame's. */
bool thrown_type_is_foreign(const ThrownType *thrown, const Language *frame_language);

/* Matches `thrown` against the type entry `clause`, which may be null, by the rules of
 * `frame_language`. */
TypeMatch thrown_type_match(const ThrownType *thrown, const Language *frame_language,
                            const ExceptionType *clause);

#endif
