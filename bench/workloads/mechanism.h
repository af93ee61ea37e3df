/* The workloads are written once, in these macros, as both C and C++, and built with each
 * error-handling mechanism.
 *
 *   Result f(long n OUT) { ...; FINISH(value); }     a function that may fail
 *   CALL(variable, f, arguments)                     calls f, and propagates its failure
 *   FAIL, FAIL_PLAIN, FAIL_LARGE, FAIL_FORMATTED
 *   TRY(body) CATCH(type, handler)... END_TRY        a handler sees CODE, PAYLOAD, MESSAGE, RETHROW
 *   FINALLY(body, cleanup), ON_FAILURE(body, cleanup)
 *   BEGIN_HANDLING ... END_HANDLING                  enclose all of these in a function
 *   SETJMP_VOLATILE                                  qualifies a local that a body modifies
 */
#ifndef ZCX_BENCH_MECHANISM_H
#define ZCX_BENCH_MECHANISM_H

#include <stdio.h>

#define NOT_INLINED __attribute__((noinline))
/* Hides a value from the optimiser, at no cost. */
#define OPAQUE(variable) __asm__ volatile("" : "+r"(variable))

typedef struct {
    long words[128];
} Payload;

#if defined WITH_codes || defined WITH_result
#include "bench/workloads/mechanisms/error_codes.h"
#else
typedef long Result;
#define OUT
#define CALL(variable, function, ...) ((variable) = (function)(__VA_ARGS__))
#define RETURN(value) return (value)
#define FINISH(value) return (value)
#define CAN_CROSS_PLAIN_C
#if defined __cplusplus
#include "bench/workloads/mechanisms/cxx.h"
#elif defined WITH_setjmp || defined WITH_sigsetjmp || defined WITH_builtin || defined WITH_region
#include "bench/workloads/mechanisms/setjmp_based.h"
#else
#include "bench/workloads/mechanisms/zcx.h"
#endif
#endif

#ifndef BEGIN_HANDLING
#define BEGIN_HANDLING
#define END_HANDLING
#endif
#ifndef SETJMP_VOLATILE
#define SETJMP_VOLATILE
#endif

/* Runs one iteration of a workload. A correct run returns `iteration`. */
typedef Result WorkloadFunction(long parameter, long iteration OUT);

#endif
