/* Calls of malloc, calloc and mmap are numbered from 1. A program's second and third arguments
 * give the first and the last that fail. */
#ifndef ZCX_TEST_ALLOCATOR_H
#define ZCX_TEST_ALLOCATOR_H

typedef struct {
    _Atomic long call_count;
    _Atomic long heap_call_count; /* without mmap */
    long first_failure;
    long last_failure;
} Allocator;

extern Allocator allocator;

#endif
