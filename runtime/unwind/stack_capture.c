#include "runtime/unwind/stack_capture.h"

#include "runtime/platform/module.h"
#include "runtime/platform/module_identity.h"
#include "runtime/unwind/cached_walk.h"
#include "runtime/unwind/call_stack.h"

/* The capture includes up to four frames of the runtime, which are then dropped. */
static constexpr size_t MAX_CAPTURED_FRAMES = 4 + BACKTRACE_MAX_FRAMES;

typedef struct {
    const Type *thrown;
    size_t frame_count;
    BacktraceFrame frames[MAX_CAPTURED_FRAMES];
} StackCapture;

static bool append_frame(void *argument, uintptr_t instruction)
{
    StackCapture *capture = argument;
    uint64_t module = module_is_permanent(instruction) ? 0 : module_get_identity(instruction);
    capture->frames[capture->frame_count++] = (BacktraceFrame){instruction + 1, module};
    return capture->frame_count < MAX_CAPTURED_FRAMES;
}

static bool capture_frames(void *argument, const Registers *start)
{
    StackCapture *capture = argument;
    capture->frame_count = MAX_CAPTURED_FRAMES;
    if (cached_walk_list_frames(start, capture->thrown, capture->frames, &capture->frame_count))
        return true;
    capture->frame_count = 0;
    return call_stack_visit_frames(start, capture->thrown, append_frame, capture);
}

Backtrace *capture_backtrace(const Type *thrown, uintptr_t first_return_address)
{
    StackCapture capture; /* no initializer, which would also clear `frames` */
    capture.thrown = thrown;
    registers_capture_and_call(&capture, capture_frames);
    size_t first = 0;
    while (first < capture.frame_count &&
           capture.frames[first].return_address != first_return_address)
        first++;
    return backtrace_create(capture.frames + first, capture.frame_count - first);
}
