#include "runtime/unwind/rule_cache.h"

#include <string.h>
#include <sys/mman.h>

#include "runtime/platform/pages.h"

static constexpr unsigned MIN_CAPACITY_LOG2 = 10;
static constexpr unsigned RECENT_LOG2 = 10;
static constexpr size_t FIRST_RECORD = 1; /* so that no occupied slot is 0 */
static_assert(CFA_OFFSET_BITS - 3 + SLOT_CFA_WORDS_SHIFT <= 64, "a slot holds any CFA offset");

/* An empty slot refers to record 0. It matches only address 0, which no rule can unwind. */
static const RuleRecord null_record = {.rule.flags = RULE_NEEDS_SLOW_PATH};
static RuleSlot empty_slot;

/* Regions 2n and 2n + 1 have 2^n slots. Region 0 is the empty table before the first insertion. */
_Atomic uint64_t rule_cache_version;
RuleRegion rule_cache_regions[RULE_CACHE_REGION_COUNT] = {
    {&empty_slot, (RuleRecord *)(uintptr_t)&null_record, 0}};

/* Only writers use these. */
static size_t slot_count, record_count;
static uint32_t recent_records[1 << RECENT_LOG2]; /* record indices, by a hash of the content */

/* Returns the index of a recent record that equals *record, or else of a new copy. */
static uint64_t intern_record(RuleRegion region, const RuleRecord *record)
{
    uint32_t words[(offsetof(RuleRecord, rule) + sizeof(UnwindRule)) / sizeof(uint32_t)];
    static_assert(sizeof(UnwindRule) % sizeof *words == 0, "the words cover the whole rule");
    uint64_t hash = 0;
    memcpy(words, record, sizeof words);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        hash = (hash ^ hash >> 32 ^ words[i]) * UINT64_C(0x9e3779b97f4a7c15);
    uint32_t *index = &recent_records[hash >> (64 - RECENT_LOG2)];
    if (*index < FIRST_RECORD || *index >= record_count ||
        memcmp(&region.records[*index], words, sizeof words) != 0) {
        *index = (uint32_t)record_count++;
        region.records[*index] = *record;
    }
    return *index;
}

static void insert_record(RuleRegion region, uintptr_t return_address, const RuleRecord *record)
{
    size_t i = rule_cache_get_first_probe(return_address, record->context);
    while (atomic_load(&region.table[i & region.mask]))
        i += rule_cache_get_stride(return_address, record->context);
    uint64_t slot = (return_address - record->high_address) |
                    intern_record(region, record) << SLOT_ADDRESS_BITS |
                    (uint64_t)(record->rule.cfa_offset / sizeof(uintptr_t)) << SLOT_CFA_WORDS_SHIFT;
    atomic_store_explicit(&region.table[i & region.mask], slot, memory_order_release);
    slot_count++;
}

/* A table stays sparse, as collisions cost mispredicted branches. */
static size_t get_max_slot_count(size_t capacity)
{
    return capacity / 3;
}

static size_t get_region_size(size_t capacity)
{
    return capacity * sizeof(RuleSlot) +
           (FIRST_RECORD + get_max_slot_count(capacity)) * sizeof(RuleRecord);
}

static bool allocate_region(size_t index)
{
    static SharedPages pages[RULE_CACHE_REGION_COUNT];
    size_t capacity = (size_t)1 << index / 2;
    if (rule_cache_regions[index].table)
        return true;
    RuleSlot *table = shared_pages_get(&pages[index], get_region_size(capacity));
    if (table)
        rule_cache_regions[index] =
            (RuleRegion){table, (RuleRecord *)(uintptr_t)(table + capacity), capacity - 1};
    return table != nullptr;
}

/* Publishes region `index`, with each current rule that has none of `dropped_flags`. */
static bool move_table(size_t index, uint8_t dropped_flags)
{
    if (index / 2 > RULE_CACHE_MAX_LOG2 || !allocate_region(index))
        return false;
    RuleCacheView old = rule_cache_get_view();
    rule_cache_regions[index].records[0] = null_record;
    slot_count = 0;
    record_count = FIRST_RECORD;
    for (size_t i = 0; i <= old.region.mask; i++) {
        uint64_t slot = atomic_load(&old.region.table[i]);
        const RuleRecord *record = slot_get_record(old.region, slot);
        if (slot && !(record->rule.flags & dropped_flags))
            insert_record(rule_cache_regions[index], slot_get_return_address(old.region, slot),
                          record);
    }
    atomic_store(&rule_cache_version,
                 (old.version / RULE_CACHE_REGION_COUNT + 1) * RULE_CACHE_REGION_COUNT + index);
    atomic_thread_fence(memory_order_seq_cst); /* orders the version before later writes */

    size_t size = get_region_size(old.region.mask + 1);
    if (old.version &&
        madvise(old.region.table, size, MADV_DONTNEED) != 0) /* it fails after mlockall */
        memset(old.region.table, 0, size);
    return true;
}

void rule_cache_insert_rule(uintptr_t return_address, uint64_t context, UnwindRule rule)
{
    RuleCacheView view = rule_cache_get_view();
    size_t larger_region =
        view.version ? view.version % RULE_CACHE_REGION_COUNT + 2 : 2 * (size_t)MIN_CAPACITY_LOG2;
    if (rule_cache_find_entry(view, return_address, context).rule ||
        (slot_count == get_max_slot_count(view.region.mask + 1) && !move_table(larger_region, 0)))
        return;
    uintptr_t high_address = return_address - return_address % (1 << SLOT_ADDRESS_BITS);
    insert_record(rule_cache_get_view().region, return_address,
                  &(RuleRecord){context, high_address, rule});
}

void rule_cache_register_module(uint64_t identity)
{
    static uint64_t identities[RULE_CACHE_MAX_MODULES];
    static size_t identity_count;
    for (size_t i = identity_count; i-- > 0;)
        if (identities[i] == identity)
            return;
    if (identity_count == RULE_CACHE_MAX_MODULES) {
        uint64_t version = rule_cache_get_view().version;
        if (version)
            move_table((version % RULE_CACHE_REGION_COUNT) ^ 1, RULE_MAY_UNLOAD);
        identity_count = 0;
    }
    identities[identity_count++] = identity;
}
