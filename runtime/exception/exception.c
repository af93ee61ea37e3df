#include "runtime/exception/exception.h"

#include <errno.h>
#include <pthread.h>

#include "runtime/exception/reusable_block.h"
#include "runtime/platform/module_unload.h"
#include "runtime/platform/sanitizer.h"

/* Callers are nothrow, and `release` may reach a cancellation point such as close. */
static void call_without_cancellation(void (*release)(void *), void *value)
{
    int saved_errno = errno, saved_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &saved_state);
    release(value);
    pthread_setcancelstate(saved_state, nullptr);
    errno = saved_errno;
}

static void release_owned_resources(Exception *exception)
{
    for (const Type *type = exception->header.type; type; type = type->parent)
        if (type->release)
            call_without_cancellation(type->release, exception_get_value(exception));
    if (exception->message_block_size)
        allocator_free_block((void *)(uintptr_t)exception->message, exception->message_block_size);
    backtrace_free(exception->backtrace);
}

/* Returns true if that was the last reference. */
static bool drop_reference(Exception *exception)
{
    sanitizer_release(exception);
    bool was_last =
        exception_is_unshared(exception) || atomic_fetch_sub(&exception->reference_count, 1) == 1;
    if (was_last)
        sanitizer_acquire(exception);
    return was_last;
}

/* Iterative, since recursion over a long cause chain could overflow the stack. */
void exception_release(Exception *exception)
{
    while (exception) {
        if (!exception_is_local(exception)) {
            struct _Unwind_Exception *unwind_header = &exception->header.unwind_header;
            unwind_header->exception_cleanup(_URC_FOREIGN_EXCEPTION_CAUGHT, unwind_header);
            return;
        }
        if (!drop_reference(exception))
            return;
        if (exception->needs_slow_release)
            release_owned_resources(exception);
        Exception *cause = atomic_load_explicit(&exception->cause, memory_order_acquire);
        size_t block_size = atomic_load_explicit(&exception->block_state, memory_order_relaxed);
        if (block_size <= BLOCK_DETACHED)
            reusable_block_release(exception);
        else
            allocator_free_block((char *)exception - exception->padding, block_size);
        exception = cause;
    }
}

/* Another language calls this, through _Unwind_DeleteException, at the end of its catch clause. */
void exception_delete_header(_Unwind_Reason_Code, struct _Unwind_Exception *unwind_header)
{
    ExceptionHeader *header = (ExceptionHeader *)unwind_header;
    exception_release(exception_get_from_value(header->begin_catch(header)));
}

void exception_share_between_runtimes(Exception *exception)
{
    module_prevent_unload((uintptr_t)exception->header.unwind_header.exception_cleanup);
    exception_disable_inline_release(exception);
    __atomic_store_n(&exception->needs_slow_release, true, __ATOMIC_RELAXED);
}
