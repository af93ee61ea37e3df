/* Uncaught exceptions: calls the program's handler or prints the report, then aborts. */
#ifndef ZCX_UNCAUGHT_H
#define ZCX_UNCAUGHT_H

#include "runtime/exception/exception.h"

/* Takes over the caller's reference to `exception`. `failure` is null if phase 1 did not run. */
[[noreturn]] void handle_uncaught_exception(Exception *exception, const SearchFailure *failure);

#endif
