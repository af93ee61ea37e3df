/* SITE_COUNT functions, 32 bytes apart, that call their second argument with their first. Their
 * frames differ in size, and each clobbers a callee-saved register. */
    .text
    .p2align 5
    .globl sites
sites:
    .set size, 0
    .rept SITE_COUNT
    .set size, size % 112 + 16
    .cfi_startproc
#ifdef __x86_64__
    push %rbx
    sub $size, %rsp
    .cfi_def_cfa_offset size + 16
    .cfi_offset rbx, -16
    xor %ebx, %ebx
    call *%rsi
#else
    stp x19, x30, [sp, -size]!
    .cfi_def_cfa_offset size
    .cfi_offset x19, -size
    .cfi_offset x30, 8 - size
    mov x19, 0
    blr x1
#endif
    .long 0 /* never reached */
    .cfi_endproc
    .p2align 5
    .endr
    .globl sites_end
sites_end:

    .section .note.GNU-stack, "", %progbits
