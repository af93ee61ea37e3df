/* The runtime's global lock, for inserting into the rule cache and for linking shared cause chains.
 *
 * Signals are blocked while it is held: a handler could deadlock with its own thread, or leave by
 * longjmp without releasing it. fork acquires it, so a child inherits no partial update. */
#ifndef ZCX_LOCK_H
#define ZCX_LOCK_H

#include <signal.h>

/* Stores the old mask in *saved_mask. Faults and traps stay unblocked, or they would be fatal. */
void block_asynchronous_signals(sigset_t *saved_mask);

[[nodiscard]] bool global_lock_try_acquire(void);
void global_lock_acquire(void);
void global_lock_release(void);

#endif
