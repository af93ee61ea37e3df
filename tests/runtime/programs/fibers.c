/* Fibers yield at each point of a throw, and resume in turn, on this thread or on a new one. */
#include <ucontext.h>

#include "tests/runtime/programs/common.h"

enum { FIBER_COUNT = 3, STACK_SIZE = 128 << 10, YIELDS_PER_ROUND = 5 };

typedef struct {
    ucontext_t context;
    ucontext_t scheduler;
    long round_count;
    char stack[STACK_SIZE];
} Fiber;

static Fiber fibers[FIBER_COUNT];

static void yield_fiber(Fiber *fiber)
{
    swapcontext(&fiber->context, &fiber->scheduler);
}

NOINLINE static void yield_and_throw(Fiber *fiber, long code)
{
    zcx_defer
        yield_fiber(fiber);
    yield_fiber(fiber);
    throw_failure(code);
}

static void run_fiber(int index)
{
    for (Fiber *fiber = &fibers[index];;) {
        long code = fiber->round_count * FIBER_COUNT + index;
        zcx_try {
            zcx_try {
                yield_and_throw(fiber, code);
            }
            zcx_catch(failure, e) {
                yield_fiber(fiber);
                require(e->code == code);
                if (code % 2)
                    zcx_rethrow();
                throw_failure(-code);
            }
            zcx_finally {
                yield_fiber(fiber);
            }
        }
        zcx_catch(failure, e) {
            const failure *first = code % 2 ? e : zcx_as(zcx_cause(e), failure);
            fiber->round_count++;
            yield_fiber(fiber);
            require(e->code == (code % 2 ? code : -code) && first->code == code);
            require(!zcx_cause(first));
        }
    }
}

static void *run_each_once(void *unused)
{
    for (int i = 0; i < FIBER_COUNT; i++) {
        swapcontext(&fibers[i].scheduler, &fibers[i].context);
        throw_through_cleanups(2);
    }
    return unused;
}

static void create_fiber(Fiber *fiber)
{
    getcontext(&fiber->context);
    fiber->context.uc_stack = (stack_t){.ss_sp = fiber->stack, .ss_size = STACK_SIZE};
    makecontext(&fiber->context, (void (*)(void))run_fiber, 1, (int)(fiber - fibers));
}

static void run_scheduler(bool migrates)
{
    for (int i = 0; i < FIBER_COUNT; i++)
        create_fiber(&fibers[i]);
    for (int i = 0; i < WARM_UP_COUNT * YIELDS_PER_ROUND; i++)
        if (migrates && i % 3 == 0)
            run_threads(run_each_once, 1);
        else
            run_each_once(nullptr);
    for (int i = 0; i < FIBER_COUNT; i++)
        require(fibers[i].round_count == WARM_UP_COUNT);
}

static void test_single_thread(void)
{
    run_scheduler(false);
    require_fast_path_since(0);
}

static void test_thread_migration(void)
{
    run_scheduler(true);
}

RUN_CASES(CASE(test_single_thread), CASE(test_thread_migration))
