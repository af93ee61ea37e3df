/* Hardware faults as exceptions. The handler throws through the kernel's signal frame. */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#include "runtime/exception/fault_type.h"
#include "runtime/platform/stack_guard.h"
#include "signal_context.h"
#include "zcx.h"

static const int fault_signals[] = {SIGSEGV, SIGBUS, SIGFPE};
static struct sigaction previous_actions[NSIG];

/* Calls the action that signal `number` had before zcx_trap_faults. */
static void forward_signal(int number, siginfo_t *info, void *context)
{
    struct sigaction action = previous_actions[number];
    if ((unsigned)action.sa_flags & SA_RESETHAND)
        previous_actions[number].sa_handler = SIG_DFL;
    if (action.sa_handler == SIG_DFL) {
        sigaction(number, &action, nullptr);
        (void)raise(number);
    } else if (action.sa_handler != SIG_IGN) {
        pthread_sigmask(SIG_BLOCK, &action.sa_mask, nullptr);
        if (action.sa_flags & SA_SIGINFO)
            action.sa_sigaction(number, info, context);
        else
            action.sa_handler(number);
    }
}

static void handle_fault(int number, siginfo_t *info, void *context)
{
    int saved_errno = errno;
    bool was_sent = info->si_code <= 0; /* by kill or raise, not by the processor */
    Type *type = fault_get_type(FAULT_MEMORY);
    const char *message = "bad address";
    if (number == SIGFPE) {
        type = fault_get_type(FAULT_ARITHMETIC);
        message = info->si_code == FPE_INTDIV ? "division by zero, or one that overflows,"
                                              : "arithmetic trap";
    } else if (!was_sent && stack_guard_unprotect_at(info->si_addr)) {
        type = fault_get_type(FAULT_STACK_OVERFLOW);
        message = "the stack overflowed";
    }
    /* A call through an invalid pointer faults at an address without unwind information. */
    mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext, original_machine = *machine;
    if (!was_sent && number != SIGFPE)
        signal_undo_call(machine, (uintptr_t)info->si_addr);
    void (*previous_handler)(int) = previous_actions[number].sa_handler;
    bool should_forward = was_sent || (previous_handler != SIG_DFL && previous_handler != SIG_IGN &&
                                       !__zcx_would_catch(type));
    errno = saved_errno;
    if (should_forward) {
        *machine = original_machine;
        forward_signal(number, info, context);
        return;
    }
    zcx_fault *fault = __zcx_create_formatted(type, "", 0, "", "%s at %#lx", message,
                                              (unsigned long)info->si_addr);
    *fault = (zcx_fault){.address = info->si_addr};
    __zcx_throw(fault);
}

static void release_stack_overflow(void *)
{
    stack_guard_protect_if_unused();
}

static void install_handlers(void)
{
    fault_get_type(FAULT_STACK_OVERFLOW)->release = release_stack_overflow;
    struct sigaction action = {.sa_sigaction = handle_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < sizeof fault_signals / sizeof *fault_signals; i++)
        sigaction(fault_signals[i], &action, &previous_actions[fault_signals[i]]);
}

int zcx_trap_faults(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handlers);
    return stack_guard_install() ? 0 : -1;
}

/* ---- With --zcx-faults, <zcx.h> substitutes this for pthread_create ---- */

typedef struct {
    void *(*function)(void *);
    void *argument;
} ThreadStart;

static void *start_guarded_thread(void *argument)
{
    ThreadStart start = *(ThreadStart *)argument;
    free(argument);
    stack_guard_install();
    return start.function(start.argument);
}

__ZCX_API typeof(pthread_create) __zcx_create_thread;

int __zcx_create_thread(pthread_t *thread, const pthread_attr_t *attributes,
                        void *(*function)(void *), void *argument)
{
    ThreadStart *start = malloc(sizeof *start);
    if (!start)
        return EAGAIN;
    *start = (ThreadStart){function, argument};
    int error = pthread_create(thread, attributes, start_guarded_thread, start);
    if (error)
        free(start);
    return error;
}
