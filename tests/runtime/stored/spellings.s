	.file	"spellings.c"
	.text
	.section	.rodata.str1.1,"aMS",@progbits,1
.LC0:
	.string	"spellings.c"
	.text
	.p2align 4
	.globl	throw_lock_error
	.type	throw_lock_error, @function
throw_lock_error:
.LFB0:
	.cfi_startproc
	.cfi_personality 0x9b, .Lzcx_personality
	subq	$40, %rsp
	.cfi_def_cfa_offset 48
	pxor	%xmm0, %xmm0
	leaq	__zcx_type.1.lock_error(%rip), %rdi
	movl	$7, %edx
	leaq	__func__.0(%rip), %rcx
	leaq	.LC0(%rip), %rsi
	movaps	%xmm0, (%rsp)
	movq	$0, 16(%rsp)
	movb	$1, 1(%rsp)
	movb	$1, 16(%rsp)
	call	__zcx_create@PLT
	movdqa	(%rsp), %xmm1
	movq	%rax, %rdi
	movups	%xmm1, (%rax)
	movq	16(%rsp), %rax
	movq	%rax, 16(%rdi)
	call	__zcx_throw@PLT
	.cfi_endproc
.LFE0:
	.size	throw_lock_error, .-throw_lock_error
	.section	.text.unlikely,"ax",@progbits
.LCOLDB1:
	.text
.LHOTB1:
	.p2align 4
	.globl	catch_lock_error
	.type	catch_lock_error, @function
catch_lock_error:
.LFB1:
	.cfi_startproc
	.cfi_personality 0x9b,DW.ref.__zcx_personality_v0
	.cfi_lsda 0x1b,.LLSDA1
	subq	$8, %rsp
	.cfi_def_cfa_offset 16
.LEHB0:
	call	*%rdi
.LEHE0:
	xorl	%eax, %eax
.L4:
	addq	$8, %rsp
	.cfi_remember_state
	.cfi_def_cfa_offset 8
	ret
.L8:
	.cfi_restore_state
	movq	%rax, %rdi
	movq	%rdx, %rax
	jmp	.L5
	.globl	__zcx_personality_v0
	.section	.gcc_except_table,"a",@progbits
# zcx: the exception table (LSDA) of catch_lock_error
.LLSDA1:
	.byte    0xff                               # landing-pad base encoding: omitted, so the function's start
	.byte    0x1b                               # type encoding: pc-relative, signed, 4 bytes
	.uleb128 .LLSDA1_types-.LLSDA1_rest         # distance to the type table's base
.LLSDA1_rest:
	.byte    0x1                                # call-site encoding: uleb128
	.uleb128 .LLSDA1_actions-.LLSDA1_sites      # length of the call-site table
.LLSDA1_sites:
	.uleb128 .LEHB0-.LFB1                       # call site 1: start
	.uleb128 .LEHE0-.LEHB0                      #   length
	.uleb128 .L8-.LFB1                          #   landing pad
	.uleb128 1                                  #   action: record 1
.LLSDA1_actions:
	.sleb128 1                                  # action record 1: catch lock_error
	.sleb128 0                                  #   next: none
	.long    __zcx_type.1.lock_error-.          # type 1: lock_error
.LLSDA1_types:
	.text
	.cfi_endproc
	.section	.text.unlikely
	.cfi_startproc
	.cfi_personality 0x9b, .Lzcx_personality
	.type	catch_lock_error.cold, @function
catch_lock_error.cold:
.LFSB1:
.L5:
	.cfi_def_cfa_offset 16
	subq	$1, %rax
	jne	.L10
	call	__zcx_end_catch@PLT
	movl	$1, %eax
	jmp	.L4
.L10:
.LEHB1:
	call	__zcx_resume@PLT
.LEHE1:
	.cfi_endproc
.LFE1:
	.section	.gcc_except_table
	.section	.text.unlikely
	.text
	.size	catch_lock_error, .-catch_lock_error
	.section	.text.unlikely
	.size	catch_lock_error.cold, .-catch_lock_error.cold
.LCOLDE1:
	.text
.LHOTE1:
	.data
	.align 8
	.section	.rodata
	.align 16
	.type	__func__.0, @object
	.size	__func__.0, 17
__func__.0:
	.string	"throw_lock_error"
	.section	.data.rel,"aw"
	.align 8
	.type	__zcx_type.1.lock_error, @object
	.size	__zcx_type.1.lock_error, 88
__zcx_type.1.lock_error:
	.long	1
	.long	24
	.long	8
	.long	0
	.quad	__zcx_type_io_error
	.quad	release_lock
	.quad	0
	.quad	0
	.quad	0
	.string	"lock_error"
	.string	"bool is_shared;"
	.zero	5
	.section	.data.rel.local,"aw"
	.align 8
	.type	__zcx_type_io_error, @object
	.size	__zcx_type_io_error, 112
__zcx_type_io_error:
	.long	1
	.long	16
	.long	8
	.long	0
	.quad	__zcx_type_zcx_runtime_error
	.quad	0
	.quad	0
	.quad	0
	.quad	0
	.string	"io_error"
	.string	"_Bool can_retry; _Alignas(8) char path[8];"
	.zero	4
	.align 8
	.type	__zcx_type_zcx_runtime_error, @object
	.size	__zcx_type_zcx_runtime_error, 80
__zcx_type_zcx_runtime_error:
	.long	1
	.long	1
	.long	1
	.long	0
	.quad	__zcx_type_zcx_error
	.quad	0
	.quad	0
	.quad	0
	.quad	0
	.string	"zcx_runtime_error"
	.string	""
	.zero	5
	.data
	.align 8
	.type	__zcx_type_zcx_error, @object
	.size	__zcx_type_zcx_error, 72
__zcx_type_zcx_error:
	.long	1
	.long	1
	.long	1
	.long	0
	.quad	0
	.quad	0
	.quad	0
	.quad	0
	.quad	0
	.string	"zcx_error"
	.string	""
	.zero	5
	.section	.data.rel.local
	.align 8
	.hidden	DW.ref.__zcx_personality_v0
	.weak	DW.ref.__zcx_personality_v0
	.section	.data.rel.local.DW.ref.__zcx_personality_v0,"awG",@progbits,DW.ref.__zcx_personality_v0,comdat
	.align 8
	.type	DW.ref.__zcx_personality_v0, @object
	.size	DW.ref.__zcx_personality_v0, 8
DW.ref.__zcx_personality_v0:
	.quad	__zcx_personality_v0
	.ident	"GCC: (Debian 12.2.0-14+deb12u1) 12.2.0"
	.section	.note.GNU-stack,"",@progbits
	.section .data.rel.ro,"aw"
	.p2align 3
.Lzcx_personality:
	.quad __zcx_personality_v0
