/* Hardware faults. All cases but test_frames_without_lsda need --zcx-faults. */
#include <signal.h>
#include <sys/wait.h>

#include "tests/runtime/programs/common.h"

static void test_invalid_function_pointer(void)
{
    static char data[16];
    require(zcx_trap_faults() == 0);
    long catch_count = 0, cleanup_count = 0;
    for (long i = 0; i < WARM_UP_COUNT; i++) {
        Function *function = (Function *)hide_value(i % 2 ? (long)data : 0);
        zcx_try {
            zcx_defer
                cleanup_count++;
            function(i);
        }
        zcx_catch(zcx_memory_fault, e) {
            catch_count += e->base.address == (void *)function;
        }
    }
    require(catch_count == WARM_UP_COUNT && cleanup_count == WARM_UP_COUNT);
}

NOINLINE static void store_through(long address)
{
    *(volatile long *)hide_value(address) = 1;
}

NOINLINE static void call_through(long address)
{
    ((Function *)hide_value(address))(0);
    hide_value(0);
}

/* The faulting frames have no LSDA, and the handler's values are in callee-saved registers. */
static void test_frames_without_lsda(void)
{
    require(zcx_trap_faults() == 0);
    long catch_count = 0;
    double sum = 0;
    for (long i = 0; i < WARM_UP_COUNT; i++) {
        Function *volatile function = i % 2 ? store_through : call_through;
        zcx_try {
            function(8);
        }
        zcx_catch(zcx_memory_fault, e) {
            catch_count += e->base.address == (void *)8;
            sum += (double)hide_value(2);
        }
    }
    require(catch_count == WARM_UP_COUNT && sum == 2 * WARM_UP_COUNT);
}

static long depth_reached, depth_of_throw = -1;

NOINLINE static void recurse_to_limit(long depth)
{
    volatile char bytes[100];
    depth_reached = depth;
    if (depth == depth_of_throw)
        throw_failure(1);
    if (hide_value(true))
        recurse_to_limit(depth + 1);
    bytes[0] = 0;
}

static void *recurse_until_thrown(void *unused)
{
    zcx_release(zcx_attempt(recurse_to_limit(0)));
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
    require(!sigismember(&blocked, SIGTERM));
    return unused;
}

/* With too little stack to compute an unwind rule, the runtime must still release its lock. */
static void test_throw_near_stack_limit(void)
{
    require(zcx_trap_faults() == 0);
    join_thread(start_thread(recurse_until_thrown, nullptr, 256 << 10));
    long max_depth = depth_reached;
    for (long margin = 0; margin < 30; margin++) {
        int status = 0;
        if (fork() == 0) {
            depth_of_throw = max_depth - margin;
            join_thread(start_thread(recurse_until_thrown, nullptr, 256 << 10));
            _exit(fork() < 0);
        }
        require(wait(&status) > 0 && status == 0);
    }
}

static void ignore_signal(int) {}

/* The fault recurs when the handler returns, and SA_RESETHAND has then removed the handler. */
static void test_one_shot_handler(void)
{
    struct sigaction action = {.sa_handler = ignore_signal, .sa_flags = (int)SA_RESETHAND};
    sigaction(SIGSEGV, &action, nullptr);
    require(zcx_trap_faults() == 0);
    alarm(30);
    *(volatile long *)hide_value(0) = 1;
}

RUN_CASES(CASE(test_invalid_function_pointer), CASE(test_frames_without_lsda),
          CASE(test_throw_near_stack_limit), CASE(test_one_shot_handler))
