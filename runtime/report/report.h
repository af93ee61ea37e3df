/* Prints exceptions, and the fatal reports for those that cannot be delivered. */
#ifndef ZCX_REPORT_H
#define ZCX_REPORT_H

#include <stdio.h>

#include "runtime/exception/exception.h"

/* Prints `prefix`, then the type, message, source location and backtrace of `exception` and of each
 * of its causes. Prints nothing if `exception` is null. */
void report_print_exception(FILE *stream, const char *prefix, const Exception *exception);

/* A type in a catch clause or a zcx_throws list that has the name of the thrown type, or of an
 * ancestor, and another declaration. */
typedef struct {
    const Type *type; /* or null if there is none */
    uintptr_t instruction;
} NearMiss;

/* `failure` is null if phase 1 did not run. `undescribed_instruction` is in the frame without
 * unwind information that ends the stack, or is 0 if the whole stack can be unwound. */
[[noreturn]] void report_uncaught_exception(const Exception *exception,
                                            const SearchFailure *failure,
                                            uintptr_t undescribed_instruction, NearMiss near_miss);

/* For when the error cannot be returned to a zcx throw: in phase 2, or for a foreign exception. */
[[noreturn]] void report_malformed_lsda(uintptr_t instruction, LsdaError error);

/* Forced unwinding has no phase 1. To pass the frame would skip cleanups. */
[[noreturn]] void report_failed_forced_unwind(SearchFailure failure);

/* `exception`, which is null if it is foreign, has left a cleanup that was running for a foreign
 * exception or for forced unwinding. */
[[noreturn]] void report_throw_from_cleanup(const Exception *exception);

/* The unwinder whose code contains `unwinder_address` cannot be used. `reason` says why. */
[[noreturn]] void report_unsupported_unwinder(uintptr_t unwinder_address, const char *reason);

#endif
