/* What landing pads call when a catch clause or a cleanup ends. */
#include "runtime/exception/cause.h"
#include "runtime/exception/foreign.h"
#include "runtime/exception/header.h"
#include "runtime/report/report.h"

/* <zcx.h> has an inline version. Objects from release 0.1.0 call this one. */
void __zcx_end_catch(const void *value)
{
    Exception *exception = exception_get_from_value(value);
    if (atomic_load_explicit(&exception->block_state, memory_order_relaxed) == BLOCK_IN_USE)
        atomic_store_explicit(&exception->block_state, BLOCK_FREE, memory_order_release);
    else
        exception_release(exception);
}

/* The exception of `new_unwind_header` leaves the clause that caught `caught_value`, which becomes
 * its cause. A foreign exception cannot hold a cause. */
void *__zcx_leave_catch(void *new_unwind_header, const void *caught_value)
{
    ExceptionHeader *new_header = header_cast_native(new_unwind_header);
    Exception *caught = exception_get_from_value(caught_value);
    if (new_header) {
        exception_append_cause(header_get_exception(new_header), caught);
    } else {
        foreign_disown_exception(caught, new_unwind_header);
        exception_release(caught);
    }
    return new_unwind_header;
}

/* The same for a cleanup that was running for `old_unwind_header`. That is null on a normal exit
 * through a cleanup whose code is shared by all exits. */
void *__zcx_leave_cleanup(void *new_unwind_header, void *old_unwind_header)
{
    if (!old_unwind_header)
        return new_unwind_header;
    ExceptionHeader *old_header = header_cast_native(old_unwind_header);
    if (!old_header) {
        ExceptionHeader *new_header = header_cast_native(new_unwind_header);
        report_throw_from_cleanup(new_header ? header_get_exception(new_header) : nullptr);
    }
    return __zcx_leave_catch(new_unwind_header, old_header->begin_catch(old_header));
}
