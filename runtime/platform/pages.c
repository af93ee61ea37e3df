#include "runtime/platform/pages.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/mman.h>

#include "runtime/platform/sanitizer.h"

static SharedPages *_Atomic allocated_list;

void *pages_allocate(size_t size)
{
    int saved_errno = errno;
    void *pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    errno = saved_errno;
    return pages == MAP_FAILED ? nullptr : pages;
}

void pages_free(void *pages, size_t size)
{
    int saved_errno = errno;
    if (pages)
        munmap(pages, size);
    errno = saved_errno;
}

void *shared_pages_get(SharedPages *pages, size_t size)
{
    void *start = atomic_load(&pages->start);
    void *allocated = start ? nullptr : pages_allocate(size);
    if (allocated) /* ThreadSanitizer counts the mapping as a write */
        sanitizer_release(pages);
    if (!allocated || !atomic_compare_exchange_strong(&pages->start, &start, allocated)) {
        pages_free(allocated, size);
        sanitizer_acquire(pages);
        return start;
    }
    pages->size = size;
    pages->next = atomic_load(&allocated_list);
    while (!atomic_compare_exchange_weak(&allocated_list, &pages->next, pages)) {
    }
    return allocated;
}

void shared_pages_free_all(void)
{
    for (SharedPages *pages = atomic_exchange(&allocated_list, nullptr); pages; pages = pages->next)
        pages_free(atomic_exchange(&pages->start, nullptr), pages->size);
}
