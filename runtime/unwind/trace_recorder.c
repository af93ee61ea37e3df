#include "runtime/unwind/trace_recorder.h"

#include <stdckdint.h>

static StackLocation add_offset(TraceRecorder *recorder, StackLocation location, int64_t offset)
{
    if (ckd_add(&location.offset, location.offset, offset))
        recorder->is_representable = false;
    return location;
}

static void add_step(TraceRecorder *recorder, TraceStepKind kind, StackLocation location,
                     uintptr_t expected)
{
    if (location.base_index != recorder->stack_pointer.base_index)
        recorder->is_representable = false;
    recorder->required_size += sizeof(TraceStep);
    if (recorder->required_size <= recorder->capacity)
        recorder->trace->steps[recorder->step_count++] =
            (TraceStep){expected, location.offset, kind};
}

void trace_recorder_initialize(TraceRecorder *recorder, void *buffer, size_t capacity,
                               uintptr_t return_address, const Type *thrown)
{
    *recorder = (TraceRecorder){.trace = buffer,
                                .capacity = capacity,
                                .required_size = sizeof(UnwindTrace),
                                .is_representable = true,
                                .head = {.return_address = return_address, .thrown = thrown},
                                .stack_pointer = {.offset = sizeof(Registers)},
                                .return_address = {.offset = offsetof(Registers, return_address)}};
    for (size_t i = 0; i < ARCH_SAVED_COUNT; i++)
        recorder->saved[i].offset = (int32_t)(offsetof(Registers, saved) + i * sizeof(uintptr_t));
}

static void apply_rule(TraceRecorder *recorder, UnwindRule rule)
{
    if (rule.flags & CFA_USES_FRAME_POINTER) {
        add_step(recorder, STEP_REBASE, recorder->saved[ARCH_FRAME_POINTER], 0);
        recorder->stack_pointer =
            (StackLocation){.base_index = recorder->stack_pointer.base_index + 1};
        if (recorder->stack_pointer.base_index >= TRACE_MAX_BASES)
            recorder->is_representable = false;
    }
    recorder->stack_pointer = add_offset(recorder, recorder->stack_pointer, rule.cfa_offset);
    recorder->return_address =
        add_offset(recorder, recorder->stack_pointer, arch_get_link_offset(&rule));
    for (size_t i = 0; i < ARCH_SAVED_COUNT; i++)
        if (rule.saved[i])
            recorder->saved[i] = add_offset(recorder, recorder->return_address,
                                            rule.saved[i] * (int64_t)sizeof(uintptr_t));
}

static void record_landing_context(TraceRecorder *recorder, uintptr_t return_address,
                                   UnwindRule rule)
{
    TraceHead *head = &recorder->head;
    for (size_t i = 0; i < ARCH_SAVED_COUNT; i++) {
        head->landing.saved[i] = (uintptr_t)(intptr_t)recorder->saved[i].offset;
        head->saved_base[i] = (uint8_t)recorder->saved[i].base_index;
    }
    head->landing.stack_pointer =
        (uintptr_t)(intptr_t)recorder->stack_pointer.offset + rule_get_argument_size(rule);
    head->stack_pointer_base = (uint8_t)recorder->stack_pointer.base_index;
    head->landing.landing_pad = rule_get_landing_pad(rule, return_address);
    head->landing.selector = rule.selector;
    head->landing.enters_catch = rule.flags & RULE_ENTERS_CATCH;
}

void trace_recorder_add_frame(TraceRecorder *recorder, uintptr_t return_address, UnwindRule rule)
{
    if (recorder->frame_count++ > 0) { /* the first return address is the trace's key */
        apply_rule(recorder, recorder->previous_rule);
        add_step(recorder, STEP_COMPARE, recorder->return_address, return_address);
    }
    recorder->previous_rule = rule;

    uint64_t module = rule.flags & RULE_MAY_UNLOAD ? module_get_identity(return_address - 1) : 0;
    if (module && module != recorder->checked_module) {
        add_step(recorder, STEP_MODULE, recorder->return_address, module);
        recorder->checked_module = module;
    }
    if (rule.flags & RULE_HAS_LANDING_PAD && !recorder->head.landing.landing_pad)
        record_landing_context(recorder, return_address, rule);
}

size_t trace_recorder_finish(TraceRecorder *recorder)
{
    add_step(recorder, STEP_END, recorder->return_address, 0);
    if (!recorder->is_representable || recorder->required_size > recorder->capacity)
        return 0;
    recorder->trace->head = recorder->head;
    return recorder->required_size;
}
