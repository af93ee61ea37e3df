/* Finds the unwind rule for a frame in the rule cache, and computes and inserts it after a miss.
 *
 * A rule that depends on the thrown type, or whose module may be unloaded, has two cache entries.
 * The one with context 0 holds only the flags of RULE_NEEDS_CONTEXT. The other holds the rule, and
 * its context combines the type's serial number and the module's identity.
 */
#ifndef ZCX_RULE_LOOKUP_H
#define ZCX_RULE_LOOKUP_H

#include "runtime/platform/module_identity.h"
#include "runtime/unwind/rule_cache.h"

/* The state of the lookups for one stack walk. */
typedef struct {
    const Type *thrown;       /* interned */
    uintptr_t module_page;    /* the page number of the last frame in an unloadable module, or 0 */
    uint64_t module_identity; /* of that page */
    UnwindRule computed_rule; /* storage for the result of the last miss */
} RuleLookup;

/* Computes the rule and inserts it. Preserves errno, and never waits for the global lock: if
 * another thread holds it, the result has RULE_NEEDS_SLOW_PATH. */
UnwindRule rule_lookup_handle_miss(uintptr_t return_address, const Type *thrown);

/* Copies one frame's rule to *rule. Returns false if the frame needs the slow path. */
[[nodiscard]] bool rule_lookup_copy_rule(uintptr_t return_address, const Type *thrown,
                                         UnwindRule *rule);

static inline uint64_t rule_lookup_compute_context(const Type *thrown, uint64_t module_identity)
{
    return module_identity ^ __atomic_load_n(&thrown->serial, __ATOMIC_RELAXED);
}

/* Frames in one page are in one module, so consecutive ones need one module_get_identity. */
static inline uint64_t rule_lookup_identify_module(RuleLookup *lookup, uintptr_t return_address)
{
    constexpr unsigned PAGE_LOG2 = 12;
    if (lookup->module_page != (return_address - 1) >> PAGE_LOG2) {
        lookup->module_page = (return_address - 1) >> PAGE_LOG2;
        lookup->module_identity = module_get_identity(return_address - 1);
    }
    return lookup->module_identity;
}

/* Returns the identity of the module at `return_address`, or 0 if `rule` says it is permanent. */
[[gnu::always_inline]] static inline uint64_t
rule_lookup_get_module(RuleLookup *lookup, const UnwindRule *rule, uintptr_t return_address)
{
    return rule->flags & RULE_MAY_UNLOAD ? rule_lookup_identify_module(lookup, return_address) : 0;
}

/* `entry` is the cache's result for context 0. Returns the frame's full rule, never a miss. Updates
 * *view after an insertion. */
[[gnu::always_inline]] static inline RuleEntry rule_lookup_resolve_entry(RuleEntry entry,
                                                                         RuleLookup *lookup,
                                                                         RuleCacheView *view,
                                                                         uintptr_t return_address)
{
    if (entry.rule && entry.rule->flags & RULE_NEEDS_CONTEXT) {
        uint64_t module = rule_lookup_get_module(lookup, entry.rule, return_address);
        entry = rule_cache_find_entry(*view, return_address,
                                      rule_lookup_compute_context(lookup->thrown, module));
    }
    if (__builtin_expect(entry.rule != nullptr, true))
        return entry;
    lookup->computed_rule = rule_lookup_handle_miss(return_address, lookup->thrown);
    *view = rule_cache_get_view();
    return (RuleEntry){&lookup->computed_rule,
                       lookup->computed_rule.cfa_offset / sizeof(uintptr_t)};
}

#endif
