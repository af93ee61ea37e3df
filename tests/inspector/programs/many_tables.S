/* COUNT functions, named function_0 and so on, each with a table of four call sites. NO_FDES leaves
 * out their unwind information. */
        .macro define_function
        .text
        .type function_\@, @function
function_\@:
#ifndef NO_FDES
        .cfi_startproc
        .cfi_lsda 0x1b, 1f
#endif
        call *%rax
        .skip 14, 0x90
#ifndef NO_FDES
        .cfi_endproc
#endif
        .size function_\@, 16
        .section .gcc_except_table, "a"
1:      .byte 0xff, 0xff, 1, 16,  0, 2, 12, 0,  2, 2, 13, 0,  4, 2, 14, 0,  6, 2, 0, 0
        .endm

        .rept COUNT
        define_function
        .endr

        .section .note.GNU-stack, ""
