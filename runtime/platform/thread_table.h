/* A hash table from the thread pointer to a ThreadState, which replaces TLS in a runtime that
 * dlopen has loaded. There, static TLS may be exhausted, and a thread's first access to dynamic TLS
 * calls malloc and aborts if that fails. The table is lock-free and async-signal-safe.
 *
 * If a thread exits without releasing its entry, the next thread with that pointer inherits it. */
#ifndef ZCX_THREAD_TABLE_H
#define ZCX_THREAD_TABLE_H

#include <stdatomic.h>

#include "runtime/platform/thread_state.h"

static constexpr unsigned THREAD_BUCKETS_LOG2 = 10;

/* An entry stays in its bucket's list, so readers need no lock. */
typedef struct ThreadEntry {
    alignas(64) ThreadState state;
    void *_Atomic owner; /* a thread pointer, or null if the entry is free */
    struct ThreadEntry *next;
} ThreadEntry;

[[gnu::visibility("hidden")]] extern ThreadEntry *_Atomic thread_buckets[1 << THREAD_BUCKETS_LOG2];

static inline ThreadEntry *_Atomic *thread_table_get_bucket(const void *owner)
{
    return &thread_buckets[(uintptr_t)owner * UINT64_C(0x9e3779b97f4a7c15) >>
                           (64 - THREAD_BUCKETS_LOG2)];
}

/* Returns null if the calling thread has no entry. */
static inline ThreadState *thread_table_find_state(void)
{
    void *owner = __builtin_thread_pointer();
    ThreadEntry *entry = atomic_load_explicit(thread_table_get_bucket(owner), memory_order_acquire);
    while (entry && atomic_load_explicit(&entry->owner, memory_order_relaxed) != owner)
        entry = entry->next;
    return (ThreadState *)entry;
}

/* Returns the calling thread's state, which is zeroed if it is new. Aborts if no memory is left. */
[[gnu::returns_nonnull]] ThreadState *thread_table_claim_state(void);

/* Lets another thread claim `state`, which is in the table. */
void thread_table_release_state(ThreadState *state);

/* Calls `visit` for every state that has an owner. No other thread may be using the table. */
void thread_table_visit_states(void (*visit)(ThreadState *state));

#endif
