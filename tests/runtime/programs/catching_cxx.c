/* zcx_catch(zcx_foreign) catches another language's exception, and may release or rethrow it. */
#include <stdio.h>
#include <zcx.h>

void cxx_catch(void (*callback)(void), int rethrows);
void cxx_throw(void);
int cxx_get_uncaught_count(void);

enum { RELEASE, RETHROW, RETHROW_AFTER_DEFER, THROW_NEW, MODE_COUNT };

static int mode;

static void catch_foreign(void)
{
    zcx_try {
        zcx_defer
            printf("defer ");
        cxx_throw();
    }
    zcx_catch(zcx_foreign, e) {
        printf("%s %d ", zcx_name(e), cxx_get_uncaught_count());
        if (mode == RETHROW)
            zcx_rethrow();
        zcx_defer
            printf("clause ");
        if (mode == RETHROW_AFTER_DEFER)
            zcx_rethrow();
        if (mode == THROW_NEW)
            zcx_throw(zcx_error);
    }
    zcx_catch_all() {
        printf("not reached ");
    }
}

int main(void)
{
    for (mode = RELEASE; mode < MODE_COUNT; mode++) {
        cxx_catch(catch_foreign, 0);
        printf("%d\n", cxx_get_uncaught_count());
    }
    return 0;
}
/* Output:
defer zcx_foreign 0 clause 0
defer zcx_foreign 0 C++ caught 5 0
defer zcx_foreign 0 clause C++ caught 5 0
defer zcx_foreign 0 clause C++ caught something 0
*/
