/* Sorts by address. g_array_sort would take a quarter of the time for a file with many symbols. */
#ifndef ZCX_INSPECTOR_RADIX_SORT_H
#define ZCX_INSPECTOR_RADIX_SORT_H

#include <glib.h>
#include <stdint.h>

/* Sorts `array` by `get_key`. The sort is stable. */
void sort_by_key(GArray *array, uint64_t (*get_key)(const void *));

#endif
