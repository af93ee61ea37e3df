/* Functions with unusual frames. Each calls its second argument with its first. x86-64 only. */
#include "runtime/arch/function.inc"

/* The caller's registers are saved out of order, and one of them in another register. */
begin_function call_with_reordered_saves
    sub $24, %rsp
    .cfi_def_cfa_offset 32
    mov %r15, 16(%rsp)
    .cfi_offset r15, -16
    mov %rbp, (%rsp)
    .cfi_offset rbp, -32
    mov %rbx, %r15
    .cfi_register rbx, r15
    xor %ebx, %ebx
    xor %ebp, %ebp
    call *%rsi
    ud2
end_function call_with_reordered_saves

begin_function call_on_other_stack
    push %rbp
    mov %rsp, %rbp
    .cfi_def_cfa rbp, 16
    .cfi_offset rbp, -16
    lea other_stack_top(%rip), %rsp
    call *%rsi
    ud2
end_function call_on_other_stack

/* It has a frame pointer, which an unwinder's heuristic could follow. */
    .globl call_without_cfi
    .type call_without_cfi, @function
call_without_cfi:
    push %rbp
    mov %rsp, %rbp
    call *%rsi
    ud2
    .size call_without_cfi, . - call_without_cfi

/* These have zcx's personality, and each an LSDA with one invalid field. */
.macro define_malformed name, pad, action, filter, type
begin_function \name
    .cfi_personality 0x9b, personality
    .cfi_lsda 0x1b, table_of_\name
    push %rax
    .cfi_def_cfa_offset 16
    call *%rsi
    ud2
end_function \name
    .section .gcc_except_table, "a"
table_of_\name:
    .byte 0xff, 0x1b, 12, 1, 4
    .byte 0, 5, \pad, \action
    .byte \filter, 0
    .long \type
.endm

define_malformed call_with_invalid_pad, 100, 0, 1, 0
define_malformed call_with_invalid_action, 3, 100, 1, 0
define_malformed call_with_invalid_index, 3, 1, 50, 0
define_malformed call_with_invalid_type, 3, 1, 1, 0x70000000

    .data
personality:
    .quad __zcx_personality_v0

    .bss
    .p2align 4
    .skip 64 << 10
other_stack_top:
