#include "runtime/platform/lock.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "runtime/platform/libunwind_lock.h"
#include "runtime/platform/sanitizer.h"

static atomic_flag is_held = ATOMIC_FLAG_INIT;
static sigset_t holder_saved_mask;

void block_asynchronous_signals(sigset_t *saved_mask)
{
    static const int synchronous_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof synchronous_signals / sizeof *synchronous_signals; i++)
        sigdelset(&blocked, synchronous_signals[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, saved_mask);
}

bool global_lock_try_acquire(void)
{
    sigset_t saved_mask;
    block_asynchronous_signals(&saved_mask);
    if (atomic_flag_test_and_set(&is_held)) {
        pthread_sigmask(SIG_SETMASK, &saved_mask, nullptr);
        return false;
    }
    sanitizer_acquire(&is_held);
    holder_saved_mask = saved_mask;
    return true;
}

void global_lock_acquire(void)
{
    while (!global_lock_try_acquire())
        sched_yield();
}

void global_lock_release(void)
{
    sigset_t saved_mask = holder_saved_mask;
    sanitizer_release(&is_held);
    atomic_flag_clear(&is_held);
    pthread_sigmask(SIG_SETMASK, &saved_mask, nullptr);
}

static void prepare_fork(void)
{
    global_lock_acquire();
    libunwind_lock_prepare_fork();
}

static void resume_parent(void)
{
    libunwind_lock_resume_parent();
    global_lock_release();
}

static void resume_child(void)
{
    libunwind_lock_resume_child();
    global_lock_release();
}

[[gnu::constructor(101)]] static void register_fork_handlers(void)
{
    pthread_atfork(prepare_fork, resume_parent, resume_child);
}
