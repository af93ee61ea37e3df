/* A cached throw makes no system call, calls no malloc and takes no lock. */
#include <link.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "tests/runtime/programs/allocator.h"
#include "tests/runtime/programs/common.h"

static void wrap_cause(long code)
{
    zcx_try {
        throw_failure(0);
    }
    zcx_catch_all() {
        zcx_throw_with(failure, (.code = code), "number %ld", code);
    }
}

static void rethrow_caught(long code)
{
    zcx_try {
        wrap_cause(code);
    }
    zcx_catch_all(e) {
        zcx_rethrow(e);
    }
}

static void rethrow_kept_over_another(long code)
{
    zcx_error *kept = zcx_attempt(throw_failure(code));
    zcx_defer
        zcx_release(kept);
    zcx_try {
        throw_failure(0);
    }
    zcx_catch_all() {
        zcx_rethrow(kept);
    }
}

NOINLINE static void throw_each_form(void)
{
    static Function *const forms[] = {throw_failure, wrap_cause, rethrow_caught,
                                      rethrow_kept_over_another};
    for (long i = 0; i < WARM_UP_COUNT; i++) {
        throw_through_cleanups(3);
        for (size_t form = 0; form < ARRAY_LENGTH(forms); form++)
            require(catch_code(forms[form], i) == i);
    }
}

static void test_no_system_call_or_malloc(void)
{
    throw_each_form();
    long call_count = atomic_load(&allocator.call_count);
    require(prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT) == 0); /* now nearly any syscall is fatal */
    throw_each_form();
    require(atomic_load(&allocator.call_count) == call_count);
    syscall(SYS_exit, 0);
}

static pthread_barrier_t barrier;

static void *throw_at_barrier(void *unused)
{
    throw_each_form();
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    throw_each_form();
    pthread_barrier_wait(&barrier);
    return unused;
}

static int let_other_thread_throw(struct dl_phdr_info *, size_t, void *)
{
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    return 1;
}

/* The runtime takes all its locks for a fork. This runs after that, and adds the loader's. */
static void hold_all_locks(void)
{
    dl_iterate_phdr(let_other_thread_throw, nullptr);
}

static void register_fork_handler(void)
{
    pthread_atfork(hold_all_locks, nullptr, nullptr);
}

__attribute__((section(".preinit_array"),
               used)) static void (*preinit)(void) = register_fork_handler;

static void test_no_lock(void)
{
    pthread_barrier_init(&barrier, nullptr, 2);
    pthread_t thread = start_thread(throw_at_barrier, nullptr, 0);
    pthread_barrier_wait(&barrier);
    if (fork() == 0)
        _exit(0);
    wait(nullptr);
    join_thread(thread);
    require_fast_path_since(0);
}

RUN_CASES(CASE(test_no_system_call_or_malloc), CASE(test_no_lock))
