#include "runtime/unwind/rule_lookup.h"

#include <errno.h>

#include "runtime/platform/libunwind_lock.h"
#include "runtime/platform/lock.h"
#include "runtime/platform/module.h"
#include "runtime/platform/settings.h"
#include "runtime/platform/stack_guard.h"
#include "runtime/unwind/cfi_evaluator.h"

static UnwindRule compute_and_insert_rule(uintptr_t return_address, const Type *thrown)
{
    UnwindRule rule = compute_unwind_rule(return_address, thrown);
    uint64_t module_identity = 0;
    if (!module_is_permanent(return_address - 1)) {
        rule.flags |= RULE_MAY_UNLOAD;
        module_identity = module_get_identity(return_address - 1);
        rule_cache_register_module(module_identity);
        if (!(module_identity & MODULE_IDENTITY_IS_UNIQUE))
            rule = (UnwindRule){.flags = RULE_MAY_UNLOAD | RULE_NEEDS_SLOW_PATH};
    }
    uint8_t context_flags = rule.flags & RULE_NEEDS_CONTEXT;
    if (context_flags)
        rule_cache_insert_rule(return_address, rule_lookup_compute_context(thrown, module_identity),
                               rule);
    rule_cache_insert_rule(return_address, 0,
                           context_flags ? (UnwindRule){.flags = context_flags} : rule);
    return rule;
}

UnwindRule rule_lookup_handle_miss(uintptr_t return_address, const Type *thrown)
{
    UnwindRule rule = {.flags = RULE_NEEDS_SLOW_PATH};
    if (!return_address || !settings.uses_rule_cache || !cfi_is_available())
        return rule;
    int saved_errno = errno;
    /* A stack overflow exception would leave this function with the locks held. */
    bool has_unprotected_guard = stack_guard_unprotect_if_near();
    if (global_lock_try_acquire()) {
        if (libunwind_lock_acquire()) {
            rule = compute_and_insert_rule(return_address, thrown);
            libunwind_lock_release();
        }
        global_lock_release();
    }
    if (has_unprotected_guard)
        stack_guard_protect();
    errno = saved_errno;
    return rule;
}

bool rule_lookup_copy_rule(uintptr_t return_address, const Type *thrown, UnwindRule *rule)
{
    RuleLookup lookup = {.thrown = thrown};
    RuleCacheView view = rule_cache_get_view();
    RuleEntry entry = rule_cache_find_entry(view, return_address, 0);
    *rule = *rule_lookup_resolve_entry(entry, &lookup, &view, return_address).rule;
    return rule_cache_is_current(view) && !(rule->flags & RULE_NEEDS_SLOW_PATH);
}
