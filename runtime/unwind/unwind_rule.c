#include "runtime/unwind/unwind_rule.h"

#include "personality/personality.h"
#include "runtime/unwind/cfi_evaluator.h"
#include "runtime/unwind/frame_scan.h"

/* Each compute_ function returns false if its result does not fit the members of *rule. */

static bool compute_register_rules(UnwindRule *rule, CfiEvaluator *evaluator)
{
    int status = cfi_step_frame(evaluator);
    if (status == 0)
        rule->flags |= RULE_IS_OUTERMOST;
    if (status <= 0)
        return false;

    unw_word_t cfa = cfi_get_register(evaluator, UNW_REG_SP);
    unw_word_t base = cfi_get_symbolic_value(UNW_REG_SP);
    if (cfa - base > UINT32_MAX) {
        rule->flags |= CFA_USES_FRAME_POINTER;
        base = cfi_get_symbolic_value(callee_saved_registers[ARCH_FRAME_POINTER]);
    }
    rule->cfa_offset = (cfa - base) & ((1 << CFA_OFFSET_BITS) - 1);
    unw_word_t return_address = cfi_get_register(evaluator, UNW_REG_IP);
    int64_t link_offset = (int64_t)(return_address - (cfa | CFI_TAG_LOADED));
    arch_set_link_offset(rule, (int32_t)link_offset);
    if (!rule->cfa_offset || rule->cfa_offset != cfa - base ||
        rule->cfa_offset % sizeof(uintptr_t) || link_offset % (int64_t)sizeof(uintptr_t) ||
        arch_get_link_offset(rule) != link_offset)
        return false;

    for (size_t i = 0; i < ARCH_SAVED_COUNT; i++) {
        unw_word_t value = cfi_get_register(evaluator, callee_saved_registers[i]);
        if (value == cfi_get_symbolic_value(callee_saved_registers[i]))
            continue;
        int64_t offset = (int64_t)(value - return_address);
        rule->saved[i] = (int8_t)(offset / (int64_t)sizeof(uintptr_t));
        if (!offset || rule->saved[i] * (int64_t)sizeof(uintptr_t) != offset)
            return false;
    }
    return true;
}

static bool compute_argument_size(UnwindRule *rule, CfiEvaluator *evaluator)
{
    unw_word_t size;
    if (!cfi_get_argument_size(evaluator, &size))
        return false;
    rule->argument_words = (uint8_t)(size / sizeof(uintptr_t));
    return rule_get_argument_size(*rule) == size;
}

static bool compute_landing_pad(UnwindRule *rule, CfiEvaluator *evaluator, const Type *thrown)
{
    const unw_proc_info_t *procedure = &evaluator->procedure;
    bool is_zcx_frame = procedure->handler == (uintptr_t)__zcx_personality_v0;
    if (!is_zcx_frame && procedure->handler != (uintptr_t)__gcc_personality_v0)
        return !procedure->handler;
    ScanResult result =
        scan_frame(procedure, is_zcx_frame,
                   (ScanRequest){.instruction = evaluator->instruction, .thrown = thrown});
    if (result.depends_on_type)
        rule->flags |= RULE_DEPENDS_ON_TYPE;
    if (result.error || !result.landing_pad)
        return !result.error;

    rule->flags |= (uint8_t)(RULE_HAS_LANDING_PAD | (result.has_handler ? RULE_HAS_HANDLER : 0) |
                             (result.enters_catch ? RULE_ENTERS_CATCH : 0));
    uintptr_t return_address = evaluator->instruction + 1;
    rule->landing_pad_offset = (int32_t)(result.landing_pad - return_address);
    rule->selector = (uint8_t)result.selector;
    return rule_get_landing_pad(*rule, return_address) == result.landing_pad &&
           rule->selector == result.selector && compute_argument_size(rule, evaluator);
}

UnwindRule compute_unwind_rule(uintptr_t return_address, const Type *thrown)
{
    /* The return address may be just past the function, so use the byte before it. */
    CfiEvaluator evaluator = {.instruction = return_address - 1};
    UnwindRule rule = {};
    if (!compute_register_rules(&rule, &evaluator))
        return (UnwindRule){.flags = (rule.flags & RULE_IS_OUTERMOST) | RULE_NEEDS_SLOW_PATH};
    if (!compute_landing_pad(&rule, &evaluator, thrown))
        rule.flags |= RULE_NEEDS_SLOW_PATH;
    return rule;
}
