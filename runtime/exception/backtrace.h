/* The call stack at a throw, which an exception holds if the program has enabled backtraces. */
#ifndef ZCX_BACKTRACE_H
#define ZCX_BACKTRACE_H

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#include "personality/lsda/type.h"

static constexpr size_t BACKTRACE_MAX_FRAMES = 128;

typedef struct {
    uintptr_t return_address;
    uint64_t module_identity; /* 0 for a permanent module */
} BacktraceFrame;

typedef struct {
    size_t frame_count;
    BacktraceFrame frames[]; /* innermost first */
} Backtrace;

/* Copies `frames`, up to BACKTRACE_MAX_FRAMES of them. Returns null if no memory is left. */
[[nodiscard]] Backtrace *backtrace_create(const BacktraceFrame *frames, size_t frame_count);

/* Accepts null. */
void backtrace_free(Backtrace *backtrace);

/* Captures the stack from the frame with `first_return_address` outwards, or returns null. */
typedef Backtrace *BacktraceRecorder(const Type *thrown, uintptr_t first_return_address);

/* Null while backtraces are disabled. It is a callback because the unwinder is a higher layer. */
[[gnu::visibility("hidden")]] extern BacktraceRecorder *_Atomic backtrace_recorder;

static inline BacktraceRecorder *backtrace_get_recorder(void)
{
    return atomic_load_explicit(&backtrace_recorder, memory_order_relaxed);
}

#endif
