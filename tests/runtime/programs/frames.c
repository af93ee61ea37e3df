/* Throws through frames of each layout until a trace is recorded, then with other frame sizes. */
#include <alloca.h>

#include "tests/runtime/programs/common.h"

zcx_exception(other_failure, zcx_runtime_error);

#define TEN_TIMES(each) \
    each(0) each(1) each(2) each(3) each(4) each(5) each(6) each(7) each(8) each(9)
#define DECLARE(n)                            \
    long integer##n = hide_value(seed + (n)); \
    double real##n = hide_double((double)(seed - (n)));
#define CHECK(n) require(hide_value(integer##n) == seed + (n) && real##n == (double)(seed - (n)));

NOINLINE static double hide_double(double value)
{
    volatile double copy = value;
    return copy;
}

/* Clobbers every callee-saved register. */
NOINLINE static void throw_with_live_registers(long code)
{
    long seed = ~code;
    TEN_TIMES(DECLARE)
    throw_failure(code);
    TEN_TIMES(CHECK)
}

/* Needs every callee-saved register. */
NOINLINE static void check_landing(Function *function, long seed)
{
    TEN_TIMES(DECLARE)
    zcx_try {
        function(seed);
        require(false);
    }
    zcx_catch(failure, e) {
        require(e->code == seed);
    }
    TEN_TIMES(CHECK)
}

static size_t get_array_size(long code)
{
    return code < WARM_UP_COUNT ? 16 : (size_t)(code % 13 * 40 + 1);
}

NOINLINE static void throw_with_vla(long code)
{
    char array[get_array_size(code)];
    array[0] = 'a';
    hide_value((long)array);
    zcx_defer
        require(array[0] == 'a');
    throw_with_live_registers(code);
}

NOINLINE static void throw_with_alloca(long code)
{
    hide_value((long)alloca(get_array_size(code + 1)));
    throw_with_vla(code);
    hide_value(0);
}

NOINLINE static void throw_realigned(long code)
{
    alignas(256) long aligned = code;
    hide_value((long)&aligned);
    zcx_defer
        require(aligned == code && hide_value((long)&aligned) % 256 == 0);
    throw_with_alloca(code);
}

NOINLINE static void throw_with_large_frame(long code)
{
    char bytes[100000];
    hide_value((long)bytes);
    throw_with_live_registers(code);
    hide_value(0);
}

typedef struct {
    long words[5];
} LargeArgument;

NOINLINE static void take_arguments(long a, long b, long c, long d, long e, long f, long g, long h,
                                    long i, long j, LargeArgument large)
{
    throw_with_live_registers(a + b + c + d + e + f + g + h + i + j - 9 * large.words[4]);
}

static typeof(take_arguments) *volatile take_arguments_pointer = take_arguments;

NOINLINE static long get_frame_address(void)
{
    return hide_value((long)__builtin_frame_address(0));
}

/* The arguments must be popped after each landing, or the stack would grow. */
NOINLINE static void throw_with_stack_arguments(long n)
{
    long first_address = 0;
    for (long i = 0; i < 3; i = hide_value(i + 1)) {
        zcx_try {
            take_arguments_pointer(n, n, n, n, n, n, n, n, n, n, (LargeArgument){.words[4] = n});
        }
        zcx_catch(failure) {
            if (i == 2)
                zcx_rethrow();
        }
        long address = get_frame_address();
        require(!i || address == first_address);
        first_address = address;
    }
}

/* Both compilers need a second register for this frame, and gcc a DWARF expression. */
NOINLINE static void throw_realigned_with_vla(long code)
{
    alignas(64) long aligned = code;
    char array[get_array_size(code)];
    hide_value((long)&aligned + (long)array);
    zcx_defer
        require(aligned == code);
    throw_with_stack_arguments(code);
}

static void check_repeatedly(Function *function)
{
    for (long code = 0; code < 2L * WARM_UP_COUNT; code++)
        check_landing(function, code);
}

static void test_common_layouts(void)
{
    static Function *const throwers[] = {throw_failure,
                                         throw_with_live_registers,
                                         throw_with_vla,
                                         throw_with_alloca,
                                         throw_realigned,
                                         throw_with_large_frame,
                                         throw_with_stack_arguments};
    for (size_t i = 0; i < ARRAY_LENGTH(throwers); i++)
        check_repeatedly(throwers[i]);
    require_fast_path_since(0);
}

static void test_rare_layouts(void)
{
    check_repeatedly(throw_realigned_with_vla);
    require(atomic_load(&libgcc_throw_count) == 0);
}

/* ---- One throw, whose type or caller then changes ---- */

NOINLINE static void rethrow_exception(const zcx_error *exception)
{
    zcx_rethrow(exception);
}

NOINLINE static int catch_either(const zcx_error *exception)
{
    zcx_try {
        rethrow_exception(exception);
    }
    zcx_catch(failure) {
        return 1;
    }
    zcx_catch(other_failure) {
        return 2;
    }
    return 0;
}

NOINLINE static int catch_one(const zcx_error *exception)
{
    zcx_try {
        rethrow_exception(exception);
    }
    zcx_catch(other_failure) {
        return 3;
    }
    return 0;
}

NOINLINE static int catch_in_caller(const zcx_error *exception)
{
    zcx_try {
        return catch_one(exception);
    }
    zcx_catch_all() {
        return 4;
    }
    return 0;
}

static void test_changed_type_and_caller(void)
{
    zcx_error *const exceptions[] = {zcx_attempt(throw_failure(0)),
                                     zcx_attempt(zcx_throw(other_failure))};
    static int (*const callers[])(const zcx_error *) = {catch_either, catch_in_caller};
    static const int expected[2][2] = {{1, 2}, {4, 3}};
    for (int cached_variant = 0; cached_variant < 4; cached_variant++)
        for (int i = 0; i < WARM_UP_COUNT + 4; i++) {
            int variant = i < WARM_UP_COUNT ? cached_variant : i - WARM_UP_COUNT;
            require(callers[variant / 2](exceptions[variant % 2]) ==
                    expected[variant / 2][variant % 2]);
        }
    zcx_release(exceptions[0]);
    zcx_release(exceptions[1]);
    require_fast_path_since(0);
}

/* ---- With AddressSanitizer ---- */

/* Such code does not clear the poison of earlier frames before it reuses their stack memory. */
[[gnu::no_sanitize("address")]] NOINLINE static void use_stack(void)
{
    char bytes[16 << 10];
    void *(*volatile checked_memset)(void *, int, size_t) = memset;
    checked_memset(bytes, 0, sizeof bytes);
}

[[gnu::no_sanitize("address")]] NOINLINE static void throw_uninstrumented(long code)
{
    zcx_throw(failure, .code = code);
}

NOINLINE static void throw_with_red_zones(long code)
{
    char bytes[100], array[get_array_size(code)];
    hide_value((long)bytes + (long)array);
    Function *volatile unknown = throw_uninstrumented;
    unknown(code);
}

static void test_stack_is_unpoisoned(void)
{
    for (long code = 0; code < WARM_UP_COUNT; code++) {
        require(catch_code(throw_with_red_zones, code) == code);
        use_stack();
    }
}

RUN_CASES(CASE(test_common_layouts), CASE(test_rare_layouts), CASE(test_changed_type_and_caller),
          CASE(test_stack_is_unpoisoned))
