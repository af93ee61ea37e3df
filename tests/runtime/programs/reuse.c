/* A thread's reusable block, and the cached walk. 1.so and 2.so are origins.c. */
#include <dlfcn.h>
#include <ucontext.h>

#include "tests/runtime/programs/common.h"

/* Whether the current clause's exception `e` is in the thread's block. */
static bool is_reused(const void *e)
{
    return ((const uint64_t *)e)[__ZCX_BLOCK_STATE_INDEX] == __ZCX_BLOCK_IN_USE;
}

static void require_reuse_after_warm_up(void)
{
    for (long i = 0; i <= WARM_UP_COUNT; i++) {
        zcx_try
            throw_failure(i);
        zcx_catch(failure, e)
            require(e->code == i && !*zcx_message(e) && !zcx_cause(e) &&
                    (i < WARM_UP_COUNT || is_reused(e)));
    }
}

#define CHECK_SIZE(size)                                                                   \
    do {                                                                                   \
        zcx_try {                                                                          \
            zcx_throw(bytes##size, .bytes = {[0] = (char)i, [(size) - 2] = (size) % 128}); \
        }                                                                                  \
        zcx_catch(bytes##size, e)                                                          \
            require(e->bytes[0] == (char)i && e->bytes[(size) - 2] == (size) % 128 &&      \
                    ((size) < 4 || !e->bytes[1]));                                         \
    } while (0)
#define DECLARE_SIZE(size) zcx_exception(bytes##size, zcx_error, char bytes[(size) - 1];)

DECLARE_SIZE(3);
DECLARE_SIZE(8);
DECLARE_SIZE(9);
DECLARE_SIZE(16);
DECLARE_SIZE(17);
DECLARE_SIZE(3872); /* the largest that fits the block */
DECLARE_SIZE(3873);

static void test_values_of_each_size(void)
{
    for (long i = 0; i < WARM_UP_COUNT; i++) {
        CHECK_SIZE(3);
        CHECK_SIZE(8);
        CHECK_SIZE(9);
        CHECK_SIZE(16);
        CHECK_SIZE(17);
        CHECK_SIZE(3872);
        CHECK_SIZE(3873);
    }
}

NOINLINE static void throw_with_extras(long code)
{
    zcx_try
        zcx_throwf(zcx_error, "%*s", code % 2 ? 5000 : 5, "text");
    zcx_catch_all()
        throw_failure(code);
}

static void test_kept_exceptions_stay_intact(void)
{
    static zcx_error *kept[WARM_UP_COUNT];
    for (int round = 0; round < 500; round++) { /* enough to empty the pool of blocks by a leak */
        for (long i = 0; i < WARM_UP_COUNT; i++)
            kept[i] = zcx_attempt((i % 3 ? throw_failure : throw_with_extras)(i));
        require_reuse_after_warm_up();
        for (long i = 0; i < WARM_UP_COUNT; i++) {
            require(zcx_as(kept[i], failure)->code == i && !zcx_cause(kept[i]) == (i % 3 != 0));
            zcx_release(kept[i]);
        }
    }
}

/* ---- A clause that outlives the thread whose block it holds ---- */

static ucontext_t fiber, scheduler;

static void run_fiber(void)
{
    for (long code = 0;; code++) {
        zcx_try
            throw_failure(code);
        zcx_catch(failure, e) {
            require(is_reused(e));
            swapcontext(&fiber, &scheduler);
            require(e->code == code);
        }
    }
}

static void *resume_fiber(void *)
{
    for (long i = 0; i < 40; i++)
        require(catch_code(throw_failure, i) == i);
    swapcontext(&scheduler, &fiber);
    return nullptr;
}

static void test_clause_outlives_thread(void)
{
    static char stack[128 << 10];
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    makecontext(&fiber, run_fiber, 0);
    for (int i = 0; i < 4200; i++) /* more than the pool has blocks */
        run_threads(resume_fiber, 1);
}

/* ---- The block keeps its copy of a library's strings ---- */

static void require_origin(Function *thrower, long site, const char *prefix)
{
    char expected[16];
    snprintf(expected, sizeof expected, "%s_%ld", prefix, site);
    zcx_try
        thrower(site);
    zcx_catch_all(e)
        require(strcmp(zcx_function(e), expected) == 0 && strcmp(zcx_name(e), prefix) == 0);
}

static void test_origins_in_libraries(void)
{
    for (int i = 0; i < 6; i++) {
        void *library = dlopen(i % 2 ? "./2.so" : "./1.so", RTLD_NOW);
        auto thrower = (Function *)dlsym(library, "throw_from_site");
        for (long j = 0; j < WARM_UP_COUNT; j++) {
            require_origin(thrower, j / 5 % 2, i % 2 ? "two" : "one");
            if (j % 7 == 0)
                require(catch_code(throw_failure, j) == j);
        }
        require_origin(thrower, 0, i % 2 ? "two" : "one");
        require(dlclose(library) == 0);
    }
}

/* ---- A walk through more stack than its 16-bit locations can span ---- */

NOINLINE static void recurse_with_large_frames(long depth)
{
    char bytes[100 << 10];
    hide_value((long)bytes);
    (depth ? recurse_with_large_frames : throw_failure)(depth ? depth - 1 : 7);
    hide_value(0);
}

/* It overwrites each callee-saved register, after saving it. */
NOINLINE static void use_registers(long depth)
{
    long a = hide_value(-1), b = hide_value(-2), c = hide_value(-3), d = hide_value(-4),
         e = hide_value(-5);
    recurse_with_large_frames(depth);
    hide_value(hide_value(a) + hide_value(b) + hide_value(c) + hide_value(d) + hide_value(e));
}

NOINLINE static void call_below_large_frames(long depth, long inner_depth)
{
    char bytes[100 << 10];
    hide_value((long)bytes);
    if (depth)
        call_below_large_frames(depth - 1, inner_depth);
    else
        use_registers(inner_depth);
    hide_value(0);
}

static void test_registers_in_deep_stack(void)
{
    for (long i = 0; i < 64; i++) {
        long a = hide_value(i + 1), b = hide_value(i + 2), c = hide_value(i + 3),
             d = hide_value(i + 4);
        zcx_try
            call_below_large_frames(i % 8, i / 8);
        zcx_catch(failure)
            require(hide_value(a) == i + 1 && hide_value(b) == i + 2 && hide_value(c) == i + 3 &&
                    hide_value(d) == i + 4);
    }
    require_fast_path_since(0);
}

RUN_CASES(CASE(test_values_of_each_size), CASE(test_kept_exceptions_stay_intact),
          CASE(test_clause_outlives_thread), CASE(test_origins_in_libraries),
          CASE(test_registers_in_deep_stack))
