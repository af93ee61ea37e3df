/* A function whose landing pad is in another fragment, laid out as BOLT does it. The program's status
 * is 7 if the handler runs. ABSOLUTE selects the landing-pad base 0, and otherwise it is the byte
 * before the fragment, which belongs to `neighbour`. */
#ifndef PAD
#define PAD main.cold.0
#endif

        .text
        .globl main
        .type main, @function
main:   .cfi_startproc
        .cfi_personality 0x3, __gxx_personality_v0
        .cfi_lsda 0x3, table
        push %rax
        .cfi_def_cfa_offset 16
1:      call fail
2:      ud2
        .cfi_endproc

        .type neighbour, @function
neighbour:
        .cfi_startproc
        ret
        .cfi_endproc

        .type main.cold.0, @function
main.cold.0:
        .cfi_startproc
        .cfi_def_cfa_offset 16
        mov $7, %edi
        call _exit
        .cfi_endproc

/* BOLT moves the start-up code into .text and gives it a size, but no FDE. */
        .type __do_global_dtors_aux.cold.0, @function
__do_global_dtors_aux.cold.0:
        call neighbour
        .size __do_global_dtors_aux.cold.0, . - __do_global_dtors_aux.cold.0

        .section .gcc_except_table, "a"
table:
#ifdef ABSOLUTE
        .byte 0x03
        .long 0
#define BASE 0
#else
        .byte 0x1b
        .long main.cold.0 - 1 - .
#define BASE (main.cold.0 - 1)
#endif
        .byte 0x03, 5f - 3f
3:      .byte 0x03, 13
        .long 1b - main, 2b - 1b, PAD - BASE
        .byte 1
        .byte 1, 0                      /* catch type 1 */
        .long 0                         /* which is null */
5:
        .section .note.GNU-stack, ""
