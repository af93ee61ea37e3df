/* Binary search in arrays sorted by address. bsearch finds only equal keys, and a range lookup
 * needs the nearest. */
#ifndef ZCX_INSPECTOR_BINARY_SEARCH_H
#define ZCX_INSPECTOR_BINARY_SEARCH_H

#include <stddef.h>
#include <stdint.h>

static inline int compare_numbers(uint64_t left, uint64_t right)
{
    return (left > right) - (left < right);
}

/* The key of an element that is itself an address. */
static inline uint64_t get_address_key(const void *element)
{
    return *(const uint64_t *)element;
}

/* Returns the number of `elements` whose key is at most `limit`. */
static inline size_t count_keys_up_to(const void *elements, size_t count, size_t element_size,
                                      uint64_t (*get_key)(const void *), uint64_t limit)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (get_key((const char *)elements + middle * element_size) <= limit)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

#endif
