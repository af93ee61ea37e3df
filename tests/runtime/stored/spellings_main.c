/* Types that spellings.s declares as C11 are the same in C23. */
#include <stdio.h>

#include "spellings.h"

void release_lock(void *)
{
    puts("released");
}

static void throw_from_c23(void)
{
    zcx_throw(lock_error);
}

int main(void)
{
    zcx_try
        throw_lock_error();
    zcx_catch(io_error, e)
        printf("%d %d\n", e->can_retry, zcx_as(e, lock_error)->is_shared);
    printf("%d\n", catch_lock_error(throw_from_c23));
}
/* Output:
1 1
released
released
1
*/
