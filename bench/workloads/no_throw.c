/* The workloads that do not throw. */
#include "bench/workloads/workload.h"

WORKLOAD(try_alone)(long parameter, long iteration OUT)
{
    long value;
    BEGIN_HANDLING
    TRY(CALL(value, return_iteration, parameter, iteration))
    CATCH(failure, value = -1)
    END_TRY
    END_HANDLING
    FINISH(value);
}

WORKLOAD(try_in_loop)(long loop_count, long iteration OUT)
{
    SETJMP_VOLATILE long sum = 0;
    long value;
    BEGIN_HANDLING
    for (SETJMP_VOLATILE long i = 0; i < loop_count; i++) {
        TRY(CALL(value, return_iteration, i, 1); sum += value)
        CATCH(failure, sum--)
        END_TRY
    }
    END_HANDLING
    FINISH(iteration + sum - loop_count);
}

WORKLOAD(try_nested)(long parameter, long iteration OUT)
{
    long value;
    BEGIN_HANDLING
    TRY(TRY(TRY(CALL(value, return_iteration, parameter, iteration)) CATCH(
        large_failure, value = -3) END_TRY) CATCH(formatted_failure, value = -2) END_TRY)
    CATCH(failure, value = -1)
    END_TRY
    END_HANDLING
    FINISH(value);
}

WORKLOAD(try_with_cleanups)(long parameter, long iteration OUT)
{
    long value, cleanup_count = 0;
    BEGIN_HANDLING
    FINALLY(
        FINALLY(CALL(value, return_iteration, parameter, iteration), count_cleanup(&cleanup_count)),
        count_cleanup(&cleanup_count))
    END_HANDLING
    FINISH(value + cleanup_count - 2);
}

/* Returns the stack address below `frame_count` frames, each of which has a try. */
EXPORTED NOT_INLINED WorkloadFunction workload_stack_depth;
WORKLOAD(stack_depth)(long frame_count, long iteration OUT)
{
    long value;
    if (!frame_count) {
        long stack_address = (long)&frame_count;
        OPAQUE(stack_address);
        RETURN(stack_address);
    }
    BEGIN_HANDLING
    TRY(CALL(value, workload_stack_depth, frame_count - 1, iteration))
    CATCH(failure, value = -1)
    END_TRY
    END_HANDLING
    OPAQUE(value);
    FINISH(value);
}
