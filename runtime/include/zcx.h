/* zcx: zero-cost exceptions for C. Compile with zcx-cc.
 *
 * This header includes nothing of libc, so it may come before the feature macros. */
#ifndef ZCX_H
#define ZCX_H

/* Its macros draw no warnings through -I either. */
#if __INCLUDE_LEVEL__
#pragma GCC system_header
#endif

/* zcx-cc first passes a file straight to the compiler. This missing header makes that fail. */
#ifdef __ZCX_ASSUME_PLAIN__
#include <zcx/this-file-needs-the-generator>
#endif

/* zcx-cc finds this name in the preprocessed text, and refuses the compiler. */
#define __ZCX_OLD_COMPILER(name, major, minor) __ZCX_OLD_COMPILER_NAME(name, major, minor)
#define __ZCX_OLD_COMPILER_NAME(name, major, minor) __zcx_old_##name##_##major##_##minor
#if defined __ZCX__ && defined __clang__ && __clang_major__ < 22
typedef char __ZCX_OLD_COMPILER(clang, __clang_major__, __clang_minor__);
#elif defined __ZCX__ && !defined __clang__ && __GNUC__ < 16
typedef char __ZCX_OLD_COMPILER(GCC, __GNUC__, __GNUC_MINOR__);
#endif

#include "zcx/abi.h"

/* ---- Types ---- */

typedef struct zcx_error {
    char __zcx_root;
} zcx_error;

/* zcx_exception(name, parent[, fields]); clang's -pedantic warns of a missing variadic argument
 * unless the macro pastes a comma, and in C89 of an empty one. */
