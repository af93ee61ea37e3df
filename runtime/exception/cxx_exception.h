/* The bookkeeping that a C++ runtime expects from whoever catches one of its exceptions. It uses
 * the runtime that threw the exception, which may have been loaded at any time, beside others.
 * Each function accepts another language's exception, too. */
#ifndef ZCX_CXX_EXCEPTION_H
#define ZCX_CXX_EXCEPTION_H

#include <unwind.h>

/* Adds `delta` to this thread's std::uncaught_exceptions. Does nothing if the C++ runtime is linked
 * statically and does not export __cxa_get_globals. */
void cxx_adjust_uncaught_count(const struct _Unwind_Exception *unwind_header, int delta);

/* If an active C++ catch block has rethrown the exception, returns the ownership to that block and
 * returns true. Otherwise the caller owns the exception. */
[[nodiscard]] bool cxx_end_rethrow(struct _Unwind_Exception *unwind_header);

/* If an active C++ catch block holds the exception, keeps the end of that block from freeing it. */
void cxx_mark_rethrown(struct _Unwind_Exception *unwind_header);

#endif
