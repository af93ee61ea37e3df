/* Throws that the rule cache cannot serve. 1.so is plugin.c, linked without a build ID. */
#include <gnu/libc-version.h>
#include <link.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/wait.h>
#include <unwind.h>

#include "tests/runtime/programs/common.h"
#include "tests/runtime/programs/plugin.h"

static const Plugin *plugin;
static sem_t request, reply;

/* The runtime locates libc by this string. So it now finds no serial numbers, as with a glibc whose
 * link map has another layout, and 1.so has no identity. */
const char *gnu_get_libc_version(void)
{
    return "unknown";
}

static void throw_through_plugin(long code)
{
    plugin->call_function(throw_failure, code);
}

static void send_signal(long number)
{
    int (*volatile may_throw)(int) = raise;
    may_throw((int)number);
}

static void throw_from_handler(int number)
{
    require(zcx_would_catch(failure) && !zcx_would_catch(zcx_logic_error));
    throw_through_plugin(number);
}

static void set_up_test(void)
{
    void *handle;
    plugin = open_plugin("./1.so", &handle);
    require(sem_init(&request, false, 0) == 0 && sem_init(&reply, false, 0) == 0);
    require(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = throw_from_handler}, nullptr) ==
            0);
}

static void check_slow_throws(void)
{
    long earlier_count = atomic_load(&slow_path_count);
    for (long i = 0; i < 3; i++) {
        require(catch_code(throw_through_plugin, i) == i &&
                plugin->catch_code(throw_failure, i) == i);
        require(catch_code(send_signal, SIGUSR1) == SIGUSR1);
    }
    require(atomic_load(&slow_path_count) > earlier_count);
}

static void check_in_child(void (*check)(void))
{
    int status;
    pid_t child = fork();
    if (!child) {
        check();
        _exit(0);
    }
    require(waitpid(child, &status, 0) == child && status == 0);
}

/* ---- Another thread holds the dynamic loader's lock ---- */

static void block_forever(void)
{
    atomic_store(&on_concrete_step, nullptr);
    sem_post(&reply);
    for (;;)
        pause();
}

static int block_in_loader(struct dl_phdr_info *, size_t, void *)
{
    block_forever();
    return 0;
}

static void *hold_loader_lock(void *)
{
    dl_iterate_phdr(block_in_loader, nullptr);
    return nullptr;
}

static void test_with_loader_locked(void)
{
    set_up_test();
    start_thread(hold_loader_lock, nullptr, 0);
    sem_wait(&reply);
    check_slow_throws();
    zcx_record_backtraces(true);
    check_in_child(check_slow_throws);
    require(atomic_load(&libgcc_throw_count) == 0);
    throw_through_plugin(1); /* uncaught */
}

/* ---- A fork is in progress ---- */

static void (*during_fork)(void);

static void prepare_fork(void)
{
    if (during_fork)
        during_fork();
}

/* Before the runtime's handler is registered, so that this one runs after it. */
static void register_fork_handler(void)
{
    pthread_atfork(prepare_fork, nullptr, nullptr);
}

[[gnu::section(".preinit_array"), gnu::used]] static void (*preinit)(void) = register_fork_handler;

static void *throw_on_request(void *)
{
    sem_wait(&request);
    check_slow_throws();
    sem_post(&reply);
    return nullptr;
}

/* As fork waits for malloc's lock, while a signal handler throws on the thread that holds it. */
static void wait_for_thrower(void)
{
    require(catch_code(throw_through_plugin, 1) == 1);
    sem_post(&request);
    sem_wait(&reply);
}

static void check_without_libgcc(void)
{
    check_slow_throws();
    require(atomic_load(&libgcc_throw_count) == 0);
}

static void test_fork_waits_for_thrower(void)
{
    set_up_test();
    pthread_t thread = start_thread(throw_on_request, nullptr, 0);
    during_fork = wait_for_thrower;
    check_in_child(check_without_libgcc);
    join_thread(thread);
}

static void check_without_libunwind(void)
{
    atomic_store(&on_concrete_step, abort);
    check_slow_throws();
}

static void test_fork_during_libunwind_call(void)
{
    set_up_test();
    atomic_store(&on_concrete_step, block_forever);
    start_thread(throw_on_request, nullptr, 0);
    sem_post(&request);
    sem_wait(&reply);
    check_in_child(check_without_libunwind);
    check_without_libgcc();
    _exit(0);
}

/* ---- A frame with a foreign personality, which needs libgcc ---- */

static long personality_call_count;

[[gnu::used]] static _Unwind_Reason_Code count_personality_call(int, _Unwind_Action,
                                                                _Unwind_Exception_Class,
                                                                struct _Unwind_Exception *,
                                                                struct _Unwind_Context *)
{
    personality_call_count++;
    return _URC_CONTINUE_UNWIND;
}

NOINLINE static void send_from_foreign_frame(long number)
{
    __asm__ volatile(".cfi_personality 0x1b, count_personality_call");
    Function *volatile send = send_signal;
    send(number);
    hide_value(0);
}

static void test_foreign_personality(void)
{
    set_up_test();
    for (long i = 1; i <= 3; i++) { /* the signal must be unblocked again each time */
        require(catch_code(send_from_foreign_frame, SIGUSR1) == SIGUSR1);
        require(personality_call_count == 4 * i); /* three searches, and one phase 2 */
    }
}

RUN_CASES(CASE(test_with_loader_locked), CASE(test_fork_waits_for_thrower),
          CASE(test_fork_during_libunwind_call), CASE(test_foreign_personality))
