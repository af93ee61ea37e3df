#include "runtime/platform/stack_guard.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/platform/thread.h"

static constexpr size_t MAX_REGION_SIZE = 64 << 10;
static constexpr size_t HANDLER_STACK_SIZE = 256 << 10;

/* How far below the region a large frame may fault, and how much stack libunwind may need. */
static constexpr size_t OVERFLOW_MARGIN = 64 << 10;

/* Returns null if the calling thread has no guard region. */
static StackGuard *find_guard(void)
{
    ThreadState *thread = thread_find_state();
    return thread && thread->stack_guard.region ? &thread->stack_guard : nullptr;
}

/* glibc reuses an exited thread's stack for a later thread. */
static void remove_guard(ThreadState *thread)
{
    StackGuard *guard = &thread->stack_guard;
    if (guard->region)
        mprotect(guard->region, guard->region_size, PROT_READ | PROT_WRITE);
    if (guard->handler_stack && sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, nullptr) == 0)
        munmap(guard->handler_stack, HANDLER_STACK_SIZE);
    *guard = (StackGuard){};
}

static bool add_handler_stack(StackGuard *guard)
{
    stack_t stack;
    if (sigaltstack(nullptr, &stack) == 0 && !(stack.ss_flags & SS_DISABLE))
        return true;
    stack = (stack_t){.ss_size = HANDLER_STACK_SIZE};
    stack.ss_sp = mmap(nullptr, stack.ss_size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (stack.ss_sp == MAP_FAILED)
        return false;
    guard->handler_stack = stack.ss_sp;
    return sigaltstack(&stack, nullptr) == 0;
}

static bool add_guard_region(StackGuard *guard)
{
    pthread_attr_t attributes;
    void *stack_start;
    size_t size, page_size = (size_t)getpagesize();
    errno = pthread_getattr_np(pthread_self(), &attributes);
    if (errno)
        return false;
    pthread_attr_getstack(&attributes, &stack_start, &size);
    pthread_attr_destroy(&attributes);
    guard->region = (char *)stack_start + -(uintptr_t)stack_start % page_size;
    guard->region_size =
        (size / 4 < MAX_REGION_SIZE ? size / 4 : MAX_REGION_SIZE) / page_size * page_size;
    /* The main thread's stack is mapped only as far as it has grown. */
    return mprotect(guard->region, guard->region_size, PROT_NONE) == 0 ||
           mmap(guard->region, guard->region_size, PROT_NONE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) != MAP_FAILED;
}

bool stack_guard_install(void)
{
    if (find_guard())
        return true;
    ThreadState *thread = thread_get_state();
    errno = thread_require_destructor(thread, THREAD_STACK_GUARD, remove_guard);
    return !errno && add_handler_stack(&thread->stack_guard) &&
           add_guard_region(&thread->stack_guard);
}

bool stack_guard_unprotect_at(const void *address)
{
    StackGuard *guard = find_guard();
    if (!guard || (uintptr_t)address - (uintptr_t)guard->region + OVERFLOW_MARGIN >=
                      OVERFLOW_MARGIN + guard->region_size)
        return false;
    mprotect(guard->region, guard->region_size, PROT_READ | PROT_WRITE);
    guard->is_unprotected = true;
    return true;
}

bool stack_guard_unprotect_if_near(void)
{
    StackGuard *guard = find_guard();
    return guard && !guard->is_unprotected &&
           stack_guard_unprotect_at((char *)__builtin_frame_address(0) - OVERFLOW_MARGIN);
}

void stack_guard_protect(void)
{
    StackGuard *guard = &thread_get_state()->stack_guard;
    mprotect(guard->region, guard->region_size, PROT_NONE);
    guard->is_unprotected = false;
}

void stack_guard_protect_if_unused(void)
{
    StackGuard *guard = find_guard();
    if (!guard)
        return;
    /* Without a margin of two pages, the next call would overflow again. */
    uintptr_t distance = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)guard->region;
    if (distance > guard->region_size + 2 * (size_t)getpagesize())
        stack_guard_protect();
}
