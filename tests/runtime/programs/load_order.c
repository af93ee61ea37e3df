/* A host without zcx, for interop.c as interop.so, cxx_plugin.cpp as cxx.so, and other libraries.
 * Usage: load_order LIBRARY...      loads them in this order; "+" before a name means RTLD_GLOBAL
 *        load_order -SECONDS SEED   does so with random lists, each in a new process */
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>

#include "tests/runtime/programs/interop.h"
#include "tests/runtime/programs/require.h"

enum { THREAD_COUNT = 3, ROUND_COUNT = 5, MAX_NAME_SIZE = 64, TIMEOUT_SECONDS = 60 };

static const Interop *interop;
static const CxxPlugin *cxx;

static void load_library(const char *argument, int binding)
{
    bool is_global = *argument == '+';
    void *handle = dlopen(argument + is_global, binding | (is_global ? RTLD_GLOBAL : RTLD_LOCAL));
    require(handle);
    interop = interop ? interop : dlsym(handle, "interop");
    cxx = cxx ? cxx : dlsym(handle, "cxx_plugin");
    if (interop)
        interop->check_thread_exit();
}

static void *run_checks(void *)
{
    for (int round = 0; round < ROUND_COUNT; round++) {
        interop->check_cxx(cxx);
        interop->check_thread_exit();
    }
    return nullptr;
}

static void load_and_check(char *const *arguments, size_t argument_count, int binding)
{
    for (size_t i = 0; i < argument_count; i++)
        load_library(arguments[i], binding);
    require(interop && cxx);
    pthread_t threads[THREAD_COUNT];
    for (size_t i = 0; i < THREAD_COUNT; i++)
        require(pthread_create(&threads[i], nullptr, run_checks, nullptr) == 0);
    for (size_t i = 0; i < THREAD_COUNT; i++)
        require(pthread_join(threads[i], nullptr) == 0);
}

static void check_in_child(char *const *arguments, size_t argument_count, int binding)
{
    pid_t child = fork();
    if (!child) {
        alarm(TIMEOUT_SECONDS);
        load_and_check(arguments, argument_count, binding);
        _exit(0);
    }
    int status;
    require(waitpid(child, &status, 0) == child);
    if (status == 0)
        return;
    fprintf(stderr, "wait status %#x with %s and", status,
            binding == RTLD_NOW ? "RTLD_NOW" : "RTLD_LAZY");
    for (size_t i = 0; i < argument_count; i++)
        fprintf(stderr, " %s", arguments[i]);
    fputc('\n', stderr);
    _exit(1);
}

typedef struct {
    const char *name;
    bool uses_zcx;
} Library;

/* libunwind.so.8 calls its own _Unwind_RaiseException through the PLT. If it is first loaded after
 * libgcc_s, as for zcx, `throw;` crashes in a C++ runtime that then binds to it. So no order does.
 */
static void check_random_order(void)
{
    Library libraries[] = {
        {"interop", true}, {"cxx", false}, {"sampler", false}, {"1", true}, {"2", true}};
    constexpr size_t LIBRARY_COUNT = sizeof libraries / sizeof *libraries;
    char texts[LIBRARY_COUNT][MAX_NAME_SIZE], *arguments[LIBRARY_COUNT];
    bool must_bind_to_libgcc = false;
    for (size_t i = 0; i < LIBRARY_COUNT; i++) {
        size_t index = i + (size_t)random() % (LIBRARY_COUNT - i);
        Library library = libraries[index];
        libraries[index] = libraries[i];
        bool is_cxx = strcmp(library.name, "cxx") == 0;
        bool is_sampler = strcmp(library.name, "sampler") == 0;
        bool is_global = random() % 3 == 0 && !(is_sampler && must_bind_to_libgcc);
        /* NAME_unwind.so is the same library, linked with -lunwind. */
        bool has_variant = is_cxx ? !must_bind_to_libgcc : strcmp(library.name, "interop") == 0;
        snprintf(texts[i], MAX_NAME_SIZE, "%s./%s%s.so", is_global ? "+" : "", library.name,
                 has_variant && random() % 2 ? "_unwind" : "");
        arguments[i] = texts[i];
        must_bind_to_libgcc = !is_cxx && (must_bind_to_libgcc || (i == 0 && library.uses_zcx));
    }
    /* Lazy binding may split one C++ runtime's imports between unwinders, even without zcx. */
    check_in_child(arguments, LIBRARY_COUNT, RTLD_NOW);
}

int main(int argc, char **argv)
{
    require(argc >= 2);
    if (*argv[1] != '-') {
        check_in_child(argv + 1, (size_t)argc - 1, RTLD_NOW);
        check_in_child(argv + 1, (size_t)argc - 1, RTLD_LAZY);
        return 0;
    }
    require(argc == 3);
    srandom((unsigned)strtoul(argv[2], nullptr, 10));
    long order_count = 0;
    for (time_t deadline = time(nullptr) + strtol(argv[1] + 1, nullptr, 10);
         time(nullptr) <= deadline; order_count++)
        check_random_order();
    printf("%ld load orders from seed %s\n", order_count, argv[2]);
    return 0;
}
