#include "runtime/unwind/trace_cache.h"

#include <string.h>

#include "runtime/platform/pages.h"
#include "runtime/platform/sanitizer.h"

static constexpr unsigned WALKS_BEFORE_ALLOCATION = 32;
static constexpr uint16_t REVIEW_INTERVAL = 64;
static constexpr uint16_t MIN_HITS_PER_REVIEW = REVIEW_INTERVAL / 4;
static constexpr uint16_t BACKOFF_INTERVAL = 1024;

static void destroy_trace_cache(ThreadState *thread)
{
    pages_free(thread->trace_cache, sizeof(TraceCache));
    thread->trace_cache = nullptr;
    thread->last_trace = nullptr;
}

static void reset_pool(ThreadState *thread)
{
    thread->trace_cache->pool_used = sizeof(UnwindTrace);
    thread->last_trace = (UnwindTrace *)thread->trace_cache->pool;
    thread->last_trace->head.successor = thread->last_trace;
}

TraceCache *trace_cache_try_create(ThreadState *thread)
{
    if (++thread->walk_count % WALKS_BEFORE_ALLOCATION == 0 && !sanitizer_checks_heap() &&
        thread_register_destructor(thread, THREAD_TRACE_CACHE, destroy_trace_cache)) {
        TraceCache *cache = pages_allocate(sizeof *cache);
        if (!cache)
            return nullptr;
        thread->trace_cache = cache;
        cache->landing.lock_flag = &thread->caches_locked;
        reset_pool(thread);
    }
    return thread->trace_cache;
}

/* A trace that misses costs a mispredicted branch. So one that seldom hits is evicted, and its slot
 * gets no other for a while. */
bool trace_cache_review_slot(TraceCache *cache, size_t slot)
{
    UnwindTrace *first = cache->slots[slot] ? trace_cache_get_trace(cache, slot) : nullptr;
    unsigned trace_count = 0;
    bool has_evicted = false;
    for (UnwindTrace **link = &first; *link;) {
        TraceHead *head = &(*link)->head;
        if (head->hit_count < MIN_HITS_PER_REVIEW) {
            head->return_address = 0; /* it may still be a successor */
            *link = head->next_in_slot;
            has_evicted = true;
        } else {
            link = &head->next_in_slot;
            trace_count++;
        }
        head->hit_count = 0;
    }
    cache->slots[slot] = first ? (uint32_t)((char *)first - cache->pool) : 0;
    cache->misses_to_skip[slot] = has_evicted ? BACKOFF_INTERVAL : REVIEW_INTERVAL;
    return !has_evicted && trace_count < MAX_TRACES_IN_SLOT;
}

void trace_cache_begin_recording(ThreadState *thread, TraceRecorder *recorder,
                                 uintptr_t return_address, const Type *thrown)
{
    TraceCache *cache = thread->trace_cache;
    if (cache->pool_used > TRACE_POOL_SOFT_LIMIT) {
        /* This also reclaims replaced traces. Those still in use will be recorded again. */
        memset(cache->slots, 0, sizeof cache->slots);
        reset_pool(thread);
    }
    trace_recorder_initialize(recorder, cache->pool + cache->pool_used,
                              TRACE_POOL_SIZE - cache->pool_used, return_address, thrown);
    recorder->head.landing.lock_flag = &thread->caches_locked;
    recorder->head.successor = (UnwindTrace *)cache->pool;
}

void trace_cache_end_recording(TraceCache *cache, size_t slot, size_t trace_size)
{
    if (!trace_size)
        return;
    UnwindTrace *trace = (UnwindTrace *)(cache->pool + cache->pool_used);
    trace->head.next_in_slot = cache->slots[slot] ? trace_cache_get_trace(cache, slot) : nullptr;
    cache->slots[slot] = (uint32_t)cache->pool_used;
    cache->pool_used += trace_size;
}
