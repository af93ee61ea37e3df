/* Each program here holds a few cases, and runs the one that its argument names. This header does
 * not use zcx, so a plain host can include it. */
#ifndef ZCX_TEST_CASES_H
#define ZCX_TEST_CASES_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/runtime/programs/require.h"

#define NOINLINE [[gnu::noinline, maybe_unused]]
#define ARRAY_LENGTH(array) (sizeof(array) / sizeof *(array))

/* Enough throws from one call site for a thread to record an unwind trace. */
enum { WARM_UP_COUNT = 300 };

typedef void Function(long argument);

typedef struct {
    const char *name;
    void (*run)(void);
} TestCase;

#define CASE(function) {#function, function}
#define RUN_CASES(...)                                 \
    int main(int argc, char **argv)                    \
    {                                                  \
        static const TestCase cases[] = {__VA_ARGS__}; \
        size_t i = 0;                                  \
        require(argc >= 2);                            \
        while (strcmp(cases[i].name, argv[1]) != 0)    \
            require(++i < ARRAY_LENGTH(cases));        \
        cases[i].run();                                \
        return 0;                                      \
    }

/* Returns `value`, which the optimizer cannot see. After a call, it prevents a tail call. */
static inline long hide_value(long value)
{
    __asm__ volatile("" : "+r"(value) : : "memory");
    return value;
}

static inline pthread_t start_thread(void *(*function)(void *), void *argument, size_t stack_size)
{
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    require(!stack_size || pthread_attr_setstacksize(&attributes, stack_size) == 0);
    require(pthread_create(&thread, &attributes, function, argument) == 0);
    pthread_attr_destroy(&attributes);
    return thread;
}

static inline void *join_thread(pthread_t thread)
{
    void *result;
    require(pthread_join(thread, &result) == 0);
    return result;
}

/* Runs `count` threads to completion. Each gets its index as its argument. */
static inline void run_threads(void *(*function)(void *), size_t count)
{
    pthread_t threads[count];
    for (size_t i = 0; i < count; i++)
        threads[i] = start_thread(function, (void *)i, 0);
    for (size_t i = 0; i < count; i++)
        join_thread(threads[i]);
}

/* Returns the value of a line of /proc/self/status. `name` is its prefix, such as "RssAnon:". */
static inline long read_memory_kib(const char *name)
{
    FILE *status = fopen("/proc/self/status", "r");
    char line[256];
    do
        require(status && fgets(line, sizeof line, status));
    while (strncmp(line, name, strlen(name)) != 0);
    fclose(status);
    return strtol(line + strlen(name), nullptr, 10);
}

#endif
