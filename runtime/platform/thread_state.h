/* Per-thread state. It lists no handler and no active exception, so longjmp and fibers cannot leave
 * it stale. Higher layers own the memory that it points to, and register a destructor for it. */
#ifndef ZCX_THREAD_STATE_H
#define ZCX_THREAD_STATE_H

#include <stddef.h>
#include <stdint.h>
#include <unwind.h>

/* See stack_guard.h. */
typedef struct {
    char *region; /* the lowest part of the stack, or null */
    size_t region_size;
    void *handler_stack; /* null if the program has its own alternate stack */
    bool is_unprotected;
} StackGuard;

/* For ZCX_TRACE. This only decides which frames are printed, so a stale value is harmless. */
typedef struct {
    uintptr_t thrower_return_address;
    uintptr_t stack_pointer; /* of the last frame that was logged */
    _Unwind_Action phase;    /* for that frame */
} DebugLogState;

typedef struct {
    struct ReusableBlock *reusable_block;
    struct FreeBlock *free_list;
    struct TraceCache *trace_cache;
    struct UnwindTrace *last_trace;       /* in trace_cache, and null with it */
    struct Exception *uncaught_exception; /* the last that the uncaught handler received */
    uint8_t free_list_capacity;           /* how many more blocks free_list may take */
    uint8_t reuse_miss_count;             /* exceptions that could not have reusable_block */
    uint8_t walk_count;                   /* cached walks while trace_cache was null */
    bool caches_locked; /* the first four members are in use; a signal handler must bypass them */
    bool is_registered; /* for destruction at thread exit */
    bool holds_libunwind_lock;
    bool is_forking;
    StackGuard stack_guard;
    DebugLogState debug_log;
} ThreadState;

#endif
