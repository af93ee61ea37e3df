/* An unwind trace: the record of one cached walk, which a later throw can replay.
 *
 * A walk is a chain of dependent loads: a return address, its rule, the next return address.
 * A trace lists the stack offset and the value of each return address, so a replay only compares
 * them, with independent loads. If all are equal, so are the frames and the LandingContext.
 *
 * Each offset is relative to a base. The first base is the thrower's Registers. A frame whose CFA
 * uses the frame pointer may have any size, so that frame pointer becomes the next base.
 */
#ifndef ZCX_TRACE_H
#define ZCX_TRACE_H

#include <stddef.h>

#include "personality/lsda/type.h"
#include "runtime/arch/registers.h"
#include "runtime/platform/module_identity.h"

static constexpr size_t TRACE_MAX_BASES = 128;

/* What a step does with the stack word at its offset. */
typedef enum : uint32_t {
    STEP_COMPARE, /* the word must be the return address `expected` */
    STEP_REBASE,  /* the word is the next base */
    STEP_MODULE,  /* the word is a return address, whose module must have the identity `expected` */
    STEP_END,
} TraceStepKind;

/* The word can equal `expected` only in a STEP_COMPARE, so the common step is a single test. */
typedef struct {
    uintptr_t expected;
    int32_t offset;
    TraceStepKind kind;
} TraceStep;

typedef struct {
    /* The key. */
    uintptr_t return_address; /* into the thrower */
    const Type *thrown;

    /* See trace_cache.h. */
    struct UnwindTrace *successor;
    struct UnwindTrace *next_in_slot; /* or null */
    uint64_t hit_count;

    /* The index of the base that each offset in `landing` is relative to. */
    uint8_t saved_base[ARCH_SAVED_COUNT];
    uint8_t stack_pointer_base;
    LandingContext landing;
} TraceHead;

typedef struct UnwindTrace {
    TraceHead head;
    TraceStep steps[]; /* innermost frame first, up to a STEP_END */
} UnwindTrace;

static inline bool trace_has_key(const UnwindTrace *trace, const Registers *start,
                                 const Type *thrown)
{
    return __builtin_expect(trace->head.return_address == start->return_address, true) &&
           __builtin_expect(trace->head.thrown == thrown, true);
}

static inline uintptr_t trace_load_word(uintptr_t base, int32_t offset)
{
    return *(const uintptr_t *)(base + (uintptr_t)(intptr_t)offset);
}

static inline uintptr_t trace_load_return_address(uintptr_t base, int32_t offset)
{
    return arch_strip_signature(trace_load_word(base, offset));
}

/* Returns the first step from `step` on that is a failed STEP_COMPARE or of another kind. It reads
 * no further, since after a mismatch the offsets may point outside the stack. */
static inline const TraceStep *trace_find_mismatch(const TraceStep *step, uintptr_t base)
{
    for (;; step += 4) {
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++)
            if (trace_load_return_address(base, step[i].offset) != step[i].expected)
                return step + i;
    }
}

/* Replays `trace` from `step` on, whose base is `start`. `loaded_module` is the identity of a
 * module that needs no check, or 0. Returns null unless the stack matches. The result is in
 * `trace`, or is `buffer`. */
[[nodiscard, gnu::always_inline]] static inline const LandingContext *
trace_replay_steps(const UnwindTrace *trace, const TraceStep *step, uintptr_t start,
                   uint64_t loaded_module, LandingContext *buffer)
{
    uintptr_t base_offsets[TRACE_MAX_BASES], base = start; /* of each base from `start` */
    size_t last_base = 0;
    base_offsets[0] = 0;
    for (;; step++) {
        for (; step->kind == STEP_REBASE; step += 2) { /* a STEP_COMPARE follows each */
            base = trace_load_word(base, step->offset);
            base_offsets[++last_base] = base - start;
            if (trace_load_return_address(base, step[1].offset) != step[1].expected)
                return nullptr;
        }
        if (step->kind == STEP_END)
            break;
        uintptr_t word = trace_load_return_address(base, step->offset);
        if (step->kind == STEP_MODULE && step->expected != loaded_module &&
            step->expected != module_get_identity(word - 1))
            return nullptr;
        if (step->kind == STEP_COMPARE && word != step->expected)
            return nullptr;
        step = trace_find_mismatch(step + 1, base) - 1;
    }
    const TraceHead *head = &trace->head;
    if (!last_base)
        return &head->landing;
    *buffer = head->landing;
#pragma GCC unroll 32
    for (size_t i = 0; i < ARCH_SAVED_COUNT; i++)
        buffer->saved[i] = head->landing.saved[i] + base_offsets[head->saved_base[i]];
    buffer->stack_pointer = head->landing.stack_pointer + base_offsets[head->stack_pointer_base];
    return buffer;
}

#endif
