/* What entry.S calls. `start` holds the registers of the entry point's caller. */
#ifndef ZCX_THROW_H
#define ZCX_THROW_H

#include <unwind.h>

#include "runtime/arch/registers.h"

/* What the entry point does next, unless the landing pad has been entered directly. To return to it
 * keeps the runtime's calls out of the processor's return predictor. */
typedef struct {
    void
        *target; /* the landing pad's argument, or without `landing` an unwinder's _Unwind_Resume */
    const LandingContext *landing; /* in the thread's caches, which are still locked */
} Continuation;

/* For __zcx_throw_small if `target` is odd. Otherwise for __zcx_throw, which has only that
 * argument. The result always has a landing pad. */
Continuation dispatch_throw(uintptr_t target, const char *file, int line, const char *function,
                            uint64_t low_word, uint64_t high_word, const Registers *start);

/* For __zcx_resume, at the end of a cleanup. */
Continuation resume_unwinding(struct _Unwind_Exception *unwind_header, const Registers *start);

#endif
