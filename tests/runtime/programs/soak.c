/* For as many seconds as its argument says: short-lived threads, signals whose handlers throw,
 * and plugins that are loaded and unloaded. Memory must not grow after the first quarter. */
#include <signal.h>
#include <time.h>

#include "tests/runtime/programs/common.h"
#include "tests/runtime/programs/plugin.h"

enum { WORKER_COUNT = 4, ROUND_COUNT = 20, THROW_COUNT = 100, MAX_GROWTH_KIB = 1024 };

static atomic_long load_count, signal_count;
static atomic_int active_count;
static zcx_error *_Atomic shared_exception;

static void handle_signal(int number)
{
    throw_through_cleanups(number % 3 + 1);
    atomic_fetch_add(&signal_count, 1);
}

static void wrap_cause(const Plugin *plugin, long code)
{
    zcx_try {
        plugin->call_function(plugin->throw_failure, code);
    }
    zcx_catch_all() {
        plugin->throw_failure(code + 1);
    }
}

/* The exception that it receives is another thread's, and its library may be unloaded. */
static void swap_exceptions(const Plugin *plugin, long code)
{
    zcx_error *earlier = atomic_exchange(&shared_exception, zcx_attempt(wrap_cause(plugin, code)));
    if (!earlier)
        return;
    zcx_try {
        zcx_rethrow(earlier);
    }
    zcx_catch(failure, e) {
        require(e->code == zcx_as(zcx_cause(e), failure)->code + 1);
        require(strcmp(zcx_name(e), "private_failure") == 0 && strstr(zcx_file(e), "plugin.c"));
    }
    zcx_release(earlier);
}

static void *run_worker(void *index)
{
    for (long round = 0; round < ROUND_COUNT; round++) {
        atomic_fetch_add(&load_count, 1);
        void *handle;
        const Plugin *plugin =
            open_plugin(((long)index + round) % 2 ? "./2.so" : "./1.so", &handle);
        for (long code = 0; code < THROW_COUNT; code++) {
            throw_through_cleanups(1 + round % 5);
            require(plugin->catch_code(throw_failure, code) == code);
            swap_exceptions(plugin, code);
        }
        require(dlclose(handle) == 0);
    }
    atomic_fetch_sub(&active_count, 1);
    return nullptr;
}

static void run_workers(double seconds)
{
    struct timespec start, now;
    clock_gettime(CLOCK_MONOTONIC, &start);
    do {
        pthread_t threads[WORKER_COUNT];
        atomic_store(&active_count, WORKER_COUNT);
        for (size_t i = 0; i < WORKER_COUNT; i++)
            threads[i] = start_thread(run_worker, (void *)i, 0);
        for (size_t i = 0; atomic_load(&active_count); i++, usleep(50))
            pthread_kill(threads[i % WORKER_COUNT], SIGUSR1);
        for (size_t i = 0; i < WORKER_COUNT; i++)
            join_thread(threads[i]);
        clock_gettime(CLOCK_MONOTONIC, &now);
    } while ((double)(now.tv_sec - start.tv_sec) + (double)(now.tv_nsec - start.tv_nsec) / 1e9 <
             seconds);
}

int main(int argc, char **argv)
{
    require(argc == 2);
    double seconds = strtod(argv[1], nullptr);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handle_signal, .sa_flags = SA_RESTART},
              nullptr);
    run_workers(seconds / 4);
    long before = read_memory_kib("RssAnon:");
    run_workers(seconds * 3 / 4);
    long after = read_memory_kib("RssAnon:");
    printf("%ld loads, %ld signals; resident memory went from %ld to %ld KiB\n",
           atomic_load(&load_count), atomic_load(&signal_count), before, after);
    require(after - before < MAX_GROWTH_KIB);
    return 0;
}
