/* Captures the registers, and restores them at a landing pad. See runtime/arch/registers.h. */
#include "capture.inc"
#include "runtime/arch/function.inc"

    .hidden registers_capture_and_call
begin_function registers_capture_and_call
    mov %rsi, %rax
    call_with_registers *%rax
    pop_registers
    ret
end_function registers_capture_and_call

    .hidden registers_install_context
begin_function registers_install_context
    /* From here the registers belong to two frames, so a profiler must not unwind further. */
    .cfi_undefined rip
    mov %rdi, %rax
    .set slot_offset, 0
    .irp register, rbp, rbx, r12, r13, r14, r15
    mov slot_offset(%rdx), %\register
    mov (%rsi, %\register), %\register
    .set slot_offset, slot_offset + 8
    .endr
    add 48(%rdx), %rsi
    mov 56(%rdx), %rdi
    mov 64(%rdx), %edx
    movb $0, (%rcx)
    emit_unwind_probe %rsi, %rdi
    /* Last, because a signal may overwrite everything below the new stack pointer. */
    mov %rsi, %rsp
    jmp *%rdi
end_function registers_install_context
