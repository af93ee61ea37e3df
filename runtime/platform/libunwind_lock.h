/* A shared lock around calls into libunwind, which fork takes exclusively.
 *
 * libunwind allocates from pools under mutexes of its own. A child must not inherit one locked, and
 * a signal handler must not wait for one that its own thread holds. Every wait here has a timeout,
 * because fork then takes malloc's locks, which code that a signal interrupted may hold. */
#ifndef ZCX_LIBUNWIND_LOCK_H
#define ZCX_LIBUNWIND_LOCK_H

/* Signals must be blocked. Returns false if libunwind is unsafe to call: a fault or a trap has
 * interrupted this thread inside it, or the process was forked while a thread was inside it. */
[[nodiscard]] bool libunwind_lock_acquire(void);
void libunwind_lock_release(void);

/* The three pthread_atfork handlers. The caller serializes forks. */
void libunwind_lock_prepare_fork(void);
void libunwind_lock_resume_parent(void);
void libunwind_lock_resume_child(void);

#endif
