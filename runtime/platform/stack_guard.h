/* What a thread needs to survive a stack overflow: an alternate stack for the signal handler, and a
 * guard region at the end of its own stack. An overflow unprotects the region for the cleanups. */
#ifndef ZCX_STACK_GUARD_H
#define ZCX_STACK_GUARD_H

/* For the calling thread, until it exits. Returns false with errno set. */
bool stack_guard_install(void);

/* If `address` is in the guard region or just below it, unprotects the region and returns true. */
[[nodiscard]] bool stack_guard_unprotect_at(const void *address);

/* Protects the region again, unless the stack pointer is still in it or just above it. */
void stack_guard_protect_if_unused(void);

/* Unprotects the region if it is protected and the stack pointer is near it. If this returns true,
 * call stack_guard_protect from the same frame. */
[[nodiscard]] bool stack_guard_unprotect_if_near(void);
void stack_guard_protect(void);

#endif
