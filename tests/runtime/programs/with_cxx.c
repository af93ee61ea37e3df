/* Each language's exceptions run the other's cleanups, and no zcx clause catches C++'s. */
#include <stdio.h>
#include <zcx.h>

void cxx_call_with_destructor(void (*callback)(void));
void cxx_catch(void (*callback)(void), int rethrows);
void cxx_throw(void);

static void throw_from_c(void)
{
    zcx_defer
        printf("defer ");
    zcx_throwf(zcx_runtime_error, "from C");
}

static void call_cxx(void)
{
    zcx_errdefer
        printf("errdefer ");
    zcx_try {
        zcx_try
            throw_from_c();
        zcx_catch_all()
            cxx_throw();
    }
    zcx_catch_all() {
        printf("not reached ");
    }
    zcx_finally {
        printf("finally ");
    }
}

int main(void)
{
    for (int i = 0; i < 4; i++) {
        zcx_try {
            if (i == 0)
                cxx_call_with_destructor(throw_from_c);
            cxx_catch(i == 3 ? call_cxx : throw_from_c, i == 2);
            puts("and continued");
        }
        zcx_catch_all(e) {
            puts(zcx_message(e));
        }
    }
    return 0;
}
/* Output:
defer destructor from C
defer C++ caught something and continued
defer C++ caught something from C
defer finally errdefer C++ caught 5 and continued
*/
