/* Declarations from which the generator reads the compiler, its dialect of C and zcx-cc's options.
 * Include <zcx.h> instead of this file. */
#ifndef ZCX_DIALECT_H
#define ZCX_DIALECT_H

#ifdef __ZCX_ABORT__
typedef char __zcx_without_tables;
#endif
#ifdef __ZCX_FAULTS__
typedef char __zcx_with_faults;
#endif
#ifdef __clang__
typedef char __zcx_compiled_by_clang;
#endif
#ifdef __x86_64__
typedef char __zcx_for_x86_64;
#endif
#ifdef __BLOCKS__
typedef char __zcx_with_blocks;
#endif
#ifdef __STDC_VERSION__
typedef char __zcx_c_version[__STDC_VERSION__];
#endif
#ifdef __STRICT_ANSI__
typedef char __zcx_strict_iso;
#endif

/* zcx-cc first gives a file that seems to have no annotations straight to the compiler. These make
 * that attempt fail if it has one, even where C allows an implicit declaration. */
#ifdef __ZCX_ASSUME_UNANNOTATED__
#undef zcx_noexcept
#undef zcx_throws
#define zcx_noexcept zcx_noexcept
#define zcx_throws zcx_throws
extern __attribute__((__unavailable__)) char zcx_try, zcx_catch, zcx_catch_all, zcx_finally,
    zcx_defer, zcx_errdefer, zcx_on_exception, zcx_retry, zcx_jump, zcx_when, zcx_is_noexcept,
    zcx_noexcept, zcx_throws, __zcx_on_success;
#if defined __clang__ ? __clang_major__ < 22 : __GNUC__ < 16
#error the generator reports an old compiler
#endif
#endif

/* How a compound assignment to an atomic object computes in floating point. */
#ifdef __NO_TRAPPING_MATH__
typedef char __zcx_without_trapping_math;
#endif
#ifdef _SOFT_FLOAT
typedef char __zcx_without_x87;
#endif
#if defined __x86_64__ && !defined __SSE_MATH__
typedef char __zcx_without_sse_math;
#endif
#if __FLT_EVAL_METHOD__ == 2
typedef char __zcx_evaluates_as_long_double;
#elif defined __FLT_EVAL_METHOD_TS_18661_3__ && __FLT_EVAL_METHOD_TS_18661_3__ == 16
typedef char __zcx_without_excess_precision;
#endif

#endif
