/* Creates exception objects: __zcx_create and __zcx_create_formatted of <zcx/abi.h>. */
#include "runtime/exception/create.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "runtime/exception/header.h"
#include "runtime/platform/fatal.h"
#include "runtime/platform/module_identity.h"
#include "runtime/platform/sanitizer.h"

typedef struct {
    char *start;
    size_t size;
} FreeSpace;

static void require_slow_release(Exception *exception)
{
    exception->needs_slow_release = true;
    exception_disable_inline_release(exception);
}

/* Returns null if the thread's block is not available. */
static ReusableBlock *claim_reusable_block(void)
{
    ThreadState *thread = thread_get_state();
    if (!thread_try_lock_caches(thread))
        return nullptr;
    ReusableBlock *block = reusable_block_find_or_allocate(thread);
    if (block)
        atomic_store_explicit(&block->exception.block_state, BLOCK_IN_USE, memory_order_relaxed);
    thread_unlock_caches(thread);
    return block;
}

/* Returns an Exception with `size` bytes from its start on, or more. Sets *end to their end. */
static Exception *allocate_exception(const Type *type, size_t size, char **end)
{
    size_t max_padding = type->alignment > BLOCK_ALIGNMENT ? type->alignment : 0;
    size = size + max_padding < SMALL_BLOCK_SIZE ? SMALL_BLOCK_SIZE : size + max_padding;
    char *block = allocator_allocate_block(size);
    if (!block)
        return nullptr;
    size_t padding = -((uintptr_t)block + sizeof(Exception)) & (type->alignment - 1);
    Exception *exception = (Exception *)(block + padding);
    exception->padding = (uint32_t)padding;
    exception->block_size = size;
    *end = block + size;
    return exception;
}

/* Fills *free_space with the unused end of the exception's block, which is at least one byte. */
[[gnu::always_inline]] static inline Exception *
create_exception(ThrowOrigin origin, int line, uintptr_t return_address, FreeSpace *free_space)
{
    const Type *type = __atomic_load_n(&origin.declared->interned, __ATOMIC_ACQUIRE);
    type = type ? type : type_intern(origin.declared);
    bool may_unload = type != origin.declared;
    if (may_unload) /* another thread may have interned the type */
        sanitizer_acquire((void *)(uintptr_t)type);
    size_t value_size = type->size < SMALL_VALUE_SIZE ? SMALL_VALUE_SIZE : type->size;
    size_t file_size = may_unload ? strlen(origin.file) + 1 : 0;
    size_t function_size = may_unload ? strlen(origin.function) + 1 : 0;
    size_t size = sizeof(Exception) + value_size + file_size + function_size + 1;

    ReusableBlock *reused = size <= REUSABLE_CAPACITY && type->alignment <= BLOCK_ALIGNMENT
                                ? claim_reusable_block()
                                : nullptr;
    char *end = reused ? (char *)reused + REUSABLE_BLOCK_SIZE : nullptr;
    Exception *exception = reused ? &reused->exception : allocate_exception(type, size, &end);
    if (!exception)
        fatal_abort_with_message("no memory is left to throw %s at %s:%d", type_get_name(type),
                                 origin.file, line);

    char *text = (char *)exception_get_value(exception) + value_size;
    uint64_t module = __atomic_load_n(&origin.declared->module, __ATOMIC_RELAXED);
    header_initialize_primary(&exception->header, type);
    exception->header.thrower_module = module;
    exception_clear_extras(exception);
    exception->message = "";
    exception->file = may_unload ? memcpy(text, origin.file, file_size) : origin.file;
    exception->function =
        may_unload ? memcpy(text + file_size, origin.function, function_size) : origin.function;
    exception->line = line;
    if (reused)
        reused->copied_origin =
            may_unload && module & MODULE_IDENTITY_IS_UNIQUE ? origin : (ThrowOrigin){};
    text += file_size + function_size;
    *free_space = (FreeSpace){text, (size_t)(end - text)};

    BacktraceRecorder *record_backtrace = backtrace_get_recorder();
    if (__builtin_expect(record_backtrace != nullptr, false))
        exception->backtrace = record_backtrace(type, return_address);
    if (exception->backtrace || type_has_trait(type, TRAIT_HAS_RELEASE))
        require_slow_release(exception);
    return exception;
}

[[gnu::noinline]] Exception *exception_create(ThrowOrigin origin, int line,
                                              uintptr_t return_address)
{
    FreeSpace free_space;
    return create_exception(origin, line, return_address, &free_space);
}

void *__zcx_create(Type *type, const char *file, int line, const char *function)
{
    ThrowOrigin origin = {type, file, function};
    ThreadState *thread = thread_find_state();
    Exception *exception = nullptr;
    if (thread_try_lock_caches(thread)) {
        exception = exception_try_reuse(thread, origin, line);
        thread_unlock_caches(thread);
    }
    return exception_get_value(
        exception ? exception
                  : exception_create(origin, line, (uintptr_t)__builtin_return_address(0)));
}

void *__zcx_create_formatted(Type *type, const char *file, int line, const char *function,
                             const char *format, ...)
{
    FreeSpace free_space;
    Exception *exception = create_exception((ThrowOrigin){type, file, function}, line,
                                            (uintptr_t)__builtin_return_address(0), &free_space);
    char *text = free_space.start;
    size_t capacity = free_space.size;
    exception->message = text;

    int saved_errno = errno;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, capacity, format, arguments);
    va_end(arguments);
    errno = saved_errno;
    if (length >= 0 && (size_t)length < capacity)
        return exception_get_value(exception);

    /* The message needs a block of its own. If formatting fails, `format` is the message. */
    size_t size = (length < 0 ? strlen(format) : (size_t)length) + 1;
    char *block = allocator_allocate_block(size);
    if (block) {
        exception->message = text = block;
        exception->message_block_size = capacity = size;
        require_slow_release(exception);
    }
    va_start(arguments, format);
    if (length < 0 || vsnprintf(text, capacity, format, arguments) < 0)
        (void)snprintf(text, capacity, "%s", format);
    va_end(arguments);
    errno = saved_errno;
    return exception_get_value(exception);
}
