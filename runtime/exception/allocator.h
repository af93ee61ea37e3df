/* The allocator for exceptions. It preserves errno, works when malloc fails, and usually does not
 * call malloc, so that a signal handler can throw. Any thread may free any block. */
#ifndef ZCX_ALLOCATOR_H
#define ZCX_ALLOCATOR_H

#include <stddef.h>

static constexpr size_t SMALL_BLOCK_SIZE = 512;
static constexpr size_t REUSABLE_BLOCK_SIZE = 4096;
static constexpr size_t BLOCK_ALIGNMENT = 16;

/* Returns null if malloc fails and no emergency pool has a free block of `size` bytes. */
[[nodiscard]] void *allocator_allocate_block(size_t size);

/* Returns null if the pool of such blocks is empty. Only the first call makes a system call. */
[[nodiscard]] void *allocator_allocate_reusable_block(void);

/* `size` is the size that `block` was allocated with. */
void allocator_free_block(void *block, size_t size);

#endif
