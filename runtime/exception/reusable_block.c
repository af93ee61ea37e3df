#include "runtime/exception/reusable_block.h"

#include "runtime/platform/sanitizer.h"

static constexpr unsigned MISSES_BEFORE_ALLOCATION = 32;

/* Blocks that were in use when their threads exited, as in a fiber that is suspended in a clause.
 */
static ReusableBlock *_Atomic orphans;

/* Leaves `block` to reusable_block_release. Fails in the state BLOCK_IN_USE, since a clause may be
 * about to overwrite that, and in BLOCK_FREE. */
static bool try_detach_block(ReusableBlock *block)
{
    size_t expected = BLOCK_NEEDS_RELEASE;
    return atomic_compare_exchange_strong(&block->exception.block_state, &expected, BLOCK_DETACHED);
}

static void abandon_block(ReusableBlock *block)
{
    if (try_detach_block(block))
        return;
    if (atomic_load(&block->exception.block_state) == BLOCK_FREE) {
        allocator_free_block(block, REUSABLE_BLOCK_SIZE);
        return;
    }
    block->next_orphan = atomic_load(&orphans);
    while (!atomic_compare_exchange_weak(&orphans, &block->next_orphan, block)) {
    }
}

static void destroy_reusable_block(ThreadState *thread)
{
    if (!thread->reusable_block)
        return;
    for (ReusableBlock *orphan = atomic_exchange(&orphans, nullptr), *next; orphan; orphan = next) {
        next = orphan->next_orphan;
        abandon_block(orphan);
    }
    abandon_block(thread->reusable_block);
    thread->reusable_block = nullptr;
}

/* The fast paths call no sanitizer hook, so under a sanitizer no thread has a block. */
ReusableBlock *reusable_block_find_or_allocate(ThreadState *thread)
{
    ReusableBlock *block = reusable_block_find_free(thread);
    if (block || ++thread->reuse_miss_count % MISSES_BEFORE_ALLOCATION != 0 ||
        sanitizer_checks_heap() || sanitizer_needs_annotations() ||
        !thread_register_destructor(thread, THREAD_REUSABLE_BLOCK, destroy_reusable_block) ||
        (thread->reusable_block && !try_detach_block(thread->reusable_block)))
        return block;
    return thread->reusable_block = allocator_allocate_reusable_block();
}

void reusable_block_release(Exception *exception)
{
    exception_clear_extras(exception);
    if (atomic_exchange(&exception->block_state, BLOCK_FREE) == BLOCK_DETACHED)
        allocator_free_block((char *)exception - offsetof(ReusableBlock, exception),
                             REUSABLE_BLOCK_SIZE);
}
