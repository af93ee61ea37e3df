/* Throws through each function of call_sites.S, so that the rule cache grows many times. */
#include "tests/runtime/programs/common.h"

typedef void Site(long argument, Function *function);

enum { SITE_SIZE = 32, THREAD_COUNT = 3 };

extern const char sites[], sites_end[];

static long get_site_count(void)
{
    return (long)((uintptr_t)sites_end - (uintptr_t)sites) / SITE_SIZE;
}

static void throw_through_site(long index)
{
    ((Site *)((uintptr_t)sites + (uintptr_t)(index * SITE_SIZE)))(index, throw_failure);
}

/* It also revisits earlier sites, whose entries have since moved to a larger table. */
static void *visit_sites(void *index)
{
    long count = get_site_count(), first = (long)index * count / THREAD_COUNT;
    for (long i = 0; i < count; i++) {
        long site = (first + i) % count;
        require(catch_code(throw_through_site, site) == site);
        require(catch_code(throw_through_site, site / 2) == site / 2);
    }
    return nullptr;
}

static void test_growth(void)
{
    long resident_kib = read_memory_kib("RssAnon:");
    visit_sites(nullptr);
    require(read_memory_kib("RssAnon:") - resident_kib < get_site_count() * 64 / 1024);
    long evaluation_count = atomic_load(&symbolic_step_count);
    visit_sites(nullptr);
    require(atomic_load(&symbolic_step_count) - evaluation_count < 4); /* for this call's frames */
    require_fast_path_since(0);
}

static void test_resize_with_readers(void)
{
    run_threads(visit_sites, THREAD_COUNT);
}

RUN_CASES(CASE(test_growth), CASE(test_resize_with_readers))
