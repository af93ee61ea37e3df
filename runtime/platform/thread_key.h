/* A thread-specific data key, whose destructor runs at thread exit, in any link namespace. */
#ifndef ZCX_THREAD_KEY_H
#define ZCX_THREAD_KEY_H

#include <pthread.h>

typedef struct {
    pthread_key_t index;
    int (*set_value)(pthread_key_t index,
                     const void *value); /* the program's pthread_setspecific */
} ThreadKey;

/* Returns false if no key is left. Under dlmopen it takes the loader's lock, and `destructor` may
 * also receive the values of other keys, which it must ignore. */
[[nodiscard]] bool thread_key_create(ThreadKey *key, void (*destructor)(void *));

/* glibc stores the values of the first 32 keys in the thread's descriptor, and others in blocks
 * that pthread_setspecific gets from calloc. */
static inline bool thread_key_may_allocate(const ThreadKey *key)
{
    return key->index >= 32;
}

/* Returns false if set_value may call calloc, and the caller may be in a signal handler. */
bool thread_key_can_set_safely(const ThreadKey *key);

#endif
