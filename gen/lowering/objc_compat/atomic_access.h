/* Selects the accesses whose objects are atomic, and how gcc's C front end would compile each. */
#ifndef ZCX_ATOMIC_ACCESS_H
#define ZCX_ATOMIC_ACCESS_H

#include "gen/lowering/objc_compat/probe.h"
#include "gen/lowering/parse/lvalue.h"

typedef struct {
    Access access;
    TypeClass object_class;
    const char *fetch_operation; /* as in __atomic_fetch_add, or nullptr for a loop or a load */
    const char *operand_type;    /* if the operand has excess precision, or else nullptr */
    bool is_floating;            /* the object or the operand */
} AtomicAccess;

/* Returns a record of the questions on the unit's accesses. */
GArray *ask_access_types(Probe *probe, const TranslationUnit *unit);

/* The AtomicAccess of each, in text order and outermost first. */
GArray *select_atomic_accesses(const Probe *probe, const TranslationUnit *unit,
                               const GArray *records);

#endif
