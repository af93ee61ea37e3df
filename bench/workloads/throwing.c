/* The workloads that throw and catch a failure. */
#include <dlfcn.h>
#include <err.h>
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "bench/workloads/workload.h"

CALL_CYCLE(call_chain)
CATCHING_WORKLOAD(frames, call_chain0, failure, CODE)

CALL_CYCLE(cold_chain)
CATCHING_WORKLOAD(new_path, cold_chain0, failure, CODE)

static WorkloadFunction *library_entry;

static void load_library(const char *suffix)
{
    char path[4096];
    snprintf(path, sizeof path, "%s%s.so", program_invocation_name, suffix);
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        errx(EXIT_FAILURE, "%s", dlerror());
    library_entry = *(WorkloadFunction **)dlsym(library, "entry");
}

SETUP(library)(long parameter)
{
    (void)parameter;
    load_library("");
}
CATCHING_WORKLOAD(library, library_entry, failure, CODE)

SETUP(library_without_id)(long parameter)
{
    (void)parameter;
    load_library("-without-id");
}
CATCHING_WORKLOAD(library_without_id, library_entry, failure, CODE)

/* ---- A cleanup in every frame ---- */

static __thread long cleanup_count;

NOT_INLINED static Result recurse_with_cleanup(long frame_count, long iteration OUT)
{
    long value;
    BEGIN_HANDLING
    FINALLY(if (frame_count == 1) FAIL(iteration - cleanup_count);
            CALL(value, recurse_with_cleanup, frame_count - 1, iteration),
            count_cleanup(&cleanup_count))
    END_HANDLING
    OPAQUE(value);
    FINISH(value);
}
CATCHING_WORKLOAD(cleanups, recurse_with_cleanup, failure, CODE + cleanup_count - frame_count)

/* ---- Caught in an intermediate frame, and rethrown ---- */

NOT_INLINED static Result catch_and_rethrow(long frame_count, long iteration OUT)
{
    long value;
    BEGIN_HANDLING
    TRY(CALL(value, call_chain0, frame_count - 1, iteration - 1))
    CATCH(failure, OPAQUE(frame_count); RETHROW)
    END_TRY
    END_HANDLING
    FINISH(value);
}
CATCHING_WORKLOAD(rethrow, catch_and_rethrow, failure, CODE + 1)

/* ---- A formatted message, and a large value ---- */

NOT_INLINED static Result fail_with_message(long frame_count, long iteration OUT)
{
    if (frame_count)
        FAIL_FORMATTED("cannot read %s at line %ld", "settings.ini", iteration & 1023);
    FINISH(0);
}
CATCHING_WORKLOAD(formatted, fail_with_message, formatted_failure, iteration + (MESSAGE[12] != 's'))

NOT_INLINED static Result fail_with_payload(long frame_count, long iteration OUT)
{
    static __thread Payload payload;
    payload.words[127] = iteration;
    Payload *source = &payload;
    OPAQUE(source);
    if (frame_count)
        FAIL_LARGE(*source);
    FINISH(0);
}
CATCHING_WORKLOAD(large_value, fail_with_payload, large_failure, PAYLOAD.words[127])

/* ---- Type matching ---- */

