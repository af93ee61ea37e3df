/* Cause chains. A chain only grows at its end, so readers need no lock. */
#ifndef ZCX_CAUSE_H
#define ZCX_CAUSE_H

#include "runtime/exception/exception.h"

/* Bounds the chain of a kept exception that is rethrown from one clause after another. */
static constexpr size_t MAX_CAUSE_COUNT = 32;

/* Returns the next exception in the chain, or null. */
Exception *exception_get_cause(const Exception *exception);

/* Appends `cause` to the chain of `exception`, which takes over the caller's reference to `cause`.
 * If that would create a cycle, or if `exception` already has MAX_CAUSE_COUNT causes, releases the
 * reference instead. */
void exception_append_cause(Exception *exception, Exception *cause);

#endif
