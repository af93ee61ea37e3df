/* Preloaded, this runs main on a fiber, while a timer's handler throws, catches and keeps
 * exceptions. */
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <ucontext.h>
#include <zcx.h>

typedef int Main(int argc, char **argv, char **environment);
int __libc_start_main(Main *main, int argc, char **argv, void *init, void *fini, void *rtld_fini,
                      void *stack_end);

zcx_exception(tick, zcx_error, long number;);

static Main *real_main;
static timer_t timer;
static struct {
    int argc;
    char **argv, **environment;
} arguments;

[[gnu::noinline]] static void throw_tick(long number)
{
    zcx_throw(tick, .number = number);
}

/* The timer restarts only afterwards, so that the program advances even on the slow path. */
static void handle_timer(int)
{
    static zcx_error *kept;
    static long number;
    if (kept && zcx_as(kept, tick)->number != number)
        abort();
    zcx_release(kept);
    kept = zcx_attempt(throw_tick(++number));
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 20000}, nullptr);
}

static void run_fiber(void)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = handle_timer, .sa_flags = SA_RESTART},
              nullptr);
    if (timer_create(CLOCK_MONOTONIC, nullptr, &timer) != 0 || raise(SIGALRM) != 0)
        abort();
    int status = real_main(arguments.argc, arguments.argv, arguments.environment);
    timer_delete(timer);
    exit(status);
}

static int start_fiber(int argc, char **argv, char **environment)
{
    static char stack[1 << 20];
    arguments = (typeof(arguments)){argc, argv, environment};
    ucontext_t fiber;
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    makecontext(&fiber, run_fiber, 0);
    return setcontext(&fiber);
}

int __libc_start_main(Main *main, int argc, char **argv, void *init, void *fini, void *rtld_fini,
                      void *stack_end)
{
    real_main = main;
    auto start = (typeof(__libc_start_main) *)dlsym(RTLD_NEXT, "__libc_start_main");
    return start(start_fiber, argc, argv, init, fini, rtld_fini, stack_end);
}
