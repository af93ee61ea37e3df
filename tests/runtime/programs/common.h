/* The exception type and the throwing functions that the programs here share. */
#ifndef ZCX_TEST_COMMON_H
#define ZCX_TEST_COMMON_H

#include <zcx.h>

#include "tests/runtime/programs/cases.h"
#include "tests/runtime/programs/slow_path_counter.h"

/* An exception that already has this many causes gets no more. */
enum { MAX_CAUSE_COUNT = 32 };

zcx_exception(failure, zcx_runtime_error, long code;);

NOINLINE static void throw_failure(long code)
{
    if (hide_value(true))
        zcx_throw(failure, .code = code);
}

/* Returns the code of the failure that function(argument) throws, or -1. */
NOINLINE static long catch_code(Function *function, long argument)
{
    zcx_try {
        function(argument);
    }
    zcx_catch(failure, e) {
        return e->code;
    }
    return -1;
}

NOINLINE static void recurse_with_cleanups(long depth, long code, long *cleanup_count)
{
    zcx_defer
        *cleanup_count += 1;
    if (depth > 1)
        recurse_with_cleanups(depth - 1, code, cleanup_count);
    else
        throw_failure(code);
}

/* Throws through `depth` frames, each with a cleanup. */
NOINLINE static void throw_through_cleanups(long depth)
{
    long cleanup_count = 0, code = hide_value(3 * depth);
    zcx_try {
        recurse_with_cleanups(depth, code, &cleanup_count);
    }
    zcx_catch(failure, e) {
        code -= e->code;
    }
    require(code == 0 && cleanup_count == depth);
}

/* Needs slow_path_counter.c. */
static inline void require_fast_path_since(long earlier_count)
{
    require(getenv("ZCX_CACHE") || atomic_load(&slow_path_count) == earlier_count);
}

#endif
