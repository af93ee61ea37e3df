/* Thread exits and C++ exceptions through zcx frames, and zcx exceptions through C++ frames. Each
 * must work whichever unwinder this module, the runtime and the C++ runtime are bound to. */
#include "tests/runtime/programs/interop.h"
#include "tests/runtime/programs/common.h"

enum { CODE = 7, RECURSION_DEPTH = 3 };

static thread_local const CxxPlugin *cxx;
static thread_local long cleanup_count;

/* ---- pthread_exit and cancellation ---- */

typedef struct {
    bool is_cancelled;
    long cleanup_count;
} ThreadExit;

static void count_cleanup(void *thread_exit)
{
    ((ThreadExit *)thread_exit)->cleanup_count++;
}

NOINLINE static void recurse_and_exit(ThreadExit *thread_exit, long depth)
{
    zcx_defer {
        throw_through_cleanups(2);
        count_cleanup(thread_exit);
    }
    pthread_cleanup_push(count_cleanup, thread_exit);
    if (depth > 1)
        recurse_and_exit(thread_exit, depth - 1);
    else if (thread_exit->is_cancelled && pthread_cancel(pthread_self()) == 0)
        pause();
    else
        pthread_exit(thread_exit);
    pthread_cleanup_pop(false);
}

static void *run_exiting_thread(void *thread_exit)
{
    recurse_and_exit(thread_exit, RECURSION_DEPTH);
    return nullptr;
}

static void check_thread_exit(void)
{
    for (int is_cancelled = 0; is_cancelled <= 1; is_cancelled++) {
        ThreadExit thread_exit = {.is_cancelled = is_cancelled};
        void *result = join_thread(start_thread(run_exiting_thread, &thread_exit, 0));
        require(result == (is_cancelled ? PTHREAD_CANCELED : &thread_exit));
        require(thread_exit.cleanup_count == 2L * RECURSION_DEPTH);
    }
}

/* ---- C++ ---- */

static void throw_cxx_through_cleanups(long code)
{
    zcx_errdefer
        cleanup_count++;
    zcx_defer
        throw_through_cleanups(1);
    cxx->call_with_destructor(cxx->throw_code, code);
}

static void throw_failure_through_cleanup(long code)
{
    zcx_errdefer
        cleanup_count++;
    require(zcx_would_catch(failure));
    throw_failure(code);
}

static void throw_failure_through_cxx(long code)
{
    zcx_errdefer
        cleanup_count++;
    cxx->call_with_destructor(throw_failure_through_cleanup, code);
}

static void drop_foreign(long code)
{
    zcx_try {
        throw_cxx_through_cleanups(code);
    }
    zcx_catch(zcx_foreign) {
        require(cxx->get_uncaught_count() == 0);
    }
}

static void rethrow_foreign(long code)
{
    zcx_try {
        throw_cxx_through_cleanups(code);
    }
    zcx_catch(zcx_foreign) {
        zcx_rethrow();
    }
}

/* ---- Called in a C++ catch block, whose exception they catch again ---- */

static thread_local zcx_error *kept_exception;

static void drop_current(long code)
{
    zcx_try {
        cxx->rethrow_current(code);
    }
    zcx_catch(zcx_foreign) {
    }
    require(cxx->get_live_object_count() == 1);
}

static void keep_current(long code)
{
    zcx_try {
        cxx->rethrow_current(code);
    }
    zcx_catch(zcx_foreign, e) {
        kept_exception = zcx_keep(e);
    }
}

static void rethrow_kept(long)
{
    zcx_defer
        zcx_release(kept_exception);
    zcx_rethrow(kept_exception);
}

static void rethrow_current_with_zcx(long code)
{
    zcx_try {
        cxx->rethrow_current(code);
    }
    zcx_catch(zcx_foreign) {
        zcx_rethrow();
    }
}

static void rethrow_current_with_cxx(long code)
{
    zcx_try {
        cxx->rethrow_current(code);
    }
    zcx_catch(zcx_foreign) {
        cxx->rethrow_current(code);
    }
}

static thread_local Function *catch_block_function;

static void enter_catch_block(long code)
{
    cxx->call_in_catch_block(catch_block_function, code);
}

static void check_catch_code(Function *function, long expected_code, long expected_cleanup_count)
{
    cleanup_count = 0;
    require(cxx->catch_code(function, CODE) == expected_code);
    require(cleanup_count == expected_cleanup_count && cxx->get_uncaught_count() == 0);
    require(cxx->get_live_object_count() ==
            (function == enter_catch_block && catch_block_function == keep_current));
}

static void check_in_catch_block(Function *function, long expected_code,
                                 long expected_cleanup_count)
{
    catch_block_function = function;
    check_catch_code(enter_catch_block, expected_code, expected_cleanup_count);
}

static void check_cxx(const CxxPlugin *plugin)
{
    cxx = plugin;
    /* First, since under lazy binding the C++ runtime has not yet called its unwinder. */
    cleanup_count = 0;
    require(catch_code(throw_failure_through_cxx, CODE) == CODE && cleanup_count == 2);
    check_catch_code(throw_failure_through_cxx, -2, 2);
    check_catch_code(throw_cxx_through_cleanups, CODE, 1);
    check_catch_code(drop_foreign, -1, 1);
    check_catch_code(rethrow_foreign, CODE, 1);

    check_in_catch_block(drop_foreign, -1, 1);
    check_in_catch_block(rethrow_foreign, CODE, 1);
    check_in_catch_block(drop_current, -1, 0);
    check_in_catch_block(rethrow_current_with_zcx, CODE, 0);
    check_in_catch_block(rethrow_current_with_cxx, CODE, 0);
    check_in_catch_block(keep_current, -1, 0);
    check_catch_code(rethrow_kept, CODE, 0);
}

__attribute__((visibility("default"))) const Interop interop = {check_thread_exit, check_cxx};
