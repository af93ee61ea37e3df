/* The interface of the CException library, on zcx. Include this in place of "CException.h", compile
 * with zcx-cc, and leave CException.c out.
 *
 * CEXCEPTION_NUM_ID and CEXCEPTION_GET_ID may stay, unused: a throw searches its own stack. */
#ifndef ZCX_CEXCEPTION_H
#define ZCX_CEXCEPTION_H

/* Its macros draw no warnings through -I either. */
#if __INCLUDE_LEVEL__
#pragma GCC system_header
#endif

#ifdef CEXCEPTION_USE_CONFIG_FILE
#include "CExceptionConfig.h"
#endif

#include <zcx.h>

#ifndef CEXCEPTION_T
#define CEXCEPTION_T unsigned int
#endif

/* The code that stands for no exception. */
#ifndef CEXCEPTION_NONE
#define CEXCEPTION_NONE 0x5A5A5A5A
#endif

/* What Throw throws, so that zcx_catch can take it too. */
zcx_exception(zcx_cexception, zcx_error, CEXCEPTION_T code;);

/* ---- Throwing ---- */

#ifdef CEXCEPTION_NO_CATCH_HANDLER

/* If the hook returns, so does Throw. */
static __inline__ void Throw(CEXCEPTION_T __zcx_code)
{
    if (zcx_would_catch(zcx_cexception))
        zcx_throw(zcx_cexception, .code = __zcx_code);
    CEXCEPTION_NO_CATCH_HANDLER(__zcx_code);
}

#else

/* As a macro it records the user's file and line. The function is for those who take its address.
 */
#define Throw(value) zcx_throw(zcx_cexception, .code = (value))

__attribute__((__noreturn__)) static __inline__ void(Throw)(CEXCEPTION_T __zcx_code)
{
    Throw(__zcx_code);
}

#endif

#define __ZCX_CEXCEPTION_NONE ((CEXCEPTION_T)(CEXCEPTION_NONE))
#define ExitTry() Throw(__ZCX_CEXCEPTION_NONE)

/* ---- Catching ---- */

#ifndef CEXCEPTION_HOOK_START_TRY
#define CEXCEPTION_HOOK_START_TRY
#endif
#ifndef CEXCEPTION_HOOK_HAPPY_TRY
#define CEXCEPTION_HOOK_HAPPY_TRY
#endif
#ifndef CEXCEPTION_HOOK_START_CATCH
#define CEXCEPTION_HOOK_START_CATCH
#endif

/* Deferred, so that it undoes the first hook's work when a return or a goto leaves the Try too. */
#ifdef CEXCEPTION_HOOK_AFTER_TRY
#define __ZCX_CEXCEPTION_AFTER_TRY \
    zcx_defer {                    \
        CEXCEPTION_HOOK_AFTER_TRY; \
    }
#else
#define __ZCX_CEXCEPTION_AFTER_TRY
#endif

/* The inner `if` and its `else` admit exactly one statement between Try and Catch. */
#define Try                        \
    if (1) {                       \
        CEXCEPTION_HOOK_START_TRY; \
        __ZCX_CEXCEPTION_AFTER_TRY \
        zcx_try {                  \
            if (1)

#define Catch(variable) __ZCX_CEXCEPTION_CATCH(variable, __ZCX_CEXCEPTION_LABEL(__COUNTER__))
#define __ZCX_CEXCEPTION_LABEL(number) __ZCX_PASTE(__zcx_caught_, number)

/* The user's statement stands outside the clause, so the exception is gone when it runs. Nothing
 * then leaks if it leaves by longjmp, as a failed assertion does in many test frameworks. */
/* clang-format off */
#define __ZCX_CEXCEPTION_CATCH(variable, label)                \
            else {                                             \
            }                                                  \
            CEXCEPTION_HOOK_HAPPY_TRY;                         \
        }                                                      \
        zcx_catch(zcx_cexception, __zcx_coded) {               \
            (variable) = __zcx_coded->code;                    \
            (void)(variable);                                  \
            CEXCEPTION_HOOK_START_CATCH;                       \
            if (__zcx_coded->code != __ZCX_CEXCEPTION_NONE)    \
                goto label;                                    \
        }                                                      \
    } else                                                     \
    label:
/* clang-format on */

#endif
