/* Exception objects. One block holds the Exception, then the user's value, then the strings:
 *
 *     [padding] Exception | value | file, function (if copied) | message (if it fits)
 *                         ^ the pointer that users see
 */
#ifndef ZCX_EXCEPTION_H
#define ZCX_EXCEPTION_H

#include <stdatomic.h>
#include <unwind.h>

#include "personality/lsda/scan.h"
#include "runtime/exception/allocator.h"
#include "runtime/exception/backtrace.h"

/* The ABI's vendor and language, "ZCX\0" and "C\0\0", then the version of the header's layout. */
static constexpr uint64_t ZCX_EXCEPTION_CLASS = 0x5a43580043000001;

/* The state of one propagation of an exception, from a throw to a catch clause. It holds one
 * reference to the exception, which may have several headers at once: see header.h. */
typedef struct ExceptionHeader {
    struct _Unwind_Exception unwind_header;
    const Type *type; /* interned */
    /* Ends the propagation. Returns the exception's value, with the header's reference. */
    void *(*begin_catch)(struct ExceptionHeader *header);
    uint64_t thrower_module; /* the identity of a module that is sure to be loaded, or 0 */
    SearchFailure failure;   /* set by the personality routine if phase 1 fails */
} ExceptionHeader;

/* The state of an exception in a thread's ReusableBlock. Any other has its block's size instead. */
enum : size_t {
    BLOCK_FREE = __ZCX_BLOCK_FREE,
    BLOCK_IN_USE = __ZCX_BLOCK_IN_USE, /* with one reference, and nothing to release */
    BLOCK_NEEDS_RELEASE = 2,           /* only exception_release may free it */
    BLOCK_DETACHED = 3,                /* the same, and its thread has replaced it */
};

typedef struct Exception {
    ExceptionHeader header; /* the primary header, for a thrower that holds the only reference */
    /* One for each header in use, running catch clause, zcx_keep, and exception that it caused. */
    atomic_size_t reference_count;
    struct Exception *_Atomic cause;
    const char *message;
    const char *file;
    const char *function;
    int line;
    uint32_t padding;        /* bytes between the block's start and this struct */
    bool needs_slow_release; /* else the destructor only has to free the block */
    union {
        size_t block_size;
        atomic_size_t block_state;
    };
    size_t message_block_size; /* 0 unless the message has a block of its own */
    Backtrace *backtrace;      /* or null */
} Exception;

static_assert(sizeof(Exception) - offsetof(Exception, block_state) ==
                  -__ZCX_BLOCK_STATE_INDEX * sizeof(uint64_t),
              "catch clauses read it");

static inline Exception *exception_get_from_value(const void *value)
{
    return (Exception *)(uintptr_t)value - 1;
}

static inline void *exception_get_value(Exception *exception)
{
    return (void *)((uintptr_t)exception + sizeof *exception);
}

/* Leaves `exception` with one reference, and nothing to release but its block. */
static inline void exception_clear_extras(Exception *exception)
{
    atomic_store_explicit(&exception->reference_count, 1, memory_order_relaxed);
    atomic_store_explicit(&exception->cause, nullptr, memory_order_relaxed);
    exception->needs_slow_release = false;
    exception->message_block_size = 0;
    exception->backtrace = nullptr;
}

/* If true, no other thread can reach `exception`, so reference_count needs no atomic update. */
static inline bool exception_is_unshared(const Exception *exception)
{
    return __builtin_expect(
        atomic_load_explicit(&exception->reference_count, memory_order_acquire) == 1, true);
}

/* Call this before `exception` gets another reference, a cause, or anything else to release. */
static inline void exception_disable_inline_release(Exception *exception)
{
    size_t state = atomic_load_explicit(&exception->block_state, memory_order_relaxed);
    if (state == BLOCK_IN_USE)
        atomic_compare_exchange_strong(&exception->block_state, &state, BLOCK_NEEDS_RELEASE);
}

static inline void exception_retain(Exception *exception)
{
    exception_disable_inline_release(exception);
    atomic_fetch_add_explicit(&exception->reference_count, 1, memory_order_relaxed);
}

/* Drops one reference. The last destroys `exception` and releases its cause. Accepts null. */
void exception_release(Exception *exception);

/* The exception_cleanup of every header: ends the propagation, and drops its reference. */
[[gnu::visibility("hidden")]] void exception_delete_header(_Unwind_Reason_Code reason,
                                                           struct _Unwind_Exception *unwind_header);

/* Returns false if another copy of the runtime created `exception`: one that is linked into a
 * plugin, or loaded by dlmopen. Only that copy can free it. */
static inline bool exception_is_local(const Exception *exception)
{
    return __builtin_expect(
        exception->header.unwind_header.exception_cleanup == exception_delete_header, true);
}

/* Keeps the copy that created `exception` loaded, and its block off other copies' free lists. */
void exception_share_between_runtimes(Exception *exception);

/* Call this before keeping, rethrowing or unwinding for an exception that may not be local. */
static inline void exception_adopt(Exception *exception)
{
    if (!exception_is_local(exception))
        exception_share_between_runtimes(exception);
}

#endif
