/* Throws inside signal handlers, out of them, and while signals interrupt the runtime. */
#include <errno.h>
#include <fenv.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>

#include "tests/runtime/programs/common.h"

static volatile long signals_handled;

/* It also overwrites the stack below the interrupted code, as any handler may. */
static void throw_in_handler(void)
{
    char buffer[2048];
    memset(buffer, 0xa5, sizeof buffer);
    hide_value((long)buffer);
    throw_through_cleanups(2);
    signals_handled++;
}

static void install_handler(int number, void (*handler)(int, siginfo_t *, void *))
{
    sigaction(number, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO},
              nullptr);
}

NOINLINE static void throw_twice(long code)
{
    char array[hide_value(code % 3 + 1) * 16];
    hide_value((long)array);
    zcx_try {
        recurse_with_cleanups(2, code, &(long){0});
    }
    zcx_catch(failure, e) {
        zcx_errdefer
            throw_failure(e->code + 1);
        zcx_rethrow();
    }
}

/* With values in the callee-saved registers. */
NOINLINE static void throw_each_form(long seed)
{
    long a = hide_value(seed + 1), b = hide_value(seed + 2), c = hide_value(seed + 3),
         d = hide_value(seed + 4);
    errno = EDOM;
    require(catch_code(throw_failure, seed) == seed && catch_code(throw_twice, seed) == seed + 1);
    require(hide_value(a) + 3 == d && hide_value(b) + 1 == c && a == seed + 1 && errno == EDOM);
}

#ifdef __x86_64__
enum { TRAP_FLAG = 0x100 };

static void handle_trap(int, siginfo_t *, void *context)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    /* A trap that is blocked kills the process, so skip the call that blocks signals. */
    if (registers[REG_RAX] == SYS_rt_sigprocmask &&
        memcmp((void *)registers[REG_RIP], "\x0f\x05", 2) == 0) {
        if (registers[REG_RDX])
            *(uint64_t *)registers[REG_RDX] = 0;
        registers[REG_RIP] += 2;
        registers[REG_RAX] = 0;
    }
    throw_in_handler();
}

NOINLINE static void step_through(Function *function, long argument)
{
    long earlier_count = signals_handled;
    __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() | TRAP_FLAG);
    function(argument);
    __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() & ~(uint64_t)TRAP_FLAG);
    require(signals_handled > earlier_count + 50);
}

static void throw_once(long code)
{
    require(catch_code(throw_failure, code) == code);
}

static void test_signal_at_every_instruction(void)
{
    install_handler(SIGTRAP, handle_trap);
    step_through(throw_once, 1); /* the process's first throw */
    if (getenv("ZCX_CACHE"))
        return;
    throw_each_form(0);
    for (long i = 0; i < 40; i++) /* cached walks, trace recording and trace replay */
        step_through(throw_each_form, i);
}
#else
static void test_signal_at_every_instruction(void)
{
    require(!"only x86-64 lets a program step through itself");
}
#endif

static void set_timer(long microseconds)
{
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = microseconds}, nullptr);
}

static void handle_timer(int, siginfo_t *, void *)
{
    throw_in_handler();
    set_timer(50);
}

/* The handler also interrupts malloc, which it must therefore not call. */
static void test_timer_signals(void)
{
    install_handler(SIGALRM, handle_timer);
    set_timer(1);
    for (long i = 0; signals_handled < 2000; i++) {
        throw_each_form(i);
        free((void *)hide_value((long)malloc(5000)));
    }
    signal(SIGALRM, SIG_IGN);
}

static sigjmp_buf jump_target;

static void jump_out_of_handler(int, siginfo_t *, void *)
{
    siglongjmp(jump_target, 1);
}

static int wait_for_child(pid_t child)
{
    int status;
    require(waitpid(child, &status, 0) == child);
    return status;
}

static void join_shared_chains(void)
{
    zcx_error *first = zcx_attempt(throw_failure(1)), *second = zcx_attempt(throw_failure(2));
    zcx_try {
        zcx_errdefer
            zcx_rethrow(second);
        zcx_rethrow(first);
    }
    zcx_catch(failure, e) {
        require(zcx_cause(e) == first);
    }
    zcx_release(first);
    zcx_release(second);
}

static void leave_first_throw(long microseconds)
{
    if (!sigsetjmp(jump_target, true))
        for (set_timer(microseconds);; join_shared_chains())
            throw_each_form(0);
    long earlier_count = atomic_load(&slow_path_count);
    throw_through_cleanups(3);
    require_fast_path_since(earlier_count);
    pid_t child = fork();
    _exit(child ? wait_for_child(child) != 0 : 0);
}

/* As a timeout handler does. The runtime must be left holding no lock. */
static void test_longjmp_out_of_throw(void)
{
    install_handler(SIGALRM, jump_out_of_handler);
    for (long microseconds = 1; microseconds < 600; microseconds += 4) {
        pid_t child = fork();
        if (!child)
            leave_first_throw(microseconds);
        require(wait_for_child(child) == 0);
    }
}

static void throw_signal_number(int number, siginfo_t *, void *)
{
    throw_failure(number);
}

static void send_signal(long number)
{
    int (*volatile may_throw)(int) = raise;
    may_throw((int)number);
}

/* The signal is unblocked again, or the second would not arrive. */
static void test_throw_out_of_handler(void)
{
    install_handler(SIGUSR1, throw_signal_number);
    install_handler(SIGRTMIN, throw_signal_number);
    fesetround(FE_UPWARD);
    for (int i = 0; i < WARM_UP_COUNT; i++)
        require(catch_code(send_signal, SIGUSR1) == SIGUSR1 &&
                catch_code(send_signal, SIGRTMIN) == SIGRTMIN);
    volatile double tiny = 1e-30;
    require(fegetround() == FE_UPWARD && 1 + tiny > 1);
}

static void wait_for_signal(long)
{
    sigset_t none;
    sigemptyset(&none);
    sigsuspend(&none);
}

/* Here the handler runs with no signal blocked. */
static void test_throw_out_of_sigsuspend(void)
{
    struct sigaction action = {.sa_sigaction = throw_signal_number,
                               .sa_flags = SA_SIGINFO | SA_NODEFER};
    sigaction(SIGUSR1, &action, nullptr);
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR1);
    sigprocmask(SIG_SETMASK, &blocked, nullptr);
    send_signal(SIGUSR1);
    require(catch_code(wait_for_signal, 0) == SIGUSR1);
    sigprocmask(SIG_BLOCK, nullptr, &blocked);
    require(sigismember(&blocked, SIGUSR1));
}

RUN_CASES(CASE(test_signal_at_every_instruction), CASE(test_timer_signals),
          CASE(test_longjmp_out_of_throw), CASE(test_throw_out_of_handler),
          CASE(test_throw_out_of_sigsuspend))
