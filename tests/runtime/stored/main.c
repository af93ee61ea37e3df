/* Exceptions pass both ways between today's code and format1.s. */
#include <stdio.h>

#include "library.h"

zcx_exception(derived_error, stored_error);

enum { REPEAT_COUNT = 100 }; /* enough to reach each of the runtime's caches */

static void throw_derived(int code)
{
    zcx_throw(derived_error, .base.code = code);
}

static void throw_logic_error(int)
{
    zcx_throw(zcx_logic_error);
}

static void throw_unrelated(int)
{
    zcx_throw(zcx_runtime_error);
}

static void describe_call(void (*callback)(int), char *text, size_t size)
{
    int exit_count = 0;
    zcx_try {
        int code = catch_code(callback, 7, &exit_count);
        snprintf(text, size, "returned %d, %d exit", code, exit_count);
    }
    zcx_catch(stored_error, e) {
        snprintf(text, size, "%d in %s from %s, %d exit", e->code, zcx_function(e),
                 zcx_name(zcx_cause(e)), exit_count);
    }
    zcx_catch_all(e) {
        snprintf(text, size, "%s passed, %d exit", zcx_name(e), exit_count);
    }
}

int main(void)
{
    void (*const callbacks[])(int) = {throw_code, throw_derived, throw_logic_error,
                                      throw_unrelated};
    for (size_t i = 0; i < sizeof callbacks / sizeof *callbacks; i++) {
        char text[80];
        for (int repeat = 0; repeat < REPEAT_COUNT; repeat++)
            describe_call(callbacks[i], text, sizeof text);
        puts(text);
    }
    zcx_try
        throw_code(3);
    zcx_catch(stored_error, e)
        puts(zcx_message(e));
}
/* Output:
returned 7, 1 exit
returned 7, 1 exit
-7 in catch_code from zcx_logic_error, 1 exit
zcx_runtime_error passed, 1 exit
code 3
*/
