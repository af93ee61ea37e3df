/* Evaluates a frame's call frame information (CFI) with libunwind, in a custom address space.
 *
 * libunwind applies unwind rules but does not expose them. Symbolic evaluation recovers them: each
 * register holds a tagged value, and a load from the stack returns its own address, tagged as
 * loaded. Each result is then a register plus an offset, or a load from such an address.
 * Concrete evaluation uses a FrameState's real registers and stack instead.
 *
 * Neither uses libunwind's cache, which dlclose would make stale, or its pipe for validating
 * addresses. The libunwind lock must be held for an evaluation. */
#ifndef ZCX_CFI_EVALUATOR_H
#define ZCX_CFI_EVALUATOR_H

#include <libunwind.h>
#include <stdint.h>

#include "runtime/unwind/frame_state.h"

static constexpr uint64_t CFI_TAG_SYMBOLIC = UINT64_C(1) << 63;
static constexpr uint64_t CFI_TAG_LOADED = UINT64_C(1) << 62;
static constexpr size_t CFI_MAX_MASKED_BYTES = 64;

typedef struct {
    /* The caller sets these two, and zeroes the other members. */
    uintptr_t instruction;   /* an address inside the frame's current instruction */
    const FrameState *state; /* null for symbolic evaluation */

    unw_proc_info_t procedure; /* set by cfi_step_frame */

    unw_cursor_t cursor;
    unw_word_t resumed_stack_pointer;
    bool is_reading_float;
    unw_word_t float_value;

    /* Addresses of unwind table bytes that libunwind reads as DW_CFA_nop. */
    uintptr_t masked_bytes[CFI_MAX_MASKED_BYTES];
    size_t masked_count;
    size_t table_read_count;
    uintptr_t last_table_address;
} CfiEvaluator;

static const unw_regnum_t callee_saved_registers[ARCH_SAVED_COUNT] = {ARCH_SAVED_REGISTERS};

/* The tagged value of register `number` before a step. Two differ by more than any offset. */
static inline unw_word_t cfi_get_symbolic_value(unw_regnum_t number)
{
    return CFI_TAG_SYMBOLIC | (unw_word_t)(number + 1) << 40;
}

/* False before the runtime's constructor has run, or if malloc failed in it. */
bool cfi_is_available(void);

/* Steps to the caller's frame. Returns 0 for the outermost frame, and a negative value on error. */
[[nodiscard]] int cfi_step_frame(CfiEvaluator *evaluator);

/* Returns the value of register `number` after the step, or 0 if it is undefined. */
unw_word_t cfi_get_register(CfiEvaluator *evaluator, unw_regnum_t number);

/* Sets *size to the bytes of arguments that were pushed for the call. This undoes the step. */
[[nodiscard]] bool cfi_get_argument_size(CfiEvaluator *evaluator, unw_word_t *size);

#endif
