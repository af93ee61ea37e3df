/* Macros that define workloads. Each workload takes one parameter, usually a frame count. */
#ifndef ZCX_BENCH_WORKLOAD_H
#define ZCX_BENCH_WORKLOAD_H

#include "bench/workloads/mechanism.h"

/* main.c looks up workload_NAME with dlsym, and first calls setup_NAME if it exists. */
#ifdef __cplusplus
#define EXPORTED extern "C"
#else
#define EXPORTED extern
#endif
#define WORKLOAD(name)                         \
    EXPORTED WorkloadFunction workload_##name; \
    Result workload_##name
#define SETUP(name)                             \
    EXPORTED void setup_##name(long parameter); \
    void setup_##name

/* Defined in leaf_functions.c. return_iteration fails if `iteration` is negative. */
WorkloadFunction return_iteration;
void count_cleanup(long *count);
long hash_number(long number);

/* One frame of a call chain. It keeps two values live across its call, as real functions do. */
#define CHAIN_FRAME(name, next)                                          \
    NOT_INLINED static Result name(long frame_count, long iteration OUT) \
    {                                                                    \
        if (frame_count == 1)                                            \
            FAIL(iteration);                                             \
        long value;                                                      \
        CALL(value, next, frame_count - 1, iteration);                   \
        OPAQUE(value);                                                   \
        FINISH(value * frame_count + iteration + __COUNTER__);           \
    }

/* Defines name0 to name9. Each calls the next, and name9 calls name0. */
#define CALL_CYCLE(name)             \
    static WorkloadFunction name##0; \
    CHAIN_FRAME(name##9, name##0)    \
    CHAIN_FRAME(name##8, name##9)    \
    CHAIN_FRAME(name##7, name##8)    \
    CHAIN_FRAME(name##6, name##7)    \
    CHAIN_FRAME(name##5, name##6)    \
    CHAIN_FRAME(name##4, name##5)    \
    CHAIN_FRAME(name##3, name##4)    \
    CHAIN_FRAME(name##2, name##3) CHAIN_FRAME(name##1, name##2) CHAIN_FRAME(name##0, name##1)

/* A workload that calls `callee`, catches `type`, and returns `result`. */
#define CATCHING_WORKLOAD(name, callee, type, result)                               \
    WORKLOAD(name)(long frame_count, long iteration OUT)                            \
    {                                                                               \
        long value;                                                                 \
        BEGIN_HANDLING TRY(CALL(value, callee, frame_count, iteration); value = -1) \
            CATCH(type, value = (result)) END_TRY END_HANDLING FINISH(value);       \
    }

#endif
