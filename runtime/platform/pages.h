/* Zeroed memory for the caches. Unlike malloc this is async-signal-safe, and pages take no memory
 * until they are touched. All functions preserve errno. */
#ifndef ZCX_PAGES_H
#define ZCX_PAGES_H

#include <stddef.h>

/* Returns null on failure. */
[[nodiscard]] void *pages_allocate(size_t size);

/* Accepts null. */
void pages_free(void *pages, size_t size);

/* Pages that all threads share, and that are allocated at their first use. */
typedef struct SharedPages {
    void *_Atomic start; /* null until then */
    size_t size;
    struct SharedPages *next;
} SharedPages;

/* Returns pages->start, which is null if `size` bytes cannot be allocated. */
[[nodiscard]] void *shared_pages_get(SharedPages *pages, size_t size);

/* Frees them all, when the runtime is unloaded. */
void shared_pages_free_all(void);

#endif
