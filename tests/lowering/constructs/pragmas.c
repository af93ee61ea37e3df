/* Pragmas apply to the text that they apply to without annotations. */
#include <fenv.h>
#include <stddef.h>

#include "context.h"

#define ALIGNMENT 2
#define FACTOR (ALIGNMENT * 2)

static typeof(1) get_five(void) { return 5; }

static void test_pack(void)
{
    BEGIN
    PRINT(sizeof(struct { char tag; int value; }));
#pragma pack(push, 1)
    PRINT(sizeof(struct { char tag; int value; }));
    END
    BEGIN
    PRINT(sizeof(struct { char tag; int value; }));
#pragma pack(pop)
    END
    BEGIN
    PRINT(sizeof(struct { char tag; int value; }));
    END
#pragma pack(ALIGNMENT)
    PRINT(sizeof(struct { char tag; int value; }));
#pragma pack()
}

static void test_byte_order_and_layout(void)
{
    BEGIN
    PRINT(((union { int number; char bytes[4]; }){1}).bytes[0]);
    PRINT(sizeof(struct { char low : 1; int high : 1; }));
    END
#ifdef __clang__
#pragma ms_struct on
    PRINT(sizeof(struct { char low : 1; int high : 1; }));
#pragma ms_struct off
#else
#pragma scalar_storage_order big-endian
    PRINT(((union { int number; char bytes[4]; }){1}).bytes[0]);
#pragma scalar_storage_order default
#endif
}

static void test_floating_point(void)
{
#pragma STDC FENV_ACCESS ON
#pragma STDC FP_CONTRACT OFF
    BEGIN
    {
#pragma STDC CX_LIMITED_RANGE ON
#ifdef __clang__
#pragma clang fp reassociate(off)
#pragma float_control(except, on)
#endif
        volatile double one = 1;
        fesetround(FE_UPWARD);
        volatile double third = one / 3;
        fesetround(FE_TONEAREST);
        PRINT(third > 1.0 / 3);
    }
    END
}

static void test_loops(void)
{
    BEGIN
    int sum = 0;
#pragma GCC unroll 4
    for (int i = 0; i < 8; i++) sum += i;
#ifdef __clang__
#pragma unroll FACTOR
    for (int i = 0; i < 8; i++) sum += i;
#pragma clang loop vectorize(disable) interleave_count(ALIGNMENT)
#else
#pragma GCC novector
#pragma GCC ivdep
#endif
    while (sum < 100) sum++;
    PRINT(sum);
    END
}

static void test_without_effect_on_code(void)
{
    BEGIN
#pragma region numbers
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-variable"
    int unused;
#pragma GCC diagnostic pop
#pragma endregion
#pragma GCC visibility push(default)
    extern int puts(const char *);
#pragma GCC visibility pop
#ifdef __clang__
#pragma clang attribute push(__attribute__((annotate("a"))), apply_to = variable(is_local))
    int annotated = 0;
#pragma clang attribute pop
#endif
#pragma unknown to both
    puts("done");
    END
}

static void test_openmp(void)
{
    BEGIN
    auto shared = 0;
    int old, sum = 0;
#pragma omp atomic write
    shared = get_five();
#pragma omp atomic capture
    { old = shared; shared = shared + get_five(); }
#pragma omp parallel for reduction(+ : sum) num_threads(ALIGNMENT)
    for (int id = 0; id < 10; id++) sum += id;
#ifndef __clang__
    [[omp::directive(atomic update)]] shared = shared + get_five();
#pragma omp unroll partial(2)
    for (int i = 0; i < 4; i++) sum++;
#endif
    PRINT(shared + old + sum);
#pragma omp barrier
    END
}

int main(void)
{
    test_pack();
    test_byte_order_and_layout();
    test_floating_point();
    test_loops();
    test_without_effect_on_code();
    test_openmp();
}
