/* With ZCX_TRACE=1, logs each step of a throw to stderr. Every function preserves errno. */
#ifndef ZCX_DEBUG_LOG_H
#define ZCX_DEBUG_LOG_H

#include "runtime/exception/exception.h"
#include "runtime/platform/unwinder.h"

/* `return_address` is in the throwing frame. The runtime's frames below it are not logged. */
void debug_log_set_thrower(uintptr_t return_address);

void debug_log_throw(const Exception *exception);

/* Logs the frame of `context`, after the frames that `unwinder` has unwound since the previous
 * call. Returns false, and does nothing, if the log is disabled. */
bool debug_log_frame(const Unwinder *unwinder, struct _Unwind_Context *context,
                     _Unwind_Action actions);

/* Logs one indented line under the current frame. */
[[gnu::format(printf, 1, 2)]] void debug_log_step(const char *format, ...);

#endif
