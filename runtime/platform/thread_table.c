#include "runtime/platform/thread_table.h"

#include <signal.h>

#include "runtime/platform/fatal.h"
#include "runtime/platform/pages.h"

/* The static entries serve the first threads even if no memory is left. */
static constexpr size_t STATIC_ENTRY_COUNT = 256;
static constexpr size_t SHARED_ENTRY_COUNT = 1 << 16;

ThreadEntry *_Atomic thread_buckets[1 << THREAD_BUCKETS_LOG2];

static ThreadEntry *allocate_entry(void)
{
    static ThreadEntry static_entries[STATIC_ENTRY_COUNT];
    static atomic_size_t entry_count;
    size_t index = atomic_fetch_add(&entry_count, 1);
    if (index < STATIC_ENTRY_COUNT)
        return &static_entries[index];
    static SharedPages pages;
    ThreadEntry *entries = index < SHARED_ENTRY_COUNT
                               ? shared_pages_get(&pages, SHARED_ENTRY_COUNT * sizeof *entries)
                               : nullptr;
    ThreadEntry *entry = entries ? &entries[index] : pages_allocate(sizeof *entry);
    if (!entry)
        fatal_abort_with_message("no memory is left for the state of thread %zu", index + 1);
    return entry;
}

static ThreadEntry *claim_entry(void *owner)
{
    ThreadEntry *_Atomic *bucket = thread_table_get_bucket(owner);
    for (ThreadEntry *entry = atomic_load(bucket); entry; entry = entry->next) {
        void *expected = nullptr;
        if (atomic_compare_exchange_strong(&entry->owner, &expected, owner))
            return entry;
    }
    ThreadEntry *entry = allocate_entry();
    atomic_store(&entry->owner, owner);
    entry->next = atomic_load(bucket);
    while (!atomic_compare_exchange_weak(bucket, &entry->next, entry)) {
    }
    return entry;
}

ThreadState *thread_table_claim_state(void)
{
    sigset_t all_signals, saved_mask;
    sigfillset(&all_signals);
    /* Otherwise a signal handler could claim a second entry for this thread. */
    pthread_sigmask(SIG_BLOCK, &all_signals, &saved_mask);
    ThreadState *state = thread_table_find_state();
    if (!state) {
        state = &claim_entry(__builtin_thread_pointer())->state;
        *state = (ThreadState){};
    }
    pthread_sigmask(SIG_SETMASK, &saved_mask, nullptr);
    return state;
}

void thread_table_release_state(ThreadState *state)
{
    atomic_store(&((ThreadEntry *)state)->owner, nullptr);
}

void thread_table_visit_states(void (*visit)(ThreadState *state))
{
    for (size_t i = 0; i < 1 << THREAD_BUCKETS_LOG2; i++)
        for (ThreadEntry *entry = atomic_load(&thread_buckets[i]); entry; entry = entry->next)
            if (atomic_load(&entry->owner))
                visit(&entry->state);
}
