/* The trace cache: a per-thread hash table of unwind traces. Its key is the return
 * address into the thrower and the thrown type. A slot holds a short list, since one throw site may
 * be reached along several paths. Callers must lock the thread's caches.
 *
 * A lookup is a chain of loads that starts at the stack and ends in the new stack pointer. So each
 * trace also points to the one that followed it last time. The processor can load that one early,
 * and checks its key off the critical path. */
#ifndef ZCX_TRACE_CACHE_H
#define ZCX_TRACE_CACHE_H

#include "runtime/platform/thread.h"
#include "runtime/unwind/trace_recorder.h"

static constexpr unsigned TRACE_SLOTS_LOG2 = 8;
static constexpr unsigned MAX_TRACES_IN_SLOT = 4;

/* Traces start only below the soft limit. The rest of the pool is touched only by deep throws. */
static constexpr size_t TRACE_POOL_SOFT_LIMIT = 32 << 10;
static constexpr size_t TRACE_POOL_SIZE = 252 << 10;

typedef struct TraceCache {
    /* Offsets into `pool`. The trace at 0 matches no key, so an empty slot needs no test. */
    uint32_t slots[1 << TRACE_SLOTS_LOG2];
    uint16_t misses_to_skip[1 << TRACE_SLOTS_LOG2]; /* before the slot is next reviewed */
    size_t pool_used;
    LandingContext landing; /* for a result that is in no trace */
    alignas(UnwindTrace) char pool[TRACE_POOL_SIZE];
} TraceCache;

static inline size_t trace_cache_get_slot(uintptr_t return_address, const Type *thrown)
{
    return (uint32_t)(return_address ^ (uintptr_t)thrown) * UINT32_C(0x9e3779b1) >>
           (32 - TRACE_SLOTS_LOG2);
}

static inline UnwindTrace *trace_cache_get_trace(TraceCache *cache, size_t slot)
{
    return (UnwindTrace *)(cache->pool + cache->slots[slot]);
}

/* Returns the likeliest trace for a throw of `thrown` from `start`, or null. It becomes the last
 * one's successor. */
[[gnu::always_inline]] static inline UnwindTrace *
trace_cache_find_trace(const ThreadState *thread, const Registers *start, const Type *thrown)
{
    UnwindTrace *last = thread->last_trace;
    if (__builtin_expect(!last, false))
        return nullptr;
    if (trace_has_key(last->head.successor, start, thrown))
        return last->head.successor;
    UnwindTrace *trace = trace_cache_get_trace(thread->trace_cache,
                                               trace_cache_get_slot(start->return_address, thrown));
    while (trace && !trace_has_key(trace, start, thrown))
        trace = trace->head.next_in_slot;
    return trace ? last->head.successor = trace : nullptr;
}

/* Returns the next trace in the slot that has the key of `trace`, wrapping around, or null when
 * that is `first_tried`. */
static inline UnwindTrace *trace_cache_find_alternative(TraceCache *cache, UnwindTrace *trace,
                                                        const UnwindTrace *first_tried)
{
    const TraceHead *key = &first_tried->head;
    do
        trace = trace->head.next_in_slot
                    ? trace->head.next_in_slot
                    : trace_cache_get_trace(cache,
                                            trace_cache_get_slot(key->return_address, key->thrown));
    while (trace->head.return_address != key->return_address || trace->head.thrown != key->thrown);
    return trace == first_tried ? nullptr : trace;
}

static inline void trace_cache_count_hit(ThreadState *thread, UnwindTrace *trace)
{
    trace->head.hit_count++;
    thread->last_trace = trace;
}

/* Returns true if a trace should be recorded for `slot` now. */
bool trace_cache_review_slot(TraceCache *cache, size_t slot);

/* The same, for each miss. Most only decrement a counter. */
[[nodiscard]] static inline bool trace_cache_count_miss(TraceCache *cache, size_t slot)
{
    return __builtin_expect(cache->misses_to_skip[slot]-- == 0, false) &&
           trace_cache_review_slot(cache, slot);
}

/* Call this for each walk while thread->trace_cache is null. Only every 32nd call allocates the
 * cache, so a thread that seldom throws has none. Returns thread->trace_cache. Preserves errno. */
TraceCache *trace_cache_try_create(ThreadState *thread);

/* Sets up `recorder` to write to the pool's free space. Evicts every trace if the pool is full. */
void trace_cache_begin_recording(ThreadState *thread, TraceRecorder *recorder,
                                 uintptr_t return_address, const Type *thrown);

/* Adds the recorded trace of `trace_size` bytes to `slot`, unless the size is 0. */
void trace_cache_end_recording(TraceCache *cache, size_t slot, size_t trace_size);

#endif
