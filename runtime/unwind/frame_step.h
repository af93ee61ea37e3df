/* One step of the slow path, from a frame's registers to its caller's. The rule comes from the
 * rule cache, from the kernel's signal frame, or else from libunwind. No step takes the dynamic
 * loader's lock, as libgcc may, so a step is safe in a signal handler and after fork. */
#ifndef ZCX_FRAME_STEP_H
#define ZCX_FRAME_STEP_H

#include "personality/lsda/scan.h"
#include "runtime/unwind/frame_state.h"

typedef struct {
    FrameState caller;             /* its program_counter is 0 after the outermost frame */
    bool lacks_unwind_info;        /* so that the walk ends here, before the outermost frame */
    bool has_other_runtime;        /* its landing pads call another copy of the runtime */
    uintptr_t foreign_personality; /* its address, or 0 */
    ScanResult scan;         /* of the unwound frame, unless its personality routine is foreign */
    uintptr_t argument_size; /* bytes to pop before its landing pad */
} FrameStep;

/* Returns false if only libgcc can continue, as for a JIT's frame. Preserves errno. Without
 * `needs_argument_size`, step->argument_size may stay 0, which saves parsing the CFI twice. */
[[nodiscard]] bool step_frame(const FrameState *state, const Type *thrown, bool needs_argument_size,
                              FrameStep *step);

/* The same without the rule cache, so that all of step->scan is filled. */
bool step_frame_uncached(const FrameState *state, const Type *thrown, FrameStep *step);

#endif
