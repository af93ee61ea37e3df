/* A throw out of a signal handler skips sigreturn, which would restore the signal mask and the
 * floating-point control modes. So the runtime restores them between the two phases. */
#ifndef ZCX_SIGNAL_STATE_H
#define ZCX_SIGNAL_STATE_H

#include <pthread.h>
#include <signal.h>

#include "signal_context.h"

/* `context` is of the outermost signal frame below the handler, or null if there is none. */
static inline void restore_signal_state(const ucontext_t *context)
{
    if (context) {
        signal_restore_float_control(context);
        pthread_sigmask(SIG_SETMASK, &context->uc_sigmask, nullptr);
    }
}

#endif
