#include "gen/inspector/elf/radix_sort.h"

#include <string.h>

constexpr unsigned DIGIT_BITS = 11;
constexpr unsigned DIGIT_MASK = (1U << DIGIT_BITS) - 1;

typedef struct [[gnu::packed]] {
    uint64_t key;
    unsigned index;
} SortEntry;

static void sort_by_digit(const SortEntry *input, SortEntry *output, unsigned count, unsigned shift)
{
    unsigned starts[DIGIT_MASK + 2] = {};
    for (unsigned i = 0; i < count; i++)
        starts[(input[i].key >> shift & DIGIT_MASK) + 1]++;
    for (unsigned digit = 1; digit <= DIGIT_MASK; digit++)
        starts[digit] += starts[digit - 1];
    for (unsigned i = 0; i < count; i++)
        output[starts[input[i].key >> shift & DIGIT_MASK]++] = input[i];
}

void sort_by_key(GArray *array, uint64_t (*get_key)(const void *))
{
    size_t size = g_array_get_element_size(array);
    if (array->len < 2)
        return;
    SortEntry *entries = g_new(SortEntry, array->len);
    SortEntry *spare = g_new(SortEntry, array->len);
    uint64_t varying_bits = 0;
    for (unsigned i = 0; i < array->len; i++) {
        entries[i] = (SortEntry){get_key(array->data + i * size), i};
        varying_bits |= entries[i].key ^ entries[0].key;
    }
    for (unsigned shift = 0; shift < 64 && varying_bits >> shift; shift += DIGIT_BITS) {
        SortEntry *sorted = spare;
        sort_by_digit(entries, sorted, array->len, shift);
        spare = entries;
        entries = sorted;
    }
    g_free(spare);
    g_autofree char *unsorted = g_memdup2(array->data, array->len * size);
    for (unsigned i = 0; i < array->len; i++)
        memcpy(array->data + i * size, unsorted + entries[i].index * size, size);
    g_free(entries);
}
