/* Builds unchanged Lua 5.4 or 5.5 on zcx in place of setjmp:
 * CC=zcx-cc CFLAGS='-include zcx/lua.h'
 *
 * This comes before Lua's choice of feature macros, so it must include nothing of libc. */
#ifndef ZCX_LUA_H
#define ZCX_LUA_H

/* Its macros draw no warnings through -I either. */
#if __INCLUDE_LEVEL__
#pragma GCC system_header
#endif

#include <zcx.h>

/* An error or a yield. Lua keeps the status and the value, so this only says where it is going. */
zcx_exception(zcx_lua_jump, zcx_error, const void *target;);

/* In 5.4, the record of a protected call has a member of this type. Only the record's address is
 * used. */
#define luai_jmpbuf char

#define LUAI_THROW(state, record)                    \
    __extension__({                                  \
        __ZCX_LUA_BEFORE_THROW                       \
        zcx_throw(zcx_lua_jump, .target = (record)); \
    })

/* 5.4 passes a statement, and 5.5 a function and its argument. */
#define LUAI_TRY(state, record, ...) \
    __ZCX_LUA_THIRD(__VA_ARGS__, __ZCX_LUA_TRY_CALL, __ZCX_LUA_TRY, )(state, record, __VA_ARGS__)
#define __ZCX_LUA_THIRD(...) __ZCX_LUA_THIRD_OF(__VA_ARGS__)
#define __ZCX_LUA_THIRD_OF(first, second, third, ...) third
#define __ZCX_LUA_TRY_CALL(state, record, function, argument) \
    __ZCX_LUA_TRY(state, record, (function)(state, argument);)

/* Any other exception would leave the state in the middle of a call, so it becomes a Lua error.
 * A second round raises that, since Lua's message handler may throw again. The outer try is for
 * running out of memory while making the message. */
#define __ZCX_LUA_TRY(state, record, body)                               \
    {                                                                    \
        __ZCX_LUA_BEFORE_TRY                                             \
        int __zcx_has_message = 0;                                       \
        do {                                                             \
            zcx_try {                                                    \
                zcx_try {                                                \
                    if (__zcx_has_message) {                             \
                        __zcx_has_message = 0;                           \
                        lua_error(state);                                \
                    } else {                                             \
                        body                                             \
                    }                                                    \
                }                                                        \
                __ZCX_LUA_CATCH_JUMP(record)                             \
                zcx_catch_all(__zcx_other) {                             \
                    __ZCX_LUA_PUSH_MESSAGE(state, zcx_name(__zcx_other), \
                                           zcx_message(__zcx_other));    \
                    __zcx_has_message = 1;                               \
                }                                                        \
            }                                                            \
            __ZCX_LUA_CATCH_JUMP(record)                                 \
        } while (__zcx_has_message);                                     \
    }

/* After a throw the processor mispredicts each return, so an error or a yield is up to a tenth
 * faster if the function that holds the try is inlined. The clauses make it look too large for
 * that. */
/* clang-format off */
#ifdef __clang__
/* clang needs the attribute before the definition. ldo.c has one LUAI_THROW just before that, and
 * one LUAI_TRY in it. The macro ldo_c, which is defined as empty, identifies that file. */
#define __ZCX_LUA_BEFORE_THROW __ZCX_LUA_IF_EMPTY(ldo_c, __ZCX_LUA_PRAGMA) \
    ("clang attribute __zcx.push(__attribute__((__always_inline__)), apply_to = function)")
#define __ZCX_LUA_BEFORE_TRY __ZCX_LUA_IF_EMPTY(ldo_c, __ZCX_LUA_PRAGMA)("clang attribute __zcx.pop")
#define __ZCX_LUA_PRAGMA(text) _Pragma(text)
#define __ZCX_LUA_IF_EMPTY(word, macro) \
    __ZCX_LUA_THIRD(__ZCX_PASTE(__ZCX_LUA_EMPTY_, word), macro, __ZCX_DISCARD, )
#define __ZCX_LUA_EMPTY_ ,
#else
#define __ZCX_LUA_BEFORE_THROW
#define __ZCX_LUA_BEFORE_TRY                                                \
    _Pragma("GCC diagnostic push")                                          \
    _Pragma("GCC diagnostic ignored \"-Wredundant-decls\"")                 \
    _Pragma("GCC diagnostic ignored \"-Wnested-externs\"")                  \
    extern __inline__ __typeof__(luaD_rawrunprotected) luaD_rawrunprotected \
        __attribute__((__always_inline__));                                 \
    _Pragma("GCC diagnostic pop")
#endif
/* clang-format on */

#define __ZCX_LUA_PUSH_MESSAGE(state, name, message) \
    lua_pushfstring(state, "%s%s%s", name, *(message) ? ": " : "", message)

/* An error in a thread with no protected call goes to the main thread's, past any nearer one. */
#define __ZCX_LUA_CATCH_JUMP(record)        \
    zcx_catch(zcx_lua_jump, __zcx_jump) {   \
        if (__zcx_jump->target != (record)) \
            zcx_rethrow();                  \
    }

#endif
