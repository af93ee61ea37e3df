/* The fast path of creating an exception. create.c has the general one. */
#ifndef ZCX_CREATE_H
#define ZCX_CREATE_H

#include "runtime/exception/interned_type.h"
#include "runtime/exception/reusable_block.h"

/* __zcx_throw_small writes this many bytes, whatever the size of the type. */
static constexpr size_t SMALL_VALUE_SIZE = 16;

/* Returns the thread's reusable exception with a value to be filled in, or null if it takes more
 * than that. The thread's caches must be locked. */
[[gnu::always_inline]] static inline Exception *exception_try_reuse(const ThreadState *thread,
                                                                    ThrowOrigin origin, int line)
{
    ReusableBlock *block = reusable_block_find_free(thread);
    if (!block || __builtin_expect(backtrace_get_recorder() != nullptr, false))
        return nullptr;
    Exception *exception = &block->exception;
    if (__builtin_expect(type_has_trait(origin.declared, TRAIT_TRIVIAL), true)) {
        exception->header.type = origin.declared;
        exception->header.thrower_module = 0;
        exception->file = origin.file;
        exception->function = origin.function;
    } else if (block->copied_origin.declared != origin.declared ||
               block->copied_origin.file != origin.file ||
               block->copied_origin.function != origin.function ||
               !exception->header.thrower_module ||
               exception->header.thrower_module !=
                   __atomic_load_n(&origin.declared->module, __ATOMIC_RELAXED)) {
        return nullptr;
    }
    exception->line = line;
    exception->message = "";
    atomic_store_explicit(&exception->block_state, BLOCK_IN_USE, memory_order_relaxed);
    return exception;
}

/* Handles any type from any module. A backtrace starts at `return_address`. Aborts if no memory is
 * left. */
Exception *exception_create(ThrowOrigin origin, int line, uintptr_t return_address);

#endif
