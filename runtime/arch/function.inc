/* Assembler macros for every architecture. */

.macro begin_function name
    .text
    .p2align 4
    .globl \name
    .type \name, %function
\name:
    .cfi_startproc
.endm

.macro end_function name
    .cfi_endproc
    .size \name, . - \name
.endm

/* Marks the next instruction with the SystemTap probe that libgcc has before it enters a landing
 * pad. gdb's `next` and `finish` rely on it to follow a throw. */
.macro emit_unwind_probe stack_pointer, pad
.Lprobe\@:
    .pushsection .note.stapsdt, "", %note
    .balign 4
    .4byte 8, 2f - 1f, 3 /* the sizes of the name and of the content, and the type */
    .asciz "stapsdt"
1:  .8byte .Lprobe\@, _.stapsdt.base, 0
    .asciz "libgcc", "unwind", "8@\stack_pointer 8@\pad"
2:  .balign 4
    .ifndef _.stapsdt.base
    .section .stapsdt.base, "aG", %progbits, .stapsdt.base, comdat
    .weak _.stapsdt.base
    .hidden _.stapsdt.base
_.stapsdt.base:
    .byte 0
    .endif
    .popsection
.endm

/* There is no property note, so no program that holds this code claims to support branch
 * protection or a shadow stack. */
    .section .note.GNU-stack, "", %progbits
