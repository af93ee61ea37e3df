/* Linked into a program, this counts its allocations, and makes a range of them fail. */
#include "tests/runtime/programs/allocator.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t argc, size_t size);

Allocator allocator;

/* This runs before the constructors of the runtime and of its libraries. */
static void read_failure_range(int argc, char **argv)
{
    if (argc == 4) {
        allocator.first_failure = strtol(argv[2], nullptr, 10);
        allocator.last_failure = strtol(argv[3], nullptr, 10);
    }
}

__attribute__((section(".preinit_array"),
               used)) static void (*preinit)(int, char **) = read_failure_range;

static bool should_fail(void)
{
    long number = ++allocator.call_count;
    if (number < allocator.first_failure || number > allocator.last_failure)
        return false;
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size)
{
    allocator.heap_call_count++;
    return should_fail() ? nullptr : __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
    allocator.heap_call_count++;
    return should_fail() ? nullptr : __libc_calloc(nmemb, size);
}

void *mmap(void *addr, size_t len, int prot, int flags, int fd, off_t offset)
{
    return should_fail() ? MAP_FAILED
                         : (void *)syscall(SYS_mmap, addr, len, prot, flags, fd, offset);
}
