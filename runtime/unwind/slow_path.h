/* The slow path: a stack walk through frames that have no cacheable unwind rule. */
#ifndef ZCX_SLOW_PATH_H
#define ZCX_SLOW_PATH_H

#include "runtime/unwind/frame_step.h"
#include "runtime/unwind/walk_goal.h"

typedef enum {
    SLOW_WALK_FOUND,
    SLOW_WALK_UNCAUGHT,
    SLOW_WALK_NEEDS_LIBGCC,
} SlowWalkStatus;

typedef struct {
    /* For SLOW_WALK_FOUND. The offsets in `landing` point into `registers`: do not copy this. */
    LandingContext landing;
    uintptr_t registers[ARCH_SAVED_COUNT];
    const ucontext_t *outermost_signal; /* of the signal frames that were walked, or null */
    bool has_other_runtime; /* a frame that was walked calls another copy of the runtime */

    SearchFailure failure; /* for SLOW_WALK_UNCAUGHT */

    /* For SLOW_WALK_NEEDS_LIBGCC: what stopped the walk. Both may be 0. */
    uintptr_t foreign_personality;
    uintptr_t unlisted_instruction; /* in no module, as a JIT's code is */
} SlowWalk;

/* Walks from `start` to `goal`, and fills *walk. It only reads the stack. `thrown` is interned. */
[[nodiscard]] SlowWalkStatus slow_path_find_landing(const Registers *start, const Type *thrown,
                                                    WalkGoal goal, SlowWalk *walk);

#endif
