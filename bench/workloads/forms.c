/* The forms that only zcx has. Each workload NAME is compared with a workload NAME_baseline, here
 * or in cxx_baselines.c. */
#include <assert.h>
#include <execinfo.h>

#include "bench/workloads/workload.h"

void throw_in_cxx(long code);

CALL_CYCLE(call_chain)

WORKLOAD(jump)(long expected, long iteration)
{
    zcx_try {
        for (long i = 0;; i++)
            if (return_iteration(0, i) == expected)
                zcx_jump(found, i);
    }
    zcx_when(found, long index) {
        return iteration + index - expected;
    }
}

WORKLOAD(jump_baseline)(long expected, long iteration)
{
    long index = 0;
    for (;; index++)
        if (return_iteration(0, index) == expected)
            goto found;
found:
    return iteration + index - expected;
}

WORKLOAD(retry)(long parameter, long iteration)
{
    long next = -1;
    zcx_try {
        return return_iteration(parameter, next);
    }
    zcx_catch(failure) {
        next = iteration;
        zcx_retry;
    }
}

WORKLOAD(retry_baseline)(long parameter, long iteration)
{
    for (long next = -1;; next = iteration) {
        zcx_try
            return return_iteration(parameter, next);
        zcx_catch(failure)
            continue;
    }
}

WORKLOAD(attempt)(long frame_count, long iteration)
{
    zcx_error *kept = zcx_attempt(call_chain0(frame_count, iteration));
    zcx_release(kept);
    return kept ? iteration : -1;
}

WORKLOAD(kept)(long frame_count, long iteration)
{
    static zcx_error *kept;
    if (!kept)
        kept = zcx_attempt(call_chain0(frame_count, 0));
    zcx_try
        zcx_rethrow(kept);
    zcx_catch(failure, e)
        return iteration + e->code;
}

/* Calls `callee` below `frame_count` recursive frames. */
NOT_INLINED static long call_at_depth(long frame_count, long iteration, WorkloadFunction *callee)
{
    long value =
        frame_count > 1 ? call_at_depth(frame_count - 1, iteration, callee) : callee(1, iteration);
    OPAQUE(value);
    return value;
}

#define WORKLOAD_AT_DEPTH(name, callee)                           \
    WORKLOAD(name)(long frame_count, long iteration)              \
    {                                                             \
        zcx_try                                                   \
            return call_at_depth(frame_count, iteration, callee); \
        zcx_catch(failure, e)                                     \
            return e->code;                                       \
    }

static long query_would_catch(long parameter, long iteration)
{
    return zcx_would_catch(failure) ? iteration : -parameter;
}
WORKLOAD_AT_DEPTH(would_catch, query_would_catch)
WORKLOAD_AT_DEPTH(would_catch_baseline, call_chain0)

SETUP(backtrace)(long parameter)
{
    zcx_record_backtraces(parameter > 0);
}
WORKLOAD_AT_DEPTH(backtrace, call_chain0)

static long capture_backtrace(long parameter, long iteration)
{
    void *addresses[128];
    return backtrace(addresses, 128) > parameter ? iteration : -1;
}
WORKLOAD_AT_DEPTH(backtrace_baseline, capture_backtrace)

WORKLOAD(check_errno)(long parameter, long iteration)
{
    return zcx_check_errno(return_iteration(parameter, iteration));
}

WORKLOAD(check_errno_baseline)(long parameter, long iteration)
{
    long value = return_iteration(parameter, iteration);
    if (value == -1)
        perror("succeed");
    return value;
}

WORKLOAD(contracts)(long parameter, long iteration)
{
    long value;
    zcx_require(iteration >= 0);
    zcx_ensure(value == iteration);
    value = return_iteration(parameter, iteration);
    return value;
}

WORKLOAD(contracts_baseline)(long parameter, long iteration)
{
    assert(iteration >= 0);
    long value = return_iteration(parameter, iteration);
    assert(value == iteration);
    return value;
}

#define PROPAGATING_WORKLOAD(name, specifier)                                            \
    specifier NOT_INLINED static long propagate_##name(long frame_count, long iteration) \
    {                                                                                    \
        return call_chain0(frame_count, iteration) + 1;                                  \
    }                                                                                    \
    CATCHING_WORKLOAD(name, propagate_##name, failure, CODE)
PROPAGATING_WORKLOAD(exception_spec, zcx_throws(failure))
PROPAGATING_WORKLOAD(exception_spec_baseline, )

WORKLOAD(foreign)(long parameter, long iteration)
{
    zcx_try
        throw_in_cxx(parameter);
    zcx_catch(zcx_foreign)
        return iteration;
    return -1;
}
