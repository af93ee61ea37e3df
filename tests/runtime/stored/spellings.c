/* spellings.s is `zcx-cc -std=gnu11 -O2 -fPIC -S spellings.c` from zcx 0.1.0 with gcc 12 for
 * x86-64. It stands for the objects that users keep, so never generate it again. */
#include "spellings.h"

void throw_lock_error(void)
{
    zcx_throw(lock_error, .base.can_retry = true, .is_shared = true);
}

bool catch_lock_error(void (*callback)(void))
{
    zcx_try
        callback();
    zcx_catch(lock_error)
        return true;
    return false;
}
