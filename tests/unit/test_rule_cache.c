/* The rule cache. Criterion runs each test in a new process, so each starts with an empty cache. */
#include <criterion/criterion.h>
#include <pthread.h>

#include "runtime/unwind/rule_cache.h"

static constexpr uintptr_t BASE_ADDRESS = 0x5555'5500'0000;
static constexpr uint32_t ENTRY_COUNT = 300000;

static uintptr_t get_address(uint32_t index)
{
    return BASE_ADDRESS + 16 * (uintptr_t)index;
}

static void insert_offset(uintptr_t return_address, uint64_t context, uint32_t cfa_words)
{
    rule_cache_insert_rule(return_address, context,
                           (UnwindRule){.cfa_offset = cfa_words * 8 & 0xffffff});
}

static RuleEntry find_entry(uintptr_t return_address, uint64_t context)
{
    return rule_cache_find_entry(rule_cache_get_view(), return_address, context);
}

Test(rule_cache, an_inserted_rule_is_found_under_its_key_only)
{
    cr_assert_null(find_entry(BASE_ADDRESS, 0).rule);
    UnwindRule rule = {.cfa_offset = (1 << CFA_OFFSET_BITS) - 8,
                       .landing_pad_offset = -20,
                       .saved = {-1, -2},
                       .selector = 3,
                       .flags = RULE_HAS_LANDING_PAD};
    rule_cache_insert_rule(BASE_ADDRESS, 0, rule);
    RuleEntry entry = find_entry(BASE_ADDRESS, 0);
    cr_assert_not_null(entry.rule);
    cr_assert_arr_eq(entry.rule, &rule, sizeof rule);
    cr_assert_eq(entry.cfa_words, rule.cfa_offset / 8);
    cr_assert_eq(rule_get_landing_pad(*entry.rule, BASE_ADDRESS), BASE_ADDRESS - 20);
    cr_assert_null(find_entry(BASE_ADDRESS + 1, 0).rule);
    cr_assert_null(find_entry(BASE_ADDRESS, 1).rule);
}

Test(rule_cache, keys_that_differ_only_in_context_or_high_address_bits_are_distinct)
{
    constexpr uint32_t KEY_COUNT = 300; /* enough for hash collisions */
    for (uint32_t i = 1; i <= KEY_COUNT; i++) {
        insert_offset(BASE_ADDRESS, i, i);
        insert_offset(BASE_ADDRESS + ((uintptr_t)i << SLOT_ADDRESS_BITS), 0, KEY_COUNT + i);
    }
    for (uint32_t i = 1; i <= KEY_COUNT; i++) {
        cr_assert_eq(find_entry(BASE_ADDRESS, i).cfa_words, i);
        cr_assert_eq(find_entry(BASE_ADDRESS + ((uintptr_t)i << SLOT_ADDRESS_BITS), 0).cfa_words,
                     KEY_COUNT + i);
    }
}

Test(rule_cache, a_second_insertion_keeps_the_first_rule)
{
    insert_offset(BASE_ADDRESS, 0, 16);
    insert_offset(BASE_ADDRESS, 0, 32);
    cr_assert_eq(find_entry(BASE_ADDRESS, 0).cfa_words, 16);
}

Test(rule_cache, equal_rules_share_a_record)
{
    insert_offset(get_address(0), 0, 16);
    insert_offset(get_address(1), 0, 16);
    insert_offset(get_address(2), 0, 32);
    cr_assert_eq(find_entry(get_address(0), 0).rule, find_entry(get_address(1), 0).rule);
    cr_assert_neq(find_entry(get_address(0), 0).rule, find_entry(get_address(2), 0).rule);
}

/* Returns how many of the first `count` addresses have an entry. */
static uint32_t count_entries(uint32_t count)
{
    uint32_t entry_count = 0;
    for (uint32_t i = 0; i < count; i++)
        entry_count += find_entry(get_address(i), 0).rule != nullptr;
    return entry_count;
}

Test(rule_cache, growth_keeps_every_entry_and_invalidates_old_views)
{
    insert_offset(get_address(0), 0, 16);
    RuleCacheView old_view = rule_cache_get_view();
    insert_offset(get_address(1), 0, 16);
    cr_assert(rule_cache_is_current(old_view));
    for (uint32_t i = 1; i < ENTRY_COUNT; i++)
        insert_offset(get_address(i), 0, i);
    cr_assert_not(rule_cache_is_current(old_view));
    cr_assert_eq(count_entries(ENTRY_COUNT), ENTRY_COUNT);
}

Test(rule_cache, the_rules_of_unloadable_modules_do_not_accumulate)
{
    insert_offset(get_address(0), 0, 16);
    size_t mask = 0;
    for (uint64_t identity = 1; identity <= 8 * RULE_CACHE_MAX_MODULES; identity++) {
        rule_cache_register_module(identity);
        rule_cache_insert_rule(get_address(1), identity, (UnwindRule){.flags = RULE_MAY_UNLOAD});
        rule_cache_register_module(identity);
        cr_assert_not_null(find_entry(get_address(1), identity).rule);
        cr_assert_eq(find_entry(get_address(1), 1).rule != nullptr,
                     identity <= RULE_CACHE_MAX_MODULES);
        if (identity == RULE_CACHE_MAX_MODULES)
            mask = rule_cache_get_view().region.mask;
    }
    cr_assert_eq(rule_cache_get_view().region.mask, mask);
    cr_assert_eq(find_entry(get_address(0), 0).cfa_words, 16);
}

static _Atomic uint32_t inserted_count;
static constexpr uint32_t INSERTION_COUNT = ENTRY_COUNT;

static void *insert_distinct_rules(void *)
{
    for (uint32_t i = 0; i < INSERTION_COUNT; i++) {
        insert_offset(get_address(i), 0, i + 1);
        atomic_store(&inserted_count, i + 1);
    }
    return nullptr;
}

Test(rule_cache, a_reader_with_a_current_view_sees_no_reused_record)
{
    pthread_t writer;
    cr_assert_eq(pthread_create(&writer, nullptr, insert_distinct_rules, nullptr), 0);
    uint32_t count, hit_count = 0, wrong_count = 0;
    do {
        count = atomic_load(&inserted_count);
        RuleCacheView view = rule_cache_get_view();
        for (uint32_t i = count > 64 ? count - 64 : 0; i < count; i++) {
            const UnwindRule *rule = rule_cache_find_entry(view, get_address(i), 0).rule;
            uint32_t cfa_offset = rule ? rule->cfa_offset : 0;
            if (rule && rule_cache_is_current(view)) {
                hit_count++;
                wrong_count += cfa_offset != (i + 1) * 8;
            }
        }
    } while (count < INSERTION_COUNT);
    cr_assert_eq(pthread_join(writer, nullptr), 0);
    cr_assert_gt(hit_count, 0);
    cr_assert_eq(wrong_count, 0);
}
