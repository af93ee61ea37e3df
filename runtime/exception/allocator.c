#include "runtime/exception/allocator.h"

#include <errno.h>
#include <stdlib.h>

#include "runtime/platform/pages.h"
#include "runtime/platform/sanitizer.h"
#include "runtime/platform/thread.h"

static constexpr uint8_t FREE_LIST_CAPACITY = 4;
static constexpr size_t BITS_PER_WORD = 64;

typedef struct FreeBlock {
    struct FreeBlock *next;
} FreeBlock;

/* Blocks of one size, with an allocation bitmap. Untouched blocks use only address space. */
typedef struct {
    SharedPages pages;
    size_t block_size;
    size_t block_count;
    _Atomic uint64_t *bitmap;
} Pool;

#define POOL(blocks, size, count)                                             \
    {                                                                         \
        {.start = (blocks)}, size, count,                                     \
            (_Atomic uint64_t[((count) + BITS_PER_WORD - 1) / BITS_PER_WORD]) \
        {                                                                     \
        }                                                                     \
    }
#define STATIC_POOL(size, count) \
    POOL(&(struct { alignas(64) char bytes[(size_t)(size) * (count)]; }){}, size, count)

enum { REUSABLE_POOL = 0, MAIN_POOL = 1, POOL_COUNT = 5 };

/* The main pool is tried before malloc, and the static ones after it has failed. */
static Pool pools[POOL_COUNT] = {
    [REUSABLE_POOL] = POOL(nullptr, REUSABLE_BLOCK_SIZE, 4096),
    [MAIN_POOL] = POOL(nullptr, SMALL_BLOCK_SIZE, 4096),
    STATIC_POOL(SMALL_BLOCK_SIZE, 256),
    STATIC_POOL(8 << 10, 16),
    STATIC_POOL(256 << 10, 2),
};

static void *allocate_from_pool(Pool *pool, size_t size)
{
    char *blocks = size <= pool->block_size
                       ? shared_pages_get(&pool->pages, pool->block_size * pool->block_count)
                       : nullptr;
    for (size_t first_index = 0; blocks && first_index < pool->block_count;
         first_index += BITS_PER_WORD) {
        _Atomic uint64_t *word = &pool->bitmap[first_index / BITS_PER_WORD];
        for (uint64_t used_bits = atomic_load(word); ~used_bits;) {
            size_t bit = (size_t)__builtin_ctzll(~used_bits);
            if (first_index + bit >= pool->block_count)
                return nullptr;
            if (atomic_compare_exchange_weak(word, &used_bits, used_bits | UINT64_C(1) << bit)) {
                char *block = blocks + (first_index + bit) * pool->block_size;
                sanitizer_acquire(block);
                return block;
            }
        }
    }
    return nullptr;
}

static void free_to_pool_or_heap(void *block)
{
    for (size_t i = 0; i < POOL_COUNT; i++) {
        uintptr_t blocks =
            (uintptr_t)atomic_load_explicit(&pools[i].pages.start, memory_order_relaxed);
        size_t index = ((uintptr_t)block - blocks) / pools[i].block_size;
        if (blocks && index < pools[i].block_count) {
            sanitizer_release(block);
            atomic_fetch_and(&pools[i].bitmap[index / BITS_PER_WORD],
                             ~(UINT64_C(1) << index % BITS_PER_WORD));
            return;
        }
    }
    int saved_errno = errno;
    free(block);
    errno = saved_errno;
}

/* Returns a small block from this thread's free list, or null if the list is empty or locked. */
[[nodiscard]] static void *free_list_pop_block(void)
{
    ThreadState *thread = thread_find_state();
    if (!thread_try_lock_caches(thread))
        return nullptr;
    FreeBlock *block = thread->free_list;
    if (block) {
        thread->free_list = block->next;
        thread->free_list_capacity++;
    }
    thread_unlock_caches(thread);
    return block;
}

/* Returns false if this thread's free list is full or locked. */
[[nodiscard]] static bool free_list_push_block(void *small_block)
{
    ThreadState *thread = thread_find_state();
    if (!thread_try_lock_caches(thread))
        return false;
    bool has_capacity = thread->free_list_capacity > 0;
    if (has_capacity) {
        FreeBlock *block = small_block;
        block->next = thread->free_list;
        thread->free_list = block;
        thread->free_list_capacity--;
    }
    thread_unlock_caches(thread);
    return has_capacity;
}

void *allocator_allocate_block(size_t size)
{
    if (size <= SMALL_BLOCK_SIZE)
        size = SMALL_BLOCK_SIZE;
    void *block = size == SMALL_BLOCK_SIZE ? free_list_pop_block() : nullptr;
    if (!block && !sanitizer_checks_heap())
        block = allocate_from_pool(&pools[MAIN_POOL], size);
    if (!block) {
        int saved_errno = errno;
        block = malloc(size);
        errno = saved_errno;
    }
    for (size_t i = 0; !block && i < POOL_COUNT; i++)
        block = allocate_from_pool(&pools[i], size);
    return block;
}

void *allocator_allocate_reusable_block(void)
{
    return allocate_from_pool(&pools[REUSABLE_POOL], REUSABLE_BLOCK_SIZE);
}

static void destroy_free_list(ThreadState *thread)
{
    while (thread->free_list) {
        FreeBlock *block = thread->free_list;
        thread->free_list = block->next;
        free_to_pool_or_heap(block);
    }
}

/* The free list calls no sanitizer hook, so under a sanitizer its capacity stays 0. */
static void enable_free_list(ThreadState *thread)
{
    if (sanitizer_checks_heap() || sanitizer_needs_annotations() || !thread_try_lock_caches(thread))
        return;
    if (!thread->free_list &&
        thread_register_destructor(thread, THREAD_FREE_LIST, destroy_free_list))
        thread->free_list_capacity = FREE_LIST_CAPACITY;
    thread_unlock_caches(thread);
}

void allocator_free_block(void *block, size_t size)
{
    if (size <= SMALL_BLOCK_SIZE) {
        ThreadState *thread = thread_get_state();
        if (!thread->free_list_capacity)
            enable_free_list(thread);
        if (free_list_push_block(block))
            return;
    }
    free_to_pool_or_heap(block);
}
