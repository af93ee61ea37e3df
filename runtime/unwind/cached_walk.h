/* The cached walk: unwinds frame by frame with the rule cache. It only reads the stack. */
#ifndef ZCX_CACHED_WALK_H
#define ZCX_CACHED_WALK_H

#include <stddef.h>

#include "runtime/arch/registers.h"
#include "runtime/exception/backtrace.h"
#include "runtime/platform/thread_state.h"
#include "runtime/unwind/walk_goal.h"

/* Walks from `start` to `goal`, and fills *landing for the first landing pad. Returns false if a
 * frame needs the slow path, which includes the end of the stack. `thrown` is interned. */
[[nodiscard]] bool cached_walk_find_landing(const Registers *start, const Type *thrown,
                                            WalkGoal goal, LandingContext *landing);

/* The same, and records a trace in `slot` of the trace cache of `thread`, which must be locked. */
[[nodiscard]] bool cached_walk_record_trace(const Registers *start, const Type *thrown,
                                            WalkGoal goal, LandingContext *landing,
                                            ThreadState *thread, size_t slot);

/* Fills at most *frame_count `frames`, innermost first, and sets *frame_count to their number.
 * Returns false if no rule can unwind one of them. */
[[nodiscard]] bool cached_walk_list_frames(const Registers *start, const Type *thrown,
                                           BacktraceFrame *frames, size_t *frame_count);

#endif
