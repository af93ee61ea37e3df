/* Captures the backtrace of a new exception. */
#ifndef ZCX_STACK_CAPTURE_H
#define ZCX_STACK_CAPTURE_H

#include "runtime/exception/backtrace.h"

/* A BacktraceRecorder. `thrown` is interned, and is only a key for the rule cache. */
Backtrace *capture_backtrace(const Type *thrown, uintptr_t first_return_address);

#endif
