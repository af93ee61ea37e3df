/* A thread that throws often keeps one block with an initialized Exception in it. A throw only
 * fills in the type and the source location. The thread owns the block even while it is in use, so
 * the end of a catch clause is one store, on any thread: see __zcx_end_catch in <zcx.h>.
 *
 * The thread's caches must be locked for each function that takes a ThreadState. */
#ifndef ZCX_REUSABLE_BLOCK_H
#define ZCX_REUSABLE_BLOCK_H

#include "runtime/exception/exception.h"
#include "runtime/platform/thread.h"

/* The arguments of a throw. */
typedef struct {
    Type *declared;
    const char *file;
    const char *function;
} ThrowOrigin;

typedef struct ReusableBlock {
    /* Where the last exception came from, if that is a module that may be unloaded. The exception
     * still has its interned type and its copies of the strings. */
    ThrowOrigin copied_origin;
    struct ReusableBlock *next_orphan;
    Exception exception;
} ReusableBlock;

/* The bytes from the Exception on. */
static constexpr size_t REUSABLE_CAPACITY =
    REUSABLE_BLOCK_SIZE - offsetof(ReusableBlock, exception);

/* Returns null if the thread has no block, or if it is in use. */
static inline ReusableBlock *reusable_block_find_free(const ThreadState *thread)
{
    ReusableBlock *block = thread->reusable_block;
    bool is_free = block && atomic_load_explicit(&block->exception.block_state,
                                                 memory_order_acquire) == BLOCK_FREE;
    return __builtin_expect(is_free, true) ? block : nullptr;
}

/* The same, but after enough failures it allocates a block, or replaces one that is being kept. */
ReusableBlock *reusable_block_find_or_allocate(ThreadState *thread);

/* For an exception in a ReusableBlock, after its last reference has gone. */
void reusable_block_release(Exception *exception);

#endif
