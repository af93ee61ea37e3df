/* A host that is not linked with zcx. It loads 1.so and 2.so, the variants of plugin.c, with
 * dlmopen if NEW_NAMESPACE is set. */
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "tests/runtime/programs/allocator.h"
#include "tests/runtime/programs/cases.h"
#include "tests/runtime/programs/plugin.h"

enum { THREAD_COUNT = 8 };

static const Plugin *plugin;

static const Plugin *load_plugin(const char *path, void **handle)
{
    if (!getenv("NEW_NAMESPACE"))
        return open_plugin(path, handle);
    *handle = dlmopen(LM_ID_NEWLM, path, RTLD_NOW);
    require(*handle);
    return dlsym(*handle, "plugin");
}

static void *throw_repeatedly(void *unused)
{
    for (long code = 0; code < WARM_UP_COUNT; code++)
        require(plugin->catch_code(plugin->throw_failure, code) == code);
    return unused;
}

/* Loads libraries with initial-exec TLS until fewer than 8 bytes of static TLS are left. */
static void exhaust_static_tls(void)
{
    for (int size = 4096; size >= 8; size /= 2) {
        char path[32];
        snprintf(path, sizeof path, "./tls%d.so", size);
        (void)dlopen(path, RTLD_NOW); /* it fails if fewer than `size` bytes are left */
    }
    require(!dlopen("./tls_last.so", RTLD_NOW) && strstr(dlerror(), "static TLS"));
}

static void *throw_without_memory(void *unused)
{
    allocator.first_failure = 1;
    allocator.last_failure = INT32_MAX;
    errno = EDOM;
    throw_repeatedly(unused);
    require(errno == EDOM && !hide_value((long)malloc(1)));
    allocator.last_failure = 0;
    return unused;
}

static void throw_in_handler(int)
{
    long earlier_count = allocator.heap_call_count;
    throw_repeatedly(nullptr);
    require(allocator.heap_call_count == earlier_count);
}

static void *raise_signal(void *unused)
{
    struct sigaction action = {.sa_handler = throw_in_handler};
    require(sigaction(SIGUSR1, &action, nullptr) == 0 && raise(SIGUSR1) == 0);
    return unused;
}

static void check_first_throws(void)
{
    void *handle;
    plugin = load_plugin("./1.so", &handle);
    run_threads(throw_without_memory, 1);
    /* Another stack size gives another thread pointer, so the thread inherits nothing. */
    join_thread(start_thread(raise_signal, nullptr, 256 << 10));
    run_threads(throw_repeatedly, THREAD_COUNT);
}

static void test_no_static_tls(void)
{
    exhaust_static_tls();
    check_first_throws();
}

/* From the 33rd key on, pthread_setspecific calls calloc. */
static void test_many_keys(void)
{
    for (pthread_key_t key = 0; key < 40;)
        require(pthread_key_create(&key, nullptr) == 0);
    check_first_throws();
}

static pthread_key_t host_key;
static atomic_long destructor_count;

static void count_destructor(void *value)
{
    require(value == &host_key);
    destructor_count++;
}

static void *throw_with_key(void *unused)
{
    require(pthread_setspecific(host_key, &host_key) == 0);
    throw_repeatedly(unused);
    require(pthread_getspecific(host_key) == &host_key);
    return unused;
}

static void test_host_keys(void)
{
    void *handle;
    require(pthread_key_create(&host_key, count_destructor) == 0);
    plugin = load_plugin("./1.so", &handle);
    run_threads(throw_with_key, THREAD_COUNT);
    require(destructor_count == THREAD_COUNT);
}

