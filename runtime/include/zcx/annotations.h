/* The words that the generator lowers. Include <zcx.h> instead of this file. */
#ifndef ZCX_ANNOTATIONS_H
#define ZCX_ANNOTATIONS_H

#ifdef __ZCX__
#define __ZCX_NEEDS_DRIVER (void)0
#else
/* Only an assembler objects to this, so an editor shows no error. */
#define __ZCX_REFUSAL ".error \"this file uses zcx: compile it with zcx-cc\""
#define __ZCX_NEEDS_DRIVER __extension__({ __asm__ __volatile__(__ZCX_REFUSAL); })
#endif

#if defined __ZCX__ && !defined __ZCX_CHECK__

/* The words stay in the preprocessed text. */
#define zcx_try zcx_try
#define zcx_catch zcx_catch
#define zcx_catch_all zcx_catch_all
#define zcx_finally zcx_finally
#define zcx_defer zcx_defer
#define zcx_errdefer zcx_errdefer
#define zcx_on_exception zcx_on_exception
#define zcx_retry zcx_retry
#define zcx_jump zcx_jump
#define zcx_when zcx_when
#define zcx_is_noexcept zcx_is_noexcept

/* A file that only calls functions with these specifiers is compiled as it is. */
#ifdef __ZCX_UNANNOTATED__
#define zcx_noexcept __attribute__((__nothrow__))
#define zcx_throws(...)
#else
#define zcx_noexcept zcx_noexcept
#define zcx_throws zcx_throws
#endif

/* zcx_rethrow([exception]) The generator fills in a missing argument. */
#define zcx_rethrow(...) __zcx_rethrow(__VA_ARGS__)

#else
#define __ZCX_HAS_STAND_INS
#endif

/* Both are always included, so that a dependency file covers every run of the compiler. */
#include "dialect.h"
#include "stand_ins.h"

#endif
