/* Captures the registers, and restores them at a landing pad. See runtime/arch/registers.h. */
#include "capture.inc"
#include "runtime/arch/function.inc"

    .hidden registers_capture_and_call
begin_function registers_capture_and_call
    mov x2, x1
    push_registers x1
    blr x2
    pop_registers
    ret
end_function registers_capture_and_call

    .hidden registers_install_context
begin_function registers_install_context
    install_context
end_function registers_install_context
