/* Macros that push a Registers (runtime/arch/registers.h) for C, and that enter a landing pad, on x86-64. */

.macro push_registers_and last
    .irp register, r15, r14, r13, r12, rbx, rbp, \last
    push %\register
    .cfi_adjust_cfa_offset 8
    .endr
.endm

/* Calls target(%rdi, Registers *). The seventh push saves %rdi and aligns the stack. */
.macro call_with_registers target
    push_registers_and rdi
    lea 8(%rsp), %rsi
    call \target
.endm

/* Calls target with the six original arguments, and the Registers * as the seventh. */
.macro call_with_arguments_and_registers target
    push_registers_and rsp
    call \target
.endm

.macro pop_registers
    add $56, %rsp
    .cfi_adjust_cfa_offset -56
.endm

/* %rax is the argument, %rdx the LandingContext * and %rsi the Registers *. */
.macro install_context
    /* From here the registers belong to two frames, so a profiler must not unwind further. */
    .cfi_undefined rip
    .set slot_offset, 0
    .irp register, rbp, rbx, r12, r13, r14, r15
    mov slot_offset(%rdx), %\register
    mov (%rsi, %\register), %\register
    .set slot_offset, slot_offset + 8
    .endr
    add 48(%rdx), %rsi
    mov 56(%rdx), %rdi
    mov 64(%rdx), %rcx
    mov 72(%rdx), %edx
    movb $0, (%rcx)
    emit_unwind_probe %rsi, %rdi
    /* Last, because a signal may overwrite everything below the new stack pointer. */
    mov %rsi, %rsp
    jmp *%rdi
.endm

/* The next two follow a call that has returned a Continuation (runtime/api/throw.h). */
.macro enter_returned_landing_pad
    lea 8(%rsp), %rsi
    install_context
.endm

.macro continue_as_returned
    test %rdx, %rdx
    jz 9f
    .cfi_remember_state
    enter_returned_landing_pad
    .cfi_restore_state
9:  mov (%rsp), %rdi
    pop_registers
    jmp *%rax
.endm
