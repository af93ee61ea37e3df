/* zcx_rethrow: a throw that takes a reference of its own. */
#include "runtime/exception/exception.h"
#include "runtime/platform/fatal.h"

void __zcx_rethrow(const void *value)
{
    if (!value)
        fatal_abort_with_message("zcx_rethrow was given a null pointer");
    Exception *exception = exception_get_from_value(value);
    exception_adopt(exception);
    exception_retain(exception);
    __zcx_throw(value);
}
