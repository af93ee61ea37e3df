#include "runtime/exception/cxx_exception.h"

#include <stddef.h>
#include <stdlib.h>

#include "runtime/platform/dynamic_symbol.h"
#include "runtime/platform/module.h"

/* The end of __cxa_exception, from the Itanium C++ ABI, 2.2.1. A dependent exception's is equal. */
typedef struct {
    int handler_count; /* of active catch blocks; negated while they rethrow the exception */
    int handler_switch_value;
    const char *action_record;
    const char *language_specific_data;
    void *catch_temporary;
    void *adjusted_pointer;
} CxxHeaderTail;

/* From the same, 2.2.2. */
typedef struct {
    void *caught_exceptions;
    unsigned uncaught_exceptions;
} CxxGlobals;

/* For a C++ runtime that is linked statically into the same module, or into the program. */
extern CxxGlobals *__cxa_get_globals(void) __attribute__((weak, visibility("default")));

/* The class is four bytes for the vendor, "C++", and one that marks a dependent exception. */
static bool is_cxx_exception(const struct _Unwind_Exception *unwind_header)
{
    return (unwind_header->exception_class >> 8 & 0xffffff) == ('C' << 16 | '+' << 8 | '+');
}

void cxx_adjust_uncaught_count(const struct _Unwind_Exception *unwind_header, int delta)
{
    if (!is_cxx_exception(unwind_header))
        return;
    auto cxx_runtime = module_find_link_map((uintptr_t)unwind_header->exception_cleanup);
    typeof(__cxa_get_globals) *get_globals = __cxa_get_globals;
    if (!get_globals || module_find_link_map((uintptr_t)get_globals) != cxx_runtime)
        get_globals =
            (typeof(get_globals))dynamic_symbol_find_export(cxx_runtime, "__cxa_get_globals");
    if (get_globals)
        get_globals()->uncaught_exceptions += (unsigned)delta;
}

/* Gives handler_count the sign of `sign`, and returns whether it is nonzero. __cxa_begin_catch and
 * __cxa_end_catch cannot do this: they need properly nested catches on one thread, whereas a zcx
 * exception may be kept. */
static bool set_handler_count_sign(struct _Unwind_Exception *unwind_header, int sign)
{
    if (!is_cxx_exception(unwind_header))
        return false;
    CxxHeaderTail *tail = (CxxHeaderTail *)unwind_header - 1;
    tail->handler_count = sign * abs(tail->handler_count);
    return tail->handler_count != 0;
}

bool cxx_end_rethrow(struct _Unwind_Exception *unwind_header)
{
    return set_handler_count_sign(unwind_header, 1);
}

void cxx_mark_rethrown(struct _Unwind_Exception *unwind_header)
{
    set_handler_count_sign(unwind_header, -1);
}
