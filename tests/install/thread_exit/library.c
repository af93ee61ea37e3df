/* A shared library with a handler and a defer, which also contains attribute.c. */
#include <stdio.h>
#include <zcx.h>

#include "library.h"

void call_with_cleanups(void (*function)(void))
{
    zcx_defer
        puts("library defer");
    zcx_try
        zcx_throw(zcx_error);
    zcx_catch_all()
        puts("caught");
    call_with_attribute(function);
}
