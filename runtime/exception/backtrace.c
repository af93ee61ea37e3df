#include "runtime/exception/backtrace.h"

#include <string.h>

#include "runtime/exception/allocator.h"

BacktraceRecorder *_Atomic backtrace_recorder;

static size_t get_block_size(size_t frame_count)
{
    return sizeof(Backtrace) + frame_count * sizeof(BacktraceFrame);
}

Backtrace *backtrace_create(const BacktraceFrame *frames, size_t frame_count)
{
    if (frame_count > BACKTRACE_MAX_FRAMES)
        frame_count = BACKTRACE_MAX_FRAMES;
    Backtrace *backtrace = allocator_allocate_block(get_block_size(frame_count));
    if (backtrace) {
        backtrace->frame_count = frame_count;
        memcpy(backtrace->frames, frames, frame_count * sizeof *frames);
    }
    return backtrace;
}

void backtrace_free(Backtrace *backtrace)
{
    if (backtrace)
        allocator_free_block(backtrace, get_block_size(backtrace->frame_count));
}