/* Each thread has its own thread pointer, and a trace cache of 256 KiB. */
static void test_state_is_freed(void)
{
    enum { STACK_SIZE = 128 << 10, STACK_COUNT = 32 };
    static alignas(4096) char stacks[STACK_COUNT][STACK_SIZE];
    void *handle;
    plugin = load_plugin("./1.so", &handle);
    long initial_size = 0;
    for (int i = 0; i < STACK_COUNT; i++) {
        pthread_attr_t attributes;
        pthread_t thread;
        pthread_attr_init(&attributes);
        pthread_attr_setstack(&attributes, stacks[i], STACK_SIZE);
        require(pthread_create(&thread, &attributes, throw_repeatedly, nullptr) == 0);
        join_thread(thread);
        initial_size = initial_size ? initial_size : read_memory_kib("VmSize:");
    }
    require(read_memory_kib("VmSize:") < initial_size + 1024);
}

static pthread_barrier_t barrier;

static void *throw_and_wait(void *unused)
{
    throw_repeatedly(unused);
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    return unused;
}

/* The plugin contains the runtime. */
static void test_unload_before_thread_exit(void)
{
    pthread_barrier_init(&barrier, nullptr, 1 + THREAD_COUNT);
    long initial_size = 0;
    for (int round = 0; round < 4; round++) {
        void *handle;
        pthread_t threads[THREAD_COUNT];
        plugin = open_plugin("./1.so", &handle);
        for (int i = 0; i < THREAD_COUNT; i++)
            threads[i] = start_thread(throw_and_wait, nullptr, 256 << 10);
        pthread_barrier_wait(&barrier);
        require(dlclose(handle) == 0 && !dlopen("./1.so", RTLD_NOW | RTLD_NOLOAD));
        pthread_barrier_wait(&barrier);
        for (int i = 0; i < THREAD_COUNT; i++)
            join_thread(threads[i]);
        initial_size = initial_size ? initial_size : read_memory_kib("VmSize:");
    }
    require(read_memory_kib("VmSize:") < initial_size + 2048); /* the trace caches were freed */
    int status;
    if (fork() == 0) /* no fork handler is left either */
        _exit(0);
    require(wait(&status) > 0 && status == 0);
}

static void *thrower_handle;
static const Plugin *thrower;

static thread_local long cleanup_count;

static void throw_through_other_cleanup(long code)
{
    plugin->call_with_cleanup(thrower->throw_failure, code, &cleanup_count);
}

static void *catch_from_other_copy(void *unused)
{
    for (long code = 0; code < WARM_UP_COUNT; code++)
        require(plugin->catch_code(thrower->throw_failure, code) == code &&
                thrower->catch_code(plugin->throw_failure, code) == code &&
                plugin->catch_code(thrower->throw_owning, code) == code &&
                plugin->catch_code(thrower->rethrow_failure, code) == code &&
                thrower->catch_code(throw_through_other_cleanup, code) == code);
    require(cleanup_count == WARM_UP_COUNT);
    return unused;
}

/* Each plugin has its own copy of the runtime. */
static void test_two_runtimes(void)
{
    void *handle;
    plugin = load_plugin("./1.so", &handle);
    thrower = load_plugin("./2.so", &thrower_handle);
    run_threads(catch_from_other_copy, 2);
}

static void unload_thrower(long)
{
    require(dlclose(thrower_handle) == 0);
}

static void test_exception_outlives_runtime_plugin(void)
{
    void *handle;
    plugin = load_plugin("./1.so", &handle);
    thrower = load_plugin("./2.so", &thrower_handle);
    require(plugin->catch_and_call(thrower->throw_failure, 7, unload_thrower) == 7);
}

static void test_kept_exception_outlives_runtime_plugin(void)
{
    void *handle;
    plugin = load_plugin("./1.so", &handle);
    thrower = load_plugin("./2.so", &thrower_handle);
    void *kept = thrower->keep_failure(7);
    require(dlclose(thrower_handle) == 0 && plugin->release_failure(kept) == 7);
}

RUN_CASES(CASE(test_kept_exception_outlives_runtime_plugin), CASE(test_no_static_tls),
          CASE(test_many_keys), CASE(test_host_keys), CASE(test_state_is_freed),
          CASE(test_unload_before_thread_exit), CASE(test_two_runtimes),
          CASE(test_exception_outlives_runtime_plugin))
