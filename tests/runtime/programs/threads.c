/* Concurrent throws, thread exit, cancellation and fork. */
#include <malloc.h>
#include <sys/wait.h>

#include "tests/runtime/programs/common.h"

enum { MANY_THREADS = 64, FEW_THREADS = 8 };

static pthread_barrier_t barrier;

static void *throw_concurrently(void *index)
{
    pthread_barrier_wait(&barrier);
    for (long i = 0; i < WARM_UP_COUNT; i++)
        throw_through_cleanups(1 + ((long)index + i / 100) % 7);
    return nullptr;
}

static void test_cold_cache(void)
{
    pthread_barrier_init(&barrier, nullptr, MANY_THREADS);
    run_threads(throw_concurrently, MANY_THREADS);
}

/* ---- Kept exceptions ---- */

static zcx_error *kept[2];

static void rethrow_kept(long index)
{
    zcx_rethrow(kept[index]);
}

static void *rethrow_and_release(void *unused)
{
    pthread_barrier_wait(&barrier);
    for (int i = 0; i < WARM_UP_COUNT; i++)
        require(catch_code(rethrow_kept, 0) == 42);
    zcx_release(kept[0]);
    throw_through_cleanups(1); /* which may use the same memory */
    return unused;
}

static void test_concurrent_rethrows(void)
{
    pthread_barrier_init(&barrier, nullptr, FEW_THREADS);
    kept[0] = zcx_attempt(throw_failure(42));
    for (int i = 1; i < FEW_THREADS; i++)
        zcx_keep(kept[0]);
    run_threads(rethrow_and_release, FEW_THREADS);
}

static long get_chain_length(const zcx_error *exception)
{
    long length = 0;
    for (; exception; exception = zcx_cause(exception))
        require(zcx_as(exception, failure)->code >= 0 && ++length < 100000);
    return length;
}

/* Rethrows kept[index] from a clause, so that what `earlier` throws becomes its cause. */
static void rethrow_with_cause(long index, Function *earlier)
{
    zcx_try {
        earlier(1 - index);
    }
    zcx_catch_all() {
        rethrow_kept(index);
    }
}

static void *add_causes(void *unused)
{
    pthread_barrier_wait(&barrier);
    for (int i = 0; i < WARM_UP_COUNT; i++) {
        zcx_release(zcx_attempt(rethrow_with_cause(0, throw_failure)));
        require(get_chain_length(kept[0]) > (i < MAX_CAUSE_COUNT ? i + 1 : MAX_CAUSE_COUNT));
    }
    return unused;
}

static void test_concurrent_causes(void)
{
    pthread_barrier_init(&barrier, nullptr, FEW_THREADS);
    kept[0] = zcx_attempt(throw_failure(0));
    run_threads(add_causes, FEW_THREADS);
    require(get_chain_length(kept[0]) == 1 + MAX_CAUSE_COUNT);
    zcx_release(kept[0]);
}

static void *link_to_the_other(void *argument)
{
    long index = (long)argument;
    for (int i = 0; i < WARM_UP_COUNT; i++) {
        kept[index] = zcx_attempt(throw_failure(index));
        pthread_barrier_wait(&barrier);
        zcx_release(zcx_attempt(rethrow_with_cause(index, rethrow_kept)));
        pthread_barrier_wait(&barrier);
        require(get_chain_length(kept[0]) + get_chain_length(kept[1]) == 3);
        pthread_barrier_wait(&barrier);
        zcx_release(kept[index]);
    }
    return nullptr;
}

static void test_no_cause_cycle(void)
{
    pthread_barrier_init(&barrier, nullptr, 2);
    run_threads(link_to_the_other, 2);
}

/* ---- Thread exit ---- */

static pthread_key_t destructor_key;

static void throw_in_key_destructor(void *)
{
    throw_through_cleanups(2);
}

static void *run_short_thread(void *index)
{
    pthread_setspecific(destructor_key, &destructor_key);
    for (int i = 0; i < (index ? 40 : 0); i++) /* enough to allocate a trace cache */
        require(catch_code(throw_failure, i) == i);
    return nullptr;
}

