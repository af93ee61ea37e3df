/* Atomic types keep their layout, and the functions of <stdatomic.h> work on them. */
#include <stdatomic.h>
#include <stddef.h>
#include <stdio.h>
#include <zcx.h>

typedef struct pair {
    int low, high;
} Pair;

struct mixed {
    char a;
    _Atomic Pair named;
    char b;
    struct pair _Atomic tagged;
    char c;
    _Atomic(Pair) enclosed[2];
    char d;
    _Atomic(struct mixed *) next;
    int *_Atomic pointer;
    _Atomic unsigned short small;
};

int main(void)
{
    struct mixed mixed;
    atomic_int count = 1;
    atomic_flag lock = ATOMIC_FLAG_INIT;
    zcx_try {
        printf("%d ", atomic_flag_test_and_set(&lock));
        zcx_defer
            atomic_flag_clear(&lock);
        atomic_store(&mixed.named, ((Pair){2, 3}));
        atomic_init(&mixed.next, &mixed);
        atomic_fetch_add(&count, 4);
        zcx_throw(zcx_error);
    }
    zcx_catch_all() {
        Pair pair = atomic_load(&atomic_load(&mixed.next)->named);
        printf("%d %d %d\n", atomic_flag_test_and_set(&lock), atomic_load(&count), pair.high);
    }
    printf("%zu %zu %zu %zu\n", offsetof(struct mixed, named), offsetof(struct mixed, tagged),
           offsetof(struct mixed, enclosed), sizeof mixed);
    return 0;
}
/* Output:
0 0 5 3
8 24 40 88
*/
