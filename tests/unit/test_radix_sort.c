/* sort_by_key against GLib's sort, which is stable too. */
#include <criterion/criterion.h>

#include "gen/inspector/elf/binary_search.h"
#include "gen/inspector/elf/radix_sort.h"

typedef struct {
    uint64_t key;
    uint64_t original_index;
} Element;

static int compare_elements(const void *left, const void *right)
{
    return compare_numbers(get_address_key(left), get_address_key(right));
}

Test(radix_sort, sorts_keys_of_any_width_and_keeps_the_order_of_equal_ones)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned shift = 0; shift < 64; shift++) {
        g_autoptr(GArray) actual = g_array_new(false, false, sizeof(Element));
        for (unsigned i = 0; i < 10 * shift + 1; i++) {
            uint64_t key = ((uint64_t)g_rand_int(random) << 32 | g_rand_int(random)) >> shift;
            g_array_append_vals(actual, &(Element){key, i}, 1);
        }
        g_autoptr(GArray) expected = g_array_copy(actual);
        g_array_sort(expected, compare_elements);
        sort_by_key(actual, get_address_key);
        cr_assert_arr_eq(actual->data, expected->data, actual->len * sizeof(Element));
    }
}
