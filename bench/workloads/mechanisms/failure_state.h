/* State that the plain C mechanisms share: the thread's last failure, and matching of its type.
 * Each mechanism defines RAISE, PROPAGATE, and ENTER(body), which jumps to `done` unless `body`
 * fails. */
#ifndef ZCX_BENCH_FAILURE_STATE_H
#define ZCX_BENCH_FAILURE_STATE_H

typedef struct FailureType {
    const struct FailureType *parent;
} FailureType;

typedef struct {
    const FailureType *type;
    long code;
    char message[128];
    Payload payload;
} Failure;

#define PER_THREAD __thread __attribute__((weak, tls_model("initial-exec")))
PER_THREAD Failure last_failure;

#define DECLARE(name, parent) __attribute__((weak)) const FailureType name = {&(parent)}
__attribute__((weak)) const FailureType failure = {NULL};
DECLARE(large_failure, failure);
DECLARE(formatted_failure, failure);

static inline int is_failure_of_type(const FailureType *expected)
{
    const FailureType *type = last_failure.type;
    while (type && type != expected)
        type = type->parent;
    return type != NULL;
}

#define FAIL_PLAIN(name)             \
    do {                             \
        last_failure.type = &(name); \
        RAISE;                       \
    } while (0)
#define FAIL(number)                  \
    do {                              \
        last_failure.code = (number); \
        FAIL_PLAIN(failure);          \
    } while (0)
#define FAIL_LARGE(value)               \
    do {                                \
        last_failure.payload = (value); \
        FAIL_PLAIN(large_failure);      \
    } while (0)
#define FAIL_FORMATTED(...)                                                       \
    do {                                                                          \
        snprintf(last_failure.message, sizeof last_failure.message, __VA_ARGS__); \
        FAIL_PLAIN(formatted_failure);                                            \
    } while (0)
#define CODE last_failure.code
#define PAYLOAD last_failure.payload
#define MESSAGE last_failure.message
#define RETHROW PROPAGATE

#define TRY(...)        \
    {                   \
        __label__ done; \
        ENTER(__VA_ARGS__)
#define CATCH(name, ...)               \
    if (is_failure_of_type(&(name))) { \
        __VA_ARGS__;                   \
        goto done;                     \
    }
#define END_TRY \
    PROPAGATE;  \
    done:;      \
    }
#define ON_FAILURE(body, cleanup) \
    TRY(body) cleanup;            \
    END_TRY
#define FINALLY(body, cleanup)             \
    {                                      \
        ON_FAILURE(body, cleanup) cleanup; \
    }

#endif
