/* Each file here is plain C, with the constructs under test between BEGIN and END. CONTEXT selects the
 * annotations around them, and the output must be the same in every context. */
#ifndef ZCX_TEST_CONTEXT_H
#define ZCX_TEST_CONTEXT_H

#include <stdio.h>
#include <stdlib.h>

#define PRINT(value) printf("%d: %s = %lld\n", __LINE__, #value, (long long)(value))
#define HAS_TYPE(expression, type) _Generic(expression, type: 1, default: 0)

static volatile int zero;

#if !CONTEXT
#define BEGIN {
#define END }
#else
#include <zcx.h>

static void throw_error(void)
{
    if (!zero)
        zcx_throw(zcx_error);
}

/* clang-format off */
#if CONTEXT == 1 /* in a try, after a defer */
#define BEGIN zcx_try { zcx_defer fflush(stdout);
#define END throw_error(); abort(); } zcx_catch_all() {}
#elif CONTEXT == 2 /* deferred, with a copy for each exit */
#define BEGIN { zcx_defer {
#define END } if (zero) return; fflush(stdout); }
#elif CONTEXT == 3 /* deferred, and run by an exception */
#define BEGIN zcx_try { zcx_defer {
#define END } throw_error(); } zcx_catch_all() {}
#elif CONTEXT == 4 /* in a clause */
#define BEGIN zcx_try throw_error(); zcx_catch_all() {
#define END } zcx_finally fflush(stdout);
#endif
/* clang-format on */
#endif

#endif
