/* Mechanisms that return a failure to the caller: an error code, or a result in two registers. */
#include "bench/workloads/mechanisms/failure_state.h"

#ifdef WITH_codes
typedef int Result;
#define OUT , long *out
#define CALL(variable, function, ...)                                  \
    do {                                                               \
        if (__builtin_expect((function)(__VA_ARGS__, &(variable)), 0)) \
            goto failed;                                               \
    } while (0)
#define RETURN(value) return *out = (value), 0
#define FAILED 1
#else
typedef struct {
    long value;
    long has_failed;
} Result;
#define OUT
#define CALL(variable, function, ...)               \
    do {                                            \
        Result result = (function)(__VA_ARGS__);    \
        if (__builtin_expect(result.has_failed, 0)) \
            goto failed;                            \
        (variable) = result.value;                  \
    } while (0)
#define RETURN(value) return (Result){(value), 0}
#define FAILED ((Result){0, 1})
#endif

#define FINISH(value)        \
    RETURN(value);           \
    failed:                  \
    __attribute__((unused)); \
    return FAILED
#define RAISE goto failed
#define PROPAGATE goto failed
#define ENTER(...)        \
    {                     \
        __label__ failed; \
        __VA_ARGS__;      \
        goto done;        \
    failed:;              \
    }
