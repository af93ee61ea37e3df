/* The entry points that capture their caller's registers. Each continues in throw.c. */
#include "capture.inc"
#include "runtime/arch/function.inc"

begin_function __zcx_throw
    call_with_arguments_and_registers dispatch_throw
    enter_returned_landing_pad
end_function __zcx_throw

    .globl __zcx_throw_small
    .set __zcx_throw_small, __zcx_throw

begin_function __zcx_resume
    call_with_registers resume_unwinding
    /* An unwinder gets a tail call: libgcc identifies the handler's frame by its stack pointer,
     * which this frame's could equal. */
    continue_as_returned
end_function __zcx_resume
