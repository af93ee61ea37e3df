/* Macros that push a Registers (runtime/arch/registers.h) for C, and that enter a landing pad, on AArch64. */

/* Leaves the Registers * in `pointer`. x0 is saved below the Registers. */
.macro push_registers pointer
    str x0, [sp, -176]!
    .cfi_adjust_cfa_offset 176
    stp x19, x20, [sp, 16]
    stp x21, x22, [sp, 32]
    stp x23, x24, [sp, 48]
    stp x25, x26, [sp, 64]
    stp x27, x28, [sp, 80]
    stp d8, d9, [sp, 96]
    stp d10, d11, [sp, 112]
    stp d12, d13, [sp, 128]
    stp d14, d15, [sp, 144]
    stp x29, x30, [sp, 160]
    .cfi_offset x30, -8
    add \pointer, sp, 16
.endm

/* Calls target(x0, Registers *). */
.macro call_with_registers target
    push_registers x1
    bl \target
.endm

/* Calls target with the six original arguments, and the Registers * as the seventh. */
.macro call_with_arguments_and_registers target
    push_registers x6
    bl \target
.endm

.macro pop_registers
    ldr x30, [sp, 168]
    .cfi_restore x30
    add sp, sp, 176
    .cfi_adjust_cfa_offset -176
.endm

/* x0 is the argument, x1 the LandingContext * and x2 the Registers *. */
.macro install_context
    /* From here the registers belong to two frames, so a profiler must not unwind further. */
    .cfi_undefined x30
    .irp register, x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, \
                   d8, d9, d10, d11, d12, d13, d14, d15, x29
    ldr x4, [x1], 8
    ldr \register, [x2, x4]
    .endr
    ldp x4, x5, [x1]
    add x4, x2, x4
    ldr x3, [x1, 16]
    ldr w1, [x1, 24]
    strb wzr, [x3]
    emit_unwind_probe x4, x5
    /* Last, because a signal may overwrite everything below the new stack pointer. */
    mov sp, x4
    /* Not br, which needs a BTI instruction that landing pads in older objects may lack. */
    ret x5
.endm

/* The next two follow a call that has returned a Continuation (runtime/api/throw.h). */
.macro enter_returned_landing_pad
    add x2, sp, 16
    install_context
.endm

.macro continue_as_returned
    cbz x1, 9f
    .cfi_remember_state
    enter_returned_landing_pad
    .cfi_restore_state
9:  mov x16, x0 /* a branch through x16 may enter a function that starts with `bti c` */
    ldr x0, [sp]
    pop_registers
    br x16
.endm