static void test_short_lived_threads(void)
{
    pthread_key_create(&destructor_key, throw_in_key_destructor);
    mallopt(M_ARENA_MAX, 1);
    run_threads(run_short_thread, 4);
    long mapped = read_memory_kib("VmSize:"), resident = read_memory_kib("RssAnon:");
    for (int i = 0; i < 10000 / 4; i++)
        run_threads(run_short_thread, 4);
    require(read_memory_kib("VmSize:") - mapped < 512 &&
            read_memory_kib("RssAnon:") - resident < 512);
}

static char events[16];

static void log_event(void *letter)
{
    events[strlen(events)] = *(char *)letter;
}

static void log_cleanup_attribute(char **letter)
{
    log_event(*letter);
}

static void *exit_inside_clause(void *waits)
{
    zcx_defer
        log_event("e");
    pthread_cleanup_push(log_event, "d");
    zcx_try {
        __attribute__((cleanup(log_cleanup_attribute), unused)) char *letter = "b";
        zcx_try {
            throw_failure(1);
        }
        zcx_catch(failure) {
            zcx_errdefer
                log_event("a");
            pthread_barrier_wait(&barrier);
            while (waits)
                pause();
            pthread_exit(events);
        }
    }
    zcx_catch_all() {
        log_event("!");
    }
    zcx_finally {
        throw_through_cleanups(2);
        log_event("c");
    }
    pthread_cleanup_pop(0);
    return nullptr;
}

static void test_exit_and_cancellation(void)
{
    pthread_barrier_init(&barrier, nullptr, 2);
    for (int cancels = 0; cancels < 2; cancels++) {
        memset(events, 0, sizeof events);
        pthread_t thread = start_thread(exit_inside_clause, cancels ? events : nullptr, 0);
        pthread_barrier_wait(&barrier);
        require(!cancels || pthread_cancel(thread) == 0);
        require(join_thread(thread) == (cancels ? PTHREAD_CANCELED : events));
        require(strcmp(events, "abcde") == 0);
    }
}

static void release_with_cancellation_point(void *)
{
    pthread_testcancel();
    log_event("r");
}

zcx_owning_exception(owner, zcx_error, release_with_cancellation_point, int unused;);

static void *catch_while_cancelled(void *catches)
{
    zcx_defer
        log_event("d");
    pthread_cancel(pthread_self());
    if (!catches)
        throw_failure(1);
    zcx_try {
        zcx_throw(owner);
    }
    zcx_catch(owner) {
        log_event("c");
    }
    pthread_testcancel();
    return nullptr;
}

static void test_pending_cancellation(void)
{
    require(join_thread(start_thread(catch_while_cancelled, events, 0)) == PTHREAD_CANCELED);
    require(strcmp(events, "crd") == 0);
}

static void test_uncaught_with_pending_cancellation(void)
{
    join_thread(start_thread(catch_while_cancelled, nullptr, 0));
}

/* ---- fork ---- */

static atomic_bool should_stop;

static void *throw_until_stopped(void *index)
{
    while (!atomic_load(&should_stop)) {
        throw_through_cleanups(3);
        zcx_release(
            zcx_attempt(rethrow_with_cause((long)index % 2, rethrow_kept))); /* takes a lock */
    }
    return nullptr;
}

static void test_fork(void)
{
    kept[0] = zcx_attempt(throw_failure(0));
    kept[1] = zcx_attempt(throw_failure(1));
    pthread_t threads[] = {start_thread(throw_until_stopped, (void *)0, 0),
                           start_thread(throw_until_stopped, (void *)1, 0)};
    for (int i = 0, status; i < 50; i++) {
        pid_t child = fork();
        if (!child) {
            throw_through_cleanups(4);
            _exit(zcx_attempt(rethrow_with_cause(0, rethrow_kept)) != kept[0]);
        }
        require(waitpid(child, &status, 0) == child && status == 0);
    }
    atomic_store(&should_stop, true);
    for (size_t i = 0; i < ARRAY_LENGTH(threads); i++)
        join_thread(threads[i]);
}

RUN_CASES(CASE(test_cold_cache), CASE(test_concurrent_rethrows), CASE(test_concurrent_causes),
          CASE(test_no_cause_cycle), CASE(test_short_lived_threads),
          CASE(test_exit_and_cancellation), CASE(test_pending_cancellation),
          CASE(test_uncaught_with_pending_cancellation), CASE(test_fork))
