/* Writes each operator on an atomic object as the calls of __atomic built-ins that gcc's C front
 * end would make of it. */
#ifndef ZCX_ATOMIC_OPERATOR_H
#define ZCX_ATOMIC_OPERATOR_H

#include "gen/lowering/objc_compat/atomic_access.h"

/* The whole unit, with its annotations unchanged. `accesses` is from select_atomic_accesses. */
GString *emit_atomic_operators(const TranslationUnit *unit, const GArray *accesses,
                               GHashTable *replacements);

#endif
