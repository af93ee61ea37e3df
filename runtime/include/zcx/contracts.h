/* zcx_require and zcx_ensure, in the mode that --zcx-contracts chooses. Include <zcx.h> instead. */
#ifndef ZCX_CONTRACTS_H
#define ZCX_CONTRACTS_H

#if defined __ZCX_CONTRACTS_ignore__
#define __ZCX_CONTRACT(text, ...) ((void)(0 && (__VA_ARGS__)))
#elif defined __ZCX_CONTRACTS_assume__
#define __ZCX_CONTRACT(text, ...) ((__VA_ARGS__) ? (void)0 : __builtin_unreachable())
#elif defined __ZCX_CONTRACTS_abort__
#define __ZCX_CONTRACT(text, ...)         \
    (__builtin_expect(!!(__VA_ARGS__), 1) \
         ? (void)0                        \
         : __zcx_abort(__zcx_create_formatted(__ZCX_ORIGIN(zcx_contract_error), "%s", text)))
#else
#define __ZCX_CONTRACT(text, ...) \
    (__builtin_expect(!!(__VA_ARGS__), 1) ? (void)0 : zcx_throwf(zcx_contract_error, "%s", text))
#endif

#define zcx_require(...) __ZCX_CONTRACT("zcx_require(" #__VA_ARGS__ ") failed", __VA_ARGS__)

/* As a defer that does not run for an exception. */
#ifdef __ZCX_CONTRACTS_ignore__
#define zcx_ensure zcx_require
#else
#define zcx_ensure(...) \
    __zcx_on_success __ZCX_CONTRACT("zcx_ensure(" #__VA_ARGS__ ") failed", __VA_ARGS__)
#endif

#endif
