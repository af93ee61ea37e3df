/* Iterates over the stack's frames, of any language, for backtraces and reports. */
#ifndef ZCX_CALL_STACK_H
#define ZCX_CALL_STACK_H

#include "personality/lsda/type.h"
#include "runtime/arch/registers.h"

/* `instruction` is an address inside the frame's current instruction. Returns false to stop. */
typedef bool FrameVisitor(void *argument, uintptr_t instruction);

/* Visits each frame from `start` outwards. Returns true if it reached the outermost frame.
 * `thrown` is interned, and is only a key for the rule cache. */
bool call_stack_visit_frames(const Registers *start, const Type *thrown, FrameVisitor *visit,
                             void *argument);

#endif
