/* Throws at each stage of a process's lifetime, the first of them before the runtime is set up. */
#include "tests/runtime/programs/common.h"

static void throw_and_print(const char *stage)
{
    for (int i = 0; i < WARM_UP_COUNT; i++)
        throw_through_cleanups(3);
    puts(stage);
}

static void run_preinit(void)
{
    throw_and_print("preinit");
}

__attribute__((section(".preinit_array"), used)) static void (*preinit)(void) = run_preinit;

__attribute__((constructor)) static void run_constructor(void)
{
    throw_and_print("constructor");
}

static void run_atexit(void)
{
    throw_and_print("atexit");
}

__attribute__((destructor)) static void run_destructor(void)
{
    throw_and_print("destructor");
}

static void *exit_thread(void *unused)
{
    zcx_defer
        throw_and_print("thread's exit");
    pthread_exit(unused);
}

int main(void)
{
    run_threads(exit_thread, 1);
    return atexit(run_atexit);
}

/* Output:
preinit
constructor
thread's exit
atexit
destructor
*/
