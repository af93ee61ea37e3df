/* format1.s is `zcx-cc -O2 -fPIC -S library.c` from zcx 0.1.0 with gcc 12 for x86-64. It stands for
 * the objects that users keep, so never generate it again. */
#include "library.h"

void throw_code(int code)
{
    zcx_throw_with(stored_error, (.code = code), "code %d", code);
}

int catch_code(void (*callback)(int), int code, int *exit_count)
{
    zcx_try {
        callback(code);
    }
    zcx_catch(stored_error, e) {
        return e->code;
    }
    zcx_catch(zcx_logic_error) {
        zcx_throw(stored_error, .code = -code);
    }
    zcx_finally {
        ++*exit_count;
    }
    return -1;
}
