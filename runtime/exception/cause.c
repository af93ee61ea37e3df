#include "runtime/exception/cause.h"

#include "runtime/platform/lock.h"
#include "runtime/platform/sanitizer.h"

Exception *exception_get_cause(const Exception *exception)
{
    Exception *cause = atomic_load(&exception->cause);
    if (cause)
        sanitizer_acquire(cause);
    return cause;
}

typedef struct {
    Exception *last;
    size_t cause_count;
    bool is_shared; /* some member has more than one reference */
} ChainEnd;

/* Follows the chain of `exception` to its end, or through `max_count` causes. */
static ChainEnd find_chain_end(Exception *exception, size_t max_count)
{
    for (ChainEnd end = {.last = exception};; end.cause_count++) {
        end.is_shared |= !exception_is_unshared(end.last);
        Exception *cause = atomic_load(&end.last->cause);
        if (!cause || end.cause_count == max_count)
            return end;
        end.last = cause;
    }
}

/* Chains with a common member have the same end. Another thread may append to it at any time. */
static bool try_link_cause(Exception *exception, Exception *cause)
{
    for (;;) {
        ChainEnd end = find_chain_end(exception, MAX_CAUSE_COUNT);
        if (end.cause_count == MAX_CAUSE_COUNT || end.last == find_chain_end(cause, SIZE_MAX).last)
            return false;
        Exception *expected = nullptr;
        if (atomic_compare_exchange_strong(&end.last->cause, &expected, cause))
            return true;
    }
}

/* Without the lock, two threads could each add one link of a cycle. It is seldom needed: an
 * unshared exception is in no other chain, and merged chains never separate. */
static bool link_to_shared(Exception *exception, Exception *cause)
{
    ChainEnd cause_end = find_chain_end(cause, SIZE_MAX);
    if (cause_end.last == find_chain_end(exception, MAX_CAUSE_COUNT).last)
        return false;
    if (cause_end.is_shared)
        global_lock_acquire();
    bool is_linked = try_link_cause(exception, cause);
    if (cause_end.is_shared)
        global_lock_release();
    return is_linked;
}

static bool link_cause(Exception *exception, Exception *cause)
{
    ChainEnd end = find_chain_end(exception, MAX_CAUSE_COUNT);
    if (end.cause_count == MAX_CAUSE_COUNT)
        return false;
    if (end.is_shared)
        return link_to_shared(exception, cause);
    /* No cycle is possible, so the chain of `cause` is not traversed. */
    atomic_store_explicit(&end.last->cause, cause, memory_order_release);
    return true;
}

void exception_append_cause(Exception *exception, Exception *cause)
{
    sanitizer_release(cause);
    exception_disable_inline_release(exception);
    exception_disable_inline_release(cause); /* so that its thread can replace the block */
    if (exception == cause || !link_cause(exception, cause))
        exception_release(cause);
}
