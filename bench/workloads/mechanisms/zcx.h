/* zcx. With ZCX_CACHE=0 in the environment, the same program measures its slow path. */
#include <zcx.h>

zcx_exception(failure, zcx_error, long code;);
zcx_exception(large_failure, failure, Payload payload;);
zcx_exception(formatted_failure, failure);

#define DECLARE zcx_exception
#define FAIL_PLAIN zcx_throw
#define FAIL(number) zcx_throw(failure, .code = (number))
#define FAIL_LARGE(value) zcx_throw(large_failure, .payload = (value))
#define FAIL_FORMATTED(...) zcx_throwf(formatted_failure, __VA_ARGS__)
#define CODE caught->code
#define PAYLOAD caught->payload
#define MESSAGE zcx_message(caught)
#define RETHROW zcx_rethrow()

#define TRY(...)     \
    zcx_try {        \
        __VA_ARGS__; \
    }
#define CATCH(name, ...)      \
    zcx_catch(name, caught) { \
        __VA_ARGS__;          \
    }
#define END_TRY
#define FINALLY(body, cleanup) \
    {                          \
        zcx_defer              \
            cleanup;           \
        body;                  \
    }
#define ON_FAILURE(body, cleanup) \
    {                             \
        zcx_errdefer              \
            cleanup;              \
        body;                     \
    }
