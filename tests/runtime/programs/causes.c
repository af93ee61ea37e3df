/* The bound on a chain of causes. */
#include "tests/runtime/programs/common.h"

static long live_count;

static void count_release(void *)
{
    live_count--;
}

zcx_owning_exception(counted, failure, count_release, );

static void throw_counted(long code)
{
    live_count++;
    zcx_throw(counted, .base.code = code);
}

static void rethrow_from_clause(const zcx_error *kept, long code)
{
    zcx_try
        throw_counted(code);
    zcx_catch_all()
        zcx_rethrow(kept);
}

static void rethrow_from_cleanup(const zcx_error *kept, long code)
{
    zcx_errdefer
        zcx_rethrow(kept);
    throw_counted(code);
}

static void test_kept_exception(void)
{
    zcx_error *kept = zcx_attempt(throw_counted(0));
    for (long code = 1; code < WARM_UP_COUNT; code++) {
        zcx_release(
            zcx_attempt((code % 2 ? rethrow_from_clause : rethrow_from_cleanup)(kept, code)));
        require(live_count == 1 + (code < MAX_CAUSE_COUNT ? code : MAX_CAUSE_COUNT));
    }
    long length = 0;
    for (const zcx_error *cause = kept; cause; cause = zcx_cause(cause))
        require(zcx_as(cause, failure)->code == length++);
    zcx_release(kept);
    require(length == 1 + MAX_CAUSE_COUNT && live_count == 0);
}

/* Each frame's exception is replaced by the one from the frame below. */
static void throw_from_nested_cleanups(long depth)
{
    zcx_errdefer {
        if (depth > 0)
            throw_from_nested_cleanups(depth - 1);
    }
    throw_counted(depth);
}

static void test_unshared_exception(void)
{
    zcx_try {
        throw_from_nested_cleanups(2 * (long)MAX_CAUSE_COUNT);
    }
    zcx_catch(counted, e) {
        require(e->base.code == 0 && live_count == 1 + MAX_CAUSE_COUNT);
    }
    require(live_count == 0);
}

RUN_CASES(CASE(test_kept_exception), CASE(test_unshared_exception))