#ifdef __clang__
#define zcx_exception(name, parent, ...) \
    __ZCX_DISCARD(, ##__VA_ARGS__)       \
    zcx_owning_exception(name, parent, __ZCX_NULL __VA_OPT__(, ) __VA_ARGS__)
#else
#define zcx_exception(name, parent, ...) zcx_owning_exception(name, parent, __ZCX_NULL, __VA_ARGS__)
#endif

/* The same, with a function void release(void *exception) that frees what the fields own. */
#define zcx_owning_exception(name, parent, release, ...) \
    __ZCX_DISCARD(, ##__VA_ARGS__)                       \
    typedef struct name name;                            \
    struct name {                                        \
        parent base;                                     \
        __VA_ARGS__                                      \
    };                                                   \
    __ZCX_DESCRIBE(name, &__ZCX_TYPE(parent), release, #__VA_ARGS__)

/* clang can warn of the use of a variable that has the GNU attribute. The generator needs that one,
 * since it adds an asm label before it. */
#if defined __clang__ && __clang_major__ >= 22 && \
    (!defined __ZCX__ || defined __ZCX_CHECK__ || defined __ZCX_UNANNOTATED__)
#define __ZCX_MAYBE_UNUSED [[__maybe_unused__]]
#else
#define __ZCX_MAYBE_UNUSED __attribute__((__unused__))
#endif

#ifdef __cplusplus
#define __ZCX_NULL __null
#else
#define __ZCX_NULL ((void *)0)
#endif
#define __ZCX_DISCARD(...)
#define __ZCX_PASTE(left, right) left##right
#define __ZCX_TYPE(name) __ZCX_PASTE(__zcx_type_, name).__zcx_head
#define __ZCX_QUOTE(name) #name
#define __ZCX_DESCRIBE(name, parent, release, fields)                                              \
    __extension__ static struct {                                                                  \
        struct __zcx_type __zcx_head;                                                              \
        char __zcx_text[(sizeof(__ZCX_QUOTE(name) "\0" fields) + 7) / 8 * 8];                      \
    } __ZCX_PASTE(__zcx_type_, name) __ZCX_MAYBE_UNUSED                                            \
        __attribute__((__aligned__(8))) = {{__ZCX_TYPE_FORMAT, sizeof(name), __alignof__(name), 0, \
                                            parent, release, __ZCX_NULL, 0, 0},                    \
                                           __ZCX_QUOTE(name) "\0" fields}

__ZCX_DESCRIBE(zcx_error, __ZCX_NULL, __ZCX_NULL, "");
zcx_exception(zcx_logic_error, zcx_error, );
zcx_exception(zcx_runtime_error, zcx_error, );
zcx_exception(zcx_contract_error, zcx_logic_error, );
zcx_exception(zcx_system_error, zcx_runtime_error, int code;);
zcx_exception(zcx_fault, zcx_runtime_error, void *address;);
zcx_exception(zcx_arithmetic_fault, zcx_fault, );
zcx_exception(zcx_memory_fault, zcx_fault, );
zcx_exception(zcx_stack_overflow, zcx_fault, );

/* Stands for another language's exception. It is a root of its own, so zcx_catch_all passes it. */
typedef struct zcx_foreign {
    void *__zcx_header;
} zcx_foreign;
__ZCX_DESCRIBE(zcx_foreign, __ZCX_NULL, __ZCX_NULL, "");

/* ---- Looking at an exception: each takes a pointer, of any type, to a thrown one ---- */

struct _IO_FILE;

__ZCX_API const char *zcx_name(const void *) __attribute__((__nothrow__));
__ZCX_API const char *zcx_message(const void *) __attribute__((__nothrow__));
__ZCX_API const char *zcx_file(const void *) __attribute__((__nothrow__));
__ZCX_API int zcx_line(const void *) __attribute__((__nothrow__));
__ZCX_API const char *zcx_function(const void *) __attribute__((__nothrow__));
__ZCX_API zcx_error *zcx_cause(const void *) __attribute__((__nothrow__));
__ZCX_API void zcx_print(const void *, struct _IO_FILE *);
#define zcx_as(exception, type) ((type *)__zcx_as(exception, &__ZCX_TYPE(type)))

/* Each zcx_keep needs one zcx_release. Both take NULL too. */
__ZCX_API zcx_error *zcx_keep(const void *) __attribute__((__nothrow__));
__ZCX_API void zcx_release(const void *) __attribute__((__nothrow__));

/* The end of a catch clause. */
#if defined __ZCX__ && !defined __ZCX_CHECK__ && !defined __ZCX_UNANNOTATED__ && \
    !defined __cplusplus
extern __inline__
    __attribute__((__gnu_inline__, __always_inline__, __artificial__,
                   __no_instrument_function__)) void __zcx_end_catch(const void *__zcx_caught)
{
    __UINT64_TYPE__ *__zcx_state =
        (__UINT64_TYPE__ *)(__UINTPTR_TYPE__)__zcx_caught + __ZCX_BLOCK_STATE_INDEX;
    if (__builtin_expect(__atomic_load_n(__zcx_state, __ATOMIC_RELAXED) == __ZCX_BLOCK_IN_USE, 1))
        __atomic_store_n(__zcx_state, __ZCX_BLOCK_FREE, __ATOMIC_RELEASE);
    else
        zcx_release(__zcx_caught);
}
#endif

/* ---- Settings of the process ---- */

/* Replaces the report of an uncaught exception. NULL brings the report back. */
__ZCX_API void zcx_set_uncaught_handler(void (*)(zcx_error *)) __attribute__((__nothrow__));
__ZCX_API void zcx_record_backtraces(int) __attribute__((__nothrow__));

/* Returns 0, or -1 with errno set. Code that may fault must be compiled with --zcx-faults. */
__ZCX_API int zcx_trap_faults(void) __attribute__((__nothrow__));
#ifdef __ZCX_FAULTS__
#pragma redefine_extname pthread_create __zcx_create_thread
#endif

/* ---- Throwing ---- */

/* zcx_throw(type[, initialisers]) */
#define zcx_throw(type, ...)       \
    __ZCX_DISCARD(, ##__VA_ARGS__) \
    __ZCX_THROW(type, (__VA_ARGS__), __ZCX_THROW_IF_SMALL(type), __zcx_create(__ZCX_ORIGIN(type)))

/* zcx_throwf(type, format, ...) */
#define zcx_throwf(type, ...) zcx_throw_with(type, (), __VA_ARGS__)

/* zcx_throw_with(type, (initialisers), format, ...) */
#define zcx_throw_with(type, initialisers, ...) \
    __ZCX_THROW(type, initialisers, (void)0,    \
                __zcx_create_formatted(__ZCX_ORIGIN(type), __VA_ARGS__))

#define __ZCX_ORIGIN(type) &__ZCX_TYPE(type), __FILE__, __LINE__, __func__
#define __ZCX_UNWRAP(...) __VA_ARGS__

/* The user's expressions all run before the exception exists, since they may throw too. The value
 * is copied as bytes, since it may have const members. With memcpy, gcc would add a stack
 * protector. */
#define __ZCX_THROW(type, initialisers, shortcut, create)                                 \
    __extension__({                                                                       \
        type __zcx_value = {__ZCX_UNWRAP initialisers};                                   \
        struct __attribute__((__may_alias__)) {                                           \
            char __zcx_bytes[sizeof(type)];                                               \
        } *__zcx_storage;                                                                 \
        __ZCX_NEEDS_DRIVER;                                                               \
        shortcut;                                                                         \
        __zcx_storage = (__typeof__(__zcx_storage))create;                                \
        *__zcx_storage = *(const __typeof__(*__zcx_storage) *)(const void *)&__zcx_value; \
        __cxa_throw_zcx(__zcx_storage);                                                   \
    })

/* gcc knows by this prefix that a throw ends a recursion, and does not warn of an endless one. */
#ifdef __ZCX_ABORT__
__ZCX_API void __cxa_throw_zcx(const void *) __asm__("__zcx_abort")
    __attribute__((__noreturn__, __cold__));
#define __ZCX_THROW_IF_SMALL(type) (void)0
#else
__ZCX_API void __cxa_throw_zcx(const void *) __asm__("__zcx_throw")
    __attribute__((__noreturn__, __cold__));
__ZCX_API void __cxa_throw_zcx_small(const void *, const char *, int, const char *, __UINT64_TYPE__,
                                     __UINT64_TYPE__) __asm__("__zcx_throw_small")
    __attribute__((__noreturn__, __cold__));
#define __ZCX_THROW_IF_SMALL(type)                                                                 \
    if (sizeof(type) <= 16) {                                                                      \
        const struct {                                                                             \
            char __zcx_low[8], __zcx_high[(sizeof(type) - 1) % 8 + 1];                             \
        } *__zcx_words;                                                                            \
        __UINT64_TYPE__ __zcx_low = 0, __zcx_high = 0;                                             \
        __zcx_words = (__typeof__(__zcx_words))(const void *)&__zcx_value;                         \
        __builtin_memcpy(&__zcx_low, __zcx_words, sizeof(type) < 8 ? sizeof(type) : 8);            \
        if (sizeof(type) > 8)                                                                      \
            __builtin_memcpy(&__zcx_high, &__zcx_words->__zcx_high,                                \
                             sizeof __zcx_words->__zcx_high);                                      \
        __cxa_throw_zcx_small((const void *)((__UINTPTR_TYPE__) & __ZCX_TYPE(type) + 1), __FILE__, \
                              __LINE__, __func__, __zcx_low, __zcx_high);                          \
    } else                                                                                         \
        (void)0
#endif

#include "zcx/annotations.h"
#include "zcx/contracts.h"

/* ---- Between exceptions and values ---- */

#ifdef __ZCX_ABORT__
#pragma redefine_extname __zcx_rethrow __zcx_abort
#define zcx_would_catch(type) (sizeof(type) == 0)
#else
#define zcx_would_catch(type) __zcx_would_catch(&__ZCX_TYPE(type))
#endif

/* NULL, or the exception that left the expression, kept. */
#define zcx_attempt(...)                          \
    __extension__({                               \
        zcx_error *__zcx_kept = __ZCX_NULL;       \
        zcx_try {                                 \
            (void)(__VA_ARGS__);                  \
        }                                         \
        zcx_catch_all(__zcx_failure) {            \
            __zcx_kept = zcx_keep(__zcx_failure); \
        }                                         \
        __zcx_kept;                               \
    })

/* The call's value, unless that is -1. */
#define zcx_check_errno(...)                                                                  \
    __extension__({                                                                           \
        __auto_type __zcx_result = (__VA_ARGS__);                                             \
        if (__builtin_expect(__zcx_result == (__typeof__(__zcx_result))-1, 0))                \
            zcx_throw_with(zcx_system_error, (.code = __zcx_errno()), "%s: %s", #__VA_ARGS__, \
                           __zcx_errno_text());                                               \
        __zcx_result;                                                                         \
    })

#endif