#define FOUR_LEVELS(name, parent) \
    DECLARE(name##1, parent);     \
    DECLARE(name##2, name##1);    \
    DECLARE(name##3, name##2);    \
    DECLARE(name, name##3)
FOUR_LEVELS(upper, failure);
FOUR_LEVELS(middle, upper);
FOUR_LEVELS(lower, middle);
FOUR_LEVELS(lowest, lower);

NOT_INLINED static Result fail_with_derived_type(long frame_count, long iteration OUT)
{
    if (frame_count)
        FAIL_PLAIN(lowest);
    FINISH(iteration);
}
CATCHING_WORKLOAD(hierarchy, fail_with_derived_type, failure, iteration)

#define FOUR_CLAUSES(name, number)       \
    CATCH(name, value = (number))        \
    CATCH(name##3, value = (number) - 1) \
    CATCH(name##2, value = (number) - 2) CATCH(name##1, value = (number) - 3)

WORKLOAD(clauses)(long frame_count, long iteration OUT)
{
    long value;
    BEGIN_HANDLING
    TRY(CALL(value, call_chain0, frame_count, iteration); value = -1)
    FOUR_CLAUSES(lowest, -4)
    FOUR_CLAUSES(lower, -8)
    FOUR_CLAUSES(middle, -12)
    FOUR_CLAUSES(upper, -16)
    CATCH(failure, value = CODE)
    END_TRY
    END_HANDLING
    FINISH(value);
}

/* ---- A random call path: two bits of `path` select each callee ---- */

extern WorkloadFunction *const branches[4];
enum { DEPTH_BITS = 8 };

#define BRANCH(name, size)                                                            \
    NOT_INLINED static Result name(long path, long iteration OUT)                     \
    {                                                                                 \
        volatile long locals[size];                                                   \
        locals[0] = path;                                                             \
        if ((path & 255) == 1)                                                        \
            FAIL(iteration);                                                          \
        long value;                                                                   \
        CALL(value, branches[path >> DEPTH_BITS & 3],                                 \
             (path >> (DEPTH_BITS + 2) << DEPTH_BITS) + (path & 255) - 1, iteration); \
        FINISH(value * locals[0] + iteration);                                        \
    }
BRANCH(take_branch0, 1)
BRANCH(take_branch1, 4)
BRANCH(take_branch2, 9)
BRANCH(take_branch3, 20)
WorkloadFunction *const branches[4] = {take_branch0, take_branch1, take_branch2, take_branch3};

static inline Result call_random_path(long frame_count, long iteration OUT)
{
    long value;
    CALL(value, take_branch0, hash_number(iteration) << DEPTH_BITS | frame_count, iteration);
    FINISH(value);
}
CATCHING_WORKLOAD(varying, call_random_path, failure, CODE)

/* ---- Many sites, chosen at random ---- */

extern WorkloadFunction *const __start_bench_sites[], *const __stop_bench_sites[];

static inline Result call_random_site(long site_count, long iteration OUT)
{
    long value;
    uintptr_t section_size = (uintptr_t)__stop_bench_sites - (uintptr_t)__start_bench_sites;
    if ((size_t)site_count > section_size / sizeof(WorkloadFunction *))
        abort();
    CALL(value, __start_bench_sites[(hash_number(iteration) & 0xffffffff) * site_count >> 32],
         site_count, iteration);
    FINISH(value);
}
CATCHING_WORKLOAD(sites, call_random_site, failure, CODE)

/* Random choices would leave some sites for the timed batch to meet first. */
CATCHING_WORKLOAD(one_site, __start_bench_sites[frame_count], failure, CODE)
SETUP(sites)(long site_count)
{
    long value;
    for (long index = 0; index < site_count && __start_bench_sites + index < __stop_bench_sites;
         index++)
        CALL(value, workload_one_site, index, 0);
failed:
    __attribute__((unused));
    (void)value;
}

/* ---- Frames with variable-length arrays ---- */

NOT_INLINED static Result recurse_with_vla(long frame_count, long iteration OUT)
{
    volatile char bytes[16 * ((iteration + frame_count) & 15) + 1];
    bytes[0] = 1;
    if (frame_count == 1)
        FAIL(iteration);
    long value;
    CALL(value, recurse_with_vla, frame_count - 1, iteration);
    FINISH(value + bytes[0]);
}
CATCHING_WORKLOAD(arrays, recurse_with_vla, failure, CODE)

/* ---- Through the C library ---- */

#ifdef CAN_CROSS_PLAIN_C
static int compare_or_fail(const void *left, const void *right)
{
    long a = *(const long *)left, b = *(const long *)right;
    if (a >= 0 || b >= 0)
        FAIL(a > b ? a : b);
    return (a > b) - (a < b);
}

NOT_INLINED static Result sort_numbers(long frame_count, long iteration)
{
    long numbers[] = {-3, iteration, -1, -8, -5, -2, -7, -4};
    qsort(numbers, sizeof numbers / sizeof *numbers, sizeof *numbers, compare_or_fail);
    return numbers[frame_count];
}
CATCHING_WORKLOAD(sorting, sort_numbers, failure, CODE)
#endif
