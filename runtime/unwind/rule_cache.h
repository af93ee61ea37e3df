/* The rule cache: maps a return address and a 64-bit context to an UnwindRule. All threads share
 * it, and read it without a lock or a write.
 *
 * It is an open-addressing hash table of one-word slots, each with the index of a record. Frames
 * with equal rules share a record, so thousands of throw sites still fit the processor's cache.
 * Slots and records are immutable once published. To grow, or to drop the rules of unloaded
 * modules, the table moves to another region and the version changes. The old region is zeroed but
 * stays mapped. As with a seqlock, a reader checks the version after reading a rule.
 */
#ifndef ZCX_RULE_CACHE_H
#define ZCX_RULE_CACHE_H

#include <stdatomic.h>
#include <stddef.h>

#include "runtime/unwind/unwind_rule.h"

typedef struct {
    alignas(32) uint64_t context;
    uintptr_t high_address; /* the bits of the return address that are not in the slot */
    UnwindRule rule;
} RuleRecord;

/* From the lowest bits up: the return address's low bits, the record's index, and a copy of the
 * rule's CFA offset in words, so that a walk's next load need not wait for the record. 0 if empty.
 */
typedef _Atomic uint64_t RuleSlot;

enum {
    SLOT_ADDRESS_BITS = 20,
    SLOT_RECORD_BITS = 23,
    SLOT_CFA_WORDS_SHIFT = SLOT_ADDRESS_BITS + SLOT_RECORD_BITS,
    RULE_CACHE_MAX_LOG2 = SLOT_RECORD_BITS + 1, /* at a third of that, insertions stop */
    RULE_CACHE_REGION_COUNT = 64,
};

typedef struct {
    const UnwindRule *rule; /* null after a miss */
    size_t cfa_words;       /* rule->cfa_offset in words */
} RuleEntry;

/* A region holds the slots and then the records. Its descriptor is written once. */
typedef struct {
    RuleSlot *table;
    RuleRecord *records;
    size_t mask; /* the number of slots - 1 */
} RuleRegion;

/* Modulo RULE_CACHE_REGION_COUNT, it is the current region's index. */
[[gnu::visibility("hidden")]] extern _Atomic uint64_t rule_cache_version;
[[gnu::visibility("hidden")]] extern RuleRegion rule_cache_regions[RULE_CACHE_REGION_COUNT];

/* The table at one version. */
typedef struct {
    uint64_t version;
    RuleRegion region;
} RuleCacheView;

static inline RuleCacheView rule_cache_get_view(void)
{
    uint64_t version = atomic_load_explicit(&rule_cache_version, memory_order_acquire);
    return (RuleCacheView){version, rule_cache_regions[version % RULE_CACHE_REGION_COUNT]};
}

/* The first probe is on a walk's critical path, so it takes the low bits as they are. */
static inline size_t rule_cache_get_first_probe(uintptr_t return_address, uint64_t context)
{
    return return_address ^ context;
}

/* The distance between later probes. It is odd, so that they reach every slot. */
static inline size_t rule_cache_get_stride(uintptr_t return_address, uint64_t context)
{
    return (return_address ^ context) * UINT64_C(0x9e3779b97f4a7c15) >> 32 | 1;
}

static inline const RuleRecord *slot_get_record(RuleRegion region, uint64_t slot)
{
    return &region.records[(slot >> SLOT_ADDRESS_BITS) % (1 << SLOT_RECORD_BITS)];
}

static inline uintptr_t slot_get_return_address(RuleRegion region, uint64_t slot)
{
    return slot_get_record(region, slot)->high_address | slot % (1 << SLOT_ADDRESS_BITS);
}

[[gnu::always_inline]] static inline RuleEntry
rule_cache_find_entry(RuleCacheView view, uintptr_t return_address, uint64_t context)
{
    RuleRegion region = view.region;
    for (size_t i = rule_cache_get_first_probe(return_address, context);;
         i += rule_cache_get_stride(return_address, context)) {
        uint64_t slot = atomic_load_explicit(&region.table[i & region.mask], memory_order_acquire);
        const RuleRecord *record = slot_get_record(region, slot);
        if (__builtin_expect(slot_get_return_address(region, slot) == return_address &&
                                 record->context == context,
                             true))
            return (RuleEntry){&record->rule, slot >> SLOT_CFA_WORDS_SHIFT};
        if (!slot)
            return (RuleEntry){};
    }
}

/* Call this after reading a rule's members and before acting on them. If it returns false, the
 * table has moved, and the values that were read are arbitrary. */
[[nodiscard]] static inline bool rule_cache_is_current(RuleCacheView view)
{
    atomic_thread_fence(memory_order_acquire);
    return __builtin_expect(
        atomic_load_explicit(&rule_cache_version, memory_order_relaxed) == view.version, true);
}

/* Does nothing if the key is present, or if the table cannot grow. Writers must exclude each other,
 * with the global lock. */
void rule_cache_insert_rule(uintptr_t return_address, uint64_t context, UnwindRule rule);

/* A writer calls this before it inserts a rule with RULE_MAY_UNLOAD. No event tells of an unload,
 * so all such rules are dropped after every RULE_CACHE_MAX_MODULES distinct identities. */
void rule_cache_register_module(uint64_t identity);

static constexpr size_t RULE_CACHE_MAX_MODULES = 1024;

#endif
