#include "runtime/unwind/frame_step.h"

#include <errno.h>

#include "personality/personality.h"
#include "runtime/exception/fault_type.h"
#include "runtime/platform/dynamic_symbol.h"
#include "runtime/platform/libunwind_lock.h"
#include "runtime/platform/lock.h"
#include "runtime/platform/module.h"
#include "runtime/platform/stack_guard.h"
#include "runtime/platform/unwind_table.h"
#include "runtime/unwind/cfi_evaluator.h"
#include "runtime/unwind/frame_scan.h"
#include "runtime/unwind/rule_lookup.h"
#include "signal_context.h"

static void apply_cached_rule(const FrameState *state, UnwindRule rule, FrameStep *step)
{
    bool uses_frame_pointer = rule.flags & CFA_USES_FRAME_POINTER;
    uintptr_t base = uses_frame_pointer ? state->saved[ARCH_FRAME_POINTER] : state->stack_pointer;
    uintptr_t cfa = base + rule.cfa_offset;
    const uintptr_t *link = (const uintptr_t *)(cfa + (uintptr_t)arch_get_link_offset(&rule));
    step->caller.program_counter = arch_strip_signature(*link);
    step->caller.stack_pointer = cfa;
    for (size_t i = 0; i < ARCH_SAVED_COUNT; i++)
        step->caller.saved[i] = rule.saved[i] ? link[rule.saved[i]] : state->saved[i];
    if (rule.flags & RULE_HAS_LANDING_PAD) {
        step->scan = (ScanResult){.landing_pad = rule_get_landing_pad(rule, state->program_counter),
                                  .selector = rule.selector,
                                  .enters_catch = rule.flags & RULE_ENTERS_CATCH,
                                  .has_handler = rule.flags & RULE_HAS_HANDLER};
        step->argument_size = rule_get_argument_size(rule);
    }
}

/* Byte by byte, so as not to read past the end of other code. */
static bool is_signal_trampoline(uintptr_t address)
{
    static const uint8_t trampoline[] = {SIGNAL_TRAMPOLINE_CODE};
    for (size_t i = 0; i < sizeof trampoline; i++)
        if (((const uint8_t *)address)[i] != trampoline[i])
            return false;
    return true;
}

static FrameState read_signal_frame(const FrameState *trampoline)
{
    auto context = (const ucontext_t *)(trampoline->stack_pointer + SIGNAL_CONTEXT_OFFSET);
    FrameState state = {.signal_context = context};
    signal_read_register(context, ARCH_PROGRAM_COUNTER, &state.program_counter);
    signal_read_register(context, UNW_REG_SP, &state.stack_pointer);
    for (size_t i = 0; i < ARCH_SAVED_COUNT; i++)
        signal_read_register(context, callee_saved_registers[i], &state.saved[i]);
    return state;
}

/* Whether `personality` is that of a runtime in another link namespace. libgcc cannot take such a
 * frame if it finds FDEs with dl_iterate_phdr, which lists only the caller's namespace. */
static bool is_runtime_in_other_namespace(uintptr_t personality)
{
    return personality && personality != (uintptr_t)__zcx_personality_v0 &&
           !modules_share_namespace(personality, (uintptr_t)is_runtime_in_other_namespace) &&
           personality == dynamic_symbol_find_export(module_find_link_map(personality),
                                                     "__zcx_personality_v0");
}

static void scan_lsda(const CfiEvaluator *evaluator, const Type *thrown, FrameStep *step)
{
    uintptr_t personality = evaluator->procedure.handler;
    bool is_interrupted = evaluator->state->signal_context != nullptr;
    ScanRequest request = {.instruction = evaluator->instruction,
                           .thrown = thrown,
                           .is_hardware_fault = is_interrupted && type_is_fault(thrown)};
    step->has_other_runtime = is_runtime_in_other_namespace(personality);
    bool is_zcx_frame = personality == (uintptr_t)__zcx_personality_v0 || step->has_other_runtime;
    if (is_zcx_frame || personality == (uintptr_t)__gcc_personality_v0)
        step->scan = scan_frame(&evaluator->procedure, is_zcx_frame, request);
    else
        step->foreign_personality = personality;
    if (is_zcx_frame && is_interrupted && !request.is_hardware_fault)
        step->scan.error = SEARCH_ERROR_INTERRUPTED;
}

static bool evaluate_cfi(const FrameState *state, const Type *thrown, bool needs_argument_size,
                         FrameStep *step)
{
    CfiEvaluator evaluator = {.instruction = frame_state_get_instruction(state), .state = state};
    int status = cfi_step_frame(&evaluator);
    if (status < 0) {
        step->lacks_unwind_info = unwind_table_omits_code(evaluator.instruction);
        return step->lacks_unwind_info;
    }
    if (status > 0) {
        FrameState *caller = &step->caller;
        caller->program_counter = arch_strip_signature(cfi_get_register(&evaluator, UNW_REG_IP));
        caller->stack_pointer = cfi_get_register(&evaluator, UNW_REG_SP);
        for (size_t i = 0; i < ARCH_SAVED_COUNT; i++)
            caller->saved[i] = cfi_get_register(&evaluator, callee_saved_registers[i]);
    }
    scan_lsda(&evaluator, thrown, step);
    return !needs_argument_size || !step->scan.landing_pad ||
           cfi_get_argument_size(&evaluator, &step->argument_size);
}

/* Neither a signal handler's longjmp nor a stack overflow may leave this with the lock held. */
static bool step_with_libunwind(const FrameState *state, const Type *thrown,
                                bool needs_argument_size, FrameStep *step)
{
    int saved_errno = errno;
    bool has_unprotected_guard = stack_guard_unprotect_if_near(), has_stepped = false;
    sigset_t saved_mask;
    block_asynchronous_signals(&saved_mask);
    if (libunwind_lock_acquire()) {
        has_stepped = evaluate_cfi(state, thrown, needs_argument_size, step);
        libunwind_lock_release();
    }
    pthread_sigmask(SIG_SETMASK, &saved_mask, nullptr);
    if (has_unprotected_guard)
        stack_guard_protect();
    errno = saved_errno;
    return has_stepped;
}

bool step_frame(const FrameState *state, const Type *thrown, bool needs_argument_size,
                FrameStep *step)
{
    *step = (FrameStep){};
    if (!cfi_is_available())
        return false;
    UnwindRule rule;
    if (!state->signal_context && rule_lookup_copy_rule(state->program_counter, thrown, &rule))
        apply_cached_rule(state, rule, step);
    else if (is_signal_trampoline(state->program_counter))
        step->caller = read_signal_frame(state);
    else
        return step_with_libunwind(state, thrown, needs_argument_size, step);
    return true;
}

bool step_frame_uncached(const FrameState *state, const Type *thrown, FrameStep *step)
{
    *step = (FrameStep){};
    if (is_signal_trampoline(state->program_counter))
        return step_frame(state, thrown, false, step);
    return cfi_is_available() && step_with_libunwind(state, thrown, false, step);
}
