#include "runtime/platform/libunwind_lock.h"

#include <sched.h>
#include <time.h>

#include "runtime/platform/thread.h"

enum : uint32_t { FORK_PENDING = 1, ONE_HOLDER = 2 };

static constexpr int64_t TIMEOUT_NANOSECONDS = 100'000'000;

static _Atomic uint32_t lock_word; /* ONE_HOLDER for each holder, plus FORK_PENDING */
static bool is_poisoned;           /* written only in a child that has one thread */

static int64_t read_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1'000'000'000) + now.tv_nsec;
}

/* Returns false on timeout. It yields, since the functions that sleep are cancellation points. */
static bool wait_until_clear(uint32_t mask)
{
    int64_t deadline = read_clock() + TIMEOUT_NANOSECONDS;
    while (atomic_load(&lock_word) & mask) {
        if (read_clock() > deadline)
            return false;
        sched_yield();
    }
    return true;
}

bool libunwind_lock_acquire(void)
{
    ThreadState *thread = thread_get_state();
    if (is_poisoned || thread->holds_libunwind_lock)
        return false;
    thread->holds_libunwind_lock = true;
    for (;;) {
        uint32_t word = atomic_load(&lock_word);
        if (!(word & FORK_PENDING) || thread->is_forking) {
            if (atomic_compare_exchange_weak(&lock_word, &word, word + ONE_HOLDER))
                return true;
        } else if (!wait_until_clear(FORK_PENDING)) {
            /* The fork may be waiting for this thread. If not, the child will see the holder. */
            atomic_fetch_and(&lock_word, ~FORK_PENDING);
        }
    }
}

void libunwind_lock_release(void)
{
    atomic_fetch_sub(&lock_word, ONE_HOLDER);
    thread_get_state()->holds_libunwind_lock = false;
}

void libunwind_lock_prepare_fork(void)
{
    thread_get_state()->is_forking = true; /* the program's own fork handlers may throw */
    atomic_fetch_or(&lock_word, FORK_PENDING);
    wait_until_clear(~FORK_PENDING);
}

void libunwind_lock_resume_parent(void)
{
    atomic_fetch_and(&lock_word, ~FORK_PENDING);
    thread_get_state()->is_forking = false;
}

void libunwind_lock_resume_child(void)
{
    if (atomic_exchange(&lock_word, 0) >= ONE_HOLDER)
        is_poisoned = true;
    thread_get_state()->is_forking = false;
}
