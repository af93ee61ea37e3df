/* Finds the calling thread's state, and destroys it when the thread exits. The state is in static
 * TLS if the runtime was loaded at start-up, and otherwise in the thread table. */
#ifndef ZCX_THREAD_H
#define ZCX_THREAD_H

#include "runtime/platform/thread_table.h"

/* The state's offset from the thread pointer, or 0 while the thread table is used. */
[[gnu::visibility("hidden")]] extern ptrdiff_t thread_state_offset;

/* For the fast paths, since it makes no call. Returns null if the thread has no state yet. */
static inline ThreadState *thread_find_state(void)
{
    ptrdiff_t offset = thread_state_offset;
    if (__builtin_expect(!offset, false))
        return thread_table_find_state();
    ThreadState *thread = (ThreadState *)((char *)__builtin_thread_pointer() + offset);
    if (!thread) /* removes the caller's test */
        __builtin_unreachable();
    return thread;
}

[[gnu::returns_nonnull, gnu::cold]] ThreadState *thread_create_state(void);

/* Creates the state if there is none. It is async-signal-safe, and preserves errno. */
static inline ThreadState *thread_get_state(void)
{
    ThreadState *thread = thread_find_state();
    return thread ? thread : thread_create_state();
}

/* Excludes only this thread's signal handlers. Returns false if the caches are already locked, or
 * if `thread` is null. */
[[nodiscard]] static inline bool thread_try_lock_caches(ThreadState *thread)
{
    if (__builtin_expect(!thread || thread->caches_locked, false))
        return false;
    thread->caches_locked = true;
    atomic_signal_fence(memory_order_seq_cst);
    return true;
}

static inline void thread_unlock_caches(ThreadState *thread)
{
    atomic_signal_fence(memory_order_seq_cst);
    thread->caches_locked = false;
}

/* The members of ThreadState that own memory, in the order of their destruction. */
typedef enum {
    THREAD_UNCAUGHT_EXCEPTION,
    THREAD_REUSABLE_BLOCK,
    THREAD_FREE_LIST,
    THREAD_TRACE_CACHE,
    THREAD_STACK_GUARD,
    THREAD_RESOURCE_COUNT,
} ThreadResource;

typedef void ThreadDestructor(ThreadState *thread);

/* Has `destructor` free `resource` when `thread` exits. Where that cannot be arranged safely, a
 * later thread inherits the resource, or it is freed when the runtime is unloaded. `destructor` may
 * also run for threads in which the member is null. This is async-signal-safe. Returns false on
 * failure; memory that is stored in the member would then leak. */
bool thread_register_destructor(ThreadState *thread, ThreadResource resource,
                                ThreadDestructor *destructor);

/* The same for a resource that no thread may inherit. It is not async-signal-safe, and keeps the
 * runtime loaded. Returns 0 or an error number. */
int thread_require_destructor(ThreadState *thread, ThreadResource resource,
                              ThreadDestructor *destructor);

#endif
