/* Builds an unwind trace from the rules of the frames that a cached walk visits. */
#ifndef ZCX_TRACE_RECORDER_H
#define ZCX_TRACE_RECORDER_H

#include "runtime/unwind/trace.h"
#include "runtime/unwind/unwind_rule.h"

/* A stack address, relative to one of the trace's bases. */
typedef struct {
    int32_t offset;
    uint32_t base_index;
} StackLocation;

typedef struct {
    UnwindTrace *trace;
    size_t capacity;      /* of the buffer at `trace`, in bytes */
    size_t required_size; /* may exceed `capacity` */
    size_t step_count;
    bool is_representable; /* false once a location does not fit a TraceStep */
    size_t frame_count;

    TraceHead head;           /* copied to `trace` at the end */
    UnwindRule previous_rule; /* applied at the next frame, since the last frame is not unwound */
    StackLocation saved[ARCH_SAVED_COUNT];
    StackLocation stack_pointer;
    StackLocation return_address;
    uint64_t checked_module; /* the identity in the last STEP_MODULE */
} TraceRecorder;

/* The trace goes to `buffer`, of `capacity` bytes. `return_address` and `thrown` are its key. */
void trace_recorder_initialize(TraceRecorder *recorder, void *buffer, size_t capacity,
                               uintptr_t return_address, const Type *thrown);

/* Call this for each frame, starting with the thrower's. */
void trace_recorder_add_frame(TraceRecorder *recorder, uintptr_t return_address, UnwindRule rule);

/* Returns the trace's size in bytes, or 0 if it exceeds the capacity or is not representable. */
[[nodiscard]] size_t trace_recorder_finish(TraceRecorder *recorder);

#endif
