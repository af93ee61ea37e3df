/* Hooks for the sanitizers of the user's program. The runtime itself is built without them. */
#ifndef ZCX_SANITIZER_H
#define ZCX_SANITIZER_H

#include <stddef.h>

extern void __asan_handle_no_return(void) __attribute__((weak, visibility("default")));
extern void __tsan_acquire(void *address) __attribute__((weak, visibility("default")));
extern void __tsan_release(void *address) __attribute__((weak, visibility("default")));

/* If true, every exception comes from malloc, so that ASan detects use after free and leaks. */
static inline bool sanitizer_checks_heap(void)
{
    return __asan_handle_no_return != nullptr;
}

/* The frames to be unwound may have poisoned the stack, and the thrower may be uninstrumented. */
static inline void sanitizer_unpoison_stack(void)
{
    if (__builtin_expect(__asan_handle_no_return != nullptr, false))
        __asan_handle_no_return();
}

/* ThreadSanitizer sees the program's use of an exception, but not the atomics that order it,
 * unless it instruments the runtime too. */
static inline bool sanitizer_needs_annotations(void)
{
#ifdef __SANITIZE_THREAD__
    return false;
#else
    return __builtin_expect(__tsan_acquire != nullptr, false);
#endif
}

static inline void sanitizer_acquire(void *address)
{
    if (sanitizer_needs_annotations())
        __tsan_acquire(address);
}

static inline void sanitizer_release(void *address)
{
    if (sanitizer_needs_annotations())
        __tsan_release(address);
}

#endif
