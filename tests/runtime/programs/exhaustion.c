/* Throws when memory, descriptors or stack space are exhausted. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <malloc.h>
#include <sys/resource.h>

#include "tests/runtime/programs/allocator.h"
#include "tests/runtime/programs/common.h"

enum { MILLION = 1000000, SMALL_STACK = 64 << 10 };

zcx_exception(large, failure, alignas(256) char bytes[5000];);

static void throw_large(long code)
{
    zcx_try {
        zcx_throwf(zcx_logic_error, "first%2000ld", code);
    }
    zcx_catch_all(e) {
        zcx_errdefer
            zcx_throw(large, .base.code = code, .bytes[4999] = 9);
        zcx_rethrow(e);
    }
}

static void throw_each_kind(void)
{
    errno = EDOM;
    for (int i = 0; i < WARM_UP_COUNT; i++)
        throw_through_cleanups(3);
    zcx_record_backtraces(true);
    zcx_error *kept = zcx_attempt(throw_large(7));
    zcx_record_backtraces(false);
    const large *value = zcx_as(kept, large);
    require(value && (uintptr_t)value % 256 == 0 && value->bytes[4999] == 9 && errno == EDOM);
    require(strncmp(zcx_message(zcx_cause(kept)), "first", 5) == 0);
    zcx_release(kept);
}

/* Prints how many allocations there were. */
static void test_allocations(void)
{
    throw_each_kind();
    printf("%ld\n", atomic_load(&allocator.call_count));
}

static void test_no_free_descriptor(void)
{
    require(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0}) == 0 && dup(STDERR_FILENO) < 0);
    throw_each_kind();
    require_fast_path_since(0);
}

static void *throw_on_small_stack(void *unused)
{
    char in_use[SMALL_STACK / 2];
    hide_value((long)in_use);
    throw_each_kind();
    return unused;
}

static void test_small_stack(void)
{
    size_t minimum_size = (size_t)PTHREAD_STACK_MIN;
    join_thread(start_thread(throw_on_small_stack, nullptr,
                             minimum_size > SMALL_STACK ? minimum_size : SMALL_STACK));
}

NOINLINE static void recurse_and_throw(long depth)
{
    if (depth)
        recurse_and_throw(depth - 1);
    else
        throw_failure(5);
    hide_value(0);
}

NOINLINE static void recurse_and_rethrow(long depth)
{
    zcx_try {
        (depth ? recurse_and_rethrow : throw_failure)(depth - 1);
    }
    zcx_catch(failure, e) {
        e->code++;
        zcx_rethrow();
    }
}

/* In quadratic time, these would take hours. */
static void *throw_deeply(void *unused)
{
    long depth = getenv("ZCX_CACHE") ? MILLION / 10 : MILLION;
    require(catch_code(recurse_and_throw, MILLION) == 5);
    require(catch_code(recurse_and_rethrow, depth) == depth);
    throw_through_cleanups(depth);
    return unused;
}

static void test_million_frames(void)
{
    join_thread(start_thread(throw_deeply, nullptr, 256 << 20));
}

static void wrap_cause(const zcx_error *cause, long code)
{
    zcx_try {
        zcx_rethrow(cause);
    }
    zcx_catch_all() {
        throw_failure(code);
    }
}

static void *wrap_repeatedly(void *unused)
{
    size_t in_use = mallinfo2().uordblks;
    zcx_error *last = zcx_attempt(throw_failure(0));
    long length = 50000;
    for (long i = 1; i < length; i++) {
        zcx_error *next = zcx_attempt(wrap_cause(last, i));
        zcx_release(last);
        last = next;
    }
    for (const zcx_error *cause = last; cause; cause = zcx_cause(cause))
        require(zcx_as(cause, failure)->code == --length);
    zcx_release(last);
    require(length == 0 && mallinfo2().uordblks < in_use + (64 << 10));
    return unused;
}

static void test_long_cause_chain(void)
{
    join_thread(start_thread(wrap_repeatedly, nullptr, 2 * (size_t)SMALL_STACK));
}

/* Closes every descriptor, as a daemon does. No throw may open one, or use a closed one. */
static void test_host_descriptors(void)
{
    enum { FILE_COUNT = 16 };
    require(catch_code(throw_failure, 1) == 1);
    closefrom(STDERR_FILENO + 1);
    for (int i = 0; i < FILE_COUNT; i++) {
        int file = open(".", O_RDWR | O_TMPFILE, 0600);
        require(file == STDERR_FILENO + 1 + i && pwrite(file, "mine", 4, 0) == 4);
    }
    throw_each_kind();
    for (int file = STDERR_FILENO + 1; file <= STDERR_FILENO + FILE_COUNT; file++) {
        char text[8];
        require(read(file, text, sizeof text) == 4 && memcmp(text, "mine", 4) == 0);
    }
}

static void test_closed_streams(void)
{
    require(close(STDIN_FILENO) == 0);
    throw_each_kind();
    require(open("/dev/null", O_RDONLY) == STDIN_FILENO);
}

RUN_CASES(CASE(test_allocations), CASE(test_no_free_descriptor), CASE(test_small_stack),
          CASE(test_million_frames), CASE(test_long_cause_chain), CASE(test_host_descriptors),
          CASE(test_closed_streams))
