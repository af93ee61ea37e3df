/* The register values of one frame on the stack. */
#ifndef ZCX_FRAME_STATE_H
#define ZCX_FRAME_STATE_H

#include <string.h>
#include <ucontext.h>

#include "runtime/arch/registers.h"

typedef struct {
    uintptr_t program_counter; /* a return address, or the instruction that a signal interrupted */
    uintptr_t stack_pointer;
    uintptr_t saved[ARCH_SAVED_COUNT];
    const ucontext_t *signal_context; /* if a signal interrupted the frame: its other registers */
} FrameState;

static inline FrameState frame_state_create(const Registers *start)
{
    FrameState state = {.program_counter = start->return_address,
                        .stack_pointer = (uintptr_t)(start + 1)};
    memcpy(state.saved, start->saved, sizeof state.saved);
    return state;
}

/* An address inside the frame's current instruction. A return address points past it. */
static inline uintptr_t frame_state_get_instruction(const FrameState *state)
{
    return state->signal_context ? state->program_counter : state->program_counter - 1;
}

#endif
