/* zcx's forms without their prefix. Include this after any header that uses these words as names.
 */
#ifndef ZCX_KEYWORDS_H
#define ZCX_KEYWORDS_H

/* Its macros draw no warnings through -I either. */
#if __INCLUDE_LEVEL__
#pragma GCC system_header
#endif

#include <zcx.h>

#define try zcx_try
#define finally zcx_finally
#define defer zcx_defer
#define errdefer zcx_errdefer
#define retry zcx_retry
#define noexcept zcx_noexcept

/* These take arguments, so that a variable or a field may still have the name. */
/* clang-format off */
#define exception(...) zcx_exception(__VA_ARGS__)
#define owning_exception(...) zcx_owning_exception(__VA_ARGS__)
#define catch(...) zcx_catch(__VA_ARGS__)
#define catch_all(...) zcx_catch_all(__VA_ARGS__)
#define on_exception(...) zcx_on_exception(__VA_ARGS__)
#define throw(...) zcx_throw(__VA_ARGS__)
#define throwf(...) zcx_throwf(__VA_ARGS__)
#define throw_with(...) zcx_throw_with(__VA_ARGS__)
#define rethrow(...) zcx_rethrow(__VA_ARGS__)
#define throws(...) zcx_throws(__VA_ARGS__)
#define is_noexcept(...) zcx_is_noexcept(__VA_ARGS__)
#define jump(...) zcx_jump(__VA_ARGS__)
#define when(...) zcx_when(__VA_ARGS__)
#define would_catch(...) zcx_would_catch(__VA_ARGS__)
#define attempt(...) zcx_attempt(__VA_ARGS__)
#define check_errno(...) zcx_check_errno(__VA_ARGS__)
#define require(...) zcx_require(__VA_ARGS__)
#define ensure(...) zcx_ensure(__VA_ARGS__)
/* clang-format on */

#endif
