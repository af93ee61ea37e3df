	.file	"library.c"
	.text
	.section	.rodata.str1.1,"aMS",@progbits,1
.LC0:
	.string	"code %d"
.LC1:
	.string	"library.c"
	.text
	.p2align 4
	.globl	throw_code
	.type	throw_code, @function
throw_code:
.LFB0:
	.cfi_startproc
	.cfi_personality 0x9b, .Lzcx_personality
	pushq	%rbx
	.cfi_def_cfa_offset 16
	.cfi_offset 3, -16
	movl	%edi, %r9d
	leaq	.LC0(%rip), %r8
	movl	$7, %edx
	movq	%r9, %rbx
	leaq	__zcx_type.1.stored_error(%rip), %rdi
	leaq	__func__.1(%rip), %rcx
	xorl	%eax, %eax
	leaq	.LC1(%rip), %rsi
	salq	$32, %rbx
	call	__zcx_create_formatted@PLT
	movq	%rbx, (%rax)
	movq	%rax, %rdi
	call	__zcx_throw@PLT
	.cfi_endproc
.LFE0:
	.size	throw_code, .-throw_code
	.section	.text.unlikely,"ax",@progbits
.LCOLDB2:
	.text
.LHOTB2:
	.p2align 4
	.globl	catch_code
	.type	catch_code, @function
catch_code:
.LFB1:
	.cfi_startproc
	.cfi_personality 0x9b,DW.ref.__zcx_personality_v0
	.cfi_lsda 0x1b,.LLSDA1
	pushq	%rbp
	.cfi_def_cfa_offset 16
	.cfi_offset 6, -16
	movq	%rdi, %rax
	movl	%esi, %ebp
	movl	%esi, %edi
	pushq	%rbx
	.cfi_def_cfa_offset 24
	.cfi_offset 3, -24
	movq	%rdx, %rbx
	subq	$24, %rsp
	.cfi_def_cfa_offset 48
.LEHB0:
	call	*%rax
.LEHE0:
	movl	(%rbx), %eax
	movl	$-1, %ebp
	addl	$1, %eax
.L9:
	movl	%eax, (%rbx)
	addq	$24, %rsp
	.cfi_remember_state
	.cfi_def_cfa_offset 24
	movl	%ebp, %eax
	popq	%rbx
	.cfi_def_cfa_offset 16
	popq	%rbp
	.cfi_def_cfa_offset 8
	ret
.L13:
	.cfi_restore_state
	movq	%rax, %rdi
	movq	%rdx, %rax
	jmp	.L5
	.globl	__zcx_personality_v0
	.section	.gcc_except_table,"a",@progbits
# zcx: the exception table (LSDA) of catch_code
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
	.uleb128 .L13-.LFB1                         #   landing pad
	.uleb128 5                                  #   action: record 3
.LLSDA1_actions:
	.sleb128 1                                  # action record 1: cleanup (finally, defer, or the end of a clause)
	.sleb128 0                                  #   next: none
	.sleb128 3                                  # action record 2: catch zcx_logic_error
	.sleb128 -3                                 #   next: record 1
	.sleb128 2                                  # action record 3: catch stored_error
	.sleb128 -3                                 #   next: record 2
	.long    __zcx_type.2.zcx_logic_error-.     # type 3: zcx_logic_error
	.long    __zcx_type.1.stored_error-.        # type 2: stored_error
	.long    0                                  # type 1: null, for a cleanup
.LLSDA1_types:
	.text
	.cfi_endproc
	.section	.text.unlikely
	.cfi_startproc
	.cfi_personality 0x9b,DW.ref.__zcx_personality_v0
	.cfi_lsda 0x1b,.LLSDAC1
	.type	catch_code.cold, @function
catch_code.cold:
.LFSB1:
.L5:
	.cfi_def_cfa_offset 48
	.cfi_offset 3, -24
	.cfi_offset 6, -16
	cmpq	$2, %rdx
	je	.L6
	cmpq	$3, %rdx
	je	.L7
.L8:
	subq	$1, %rax
	jne	.L18
	addl	$1, (%rbx)
.LEHB1:
	call	__zcx_resume@PLT
.LEHE1:
.L6:
	movl	4(%rdi), %ebp
	call	__zcx_end_catch@PLT
	movl	(%rbx), %eax
	addl	$1, %eax
	jmp	.L9
.L7:
	movq	%rdi, 8(%rsp)
	negl	%ebp
	leaq	__zcx_type.1.stored_error(%rip), %rdi
	leaq	__func__.0(%rip), %rcx
	movl	$19, %edx
	leaq	.LC1(%rip), %rsi
	salq	$32, %rbp
	call	__zcx_create@PLT
	movq	%rbp, (%rax)
	movq	%rax, %rdi
.LEHB2:
	call	__zcx_throw@PLT
.LEHE2:
.L15:
	movq	%rax, %rdi
	movq	%rdx, %rax
	cmpq	$1, %rdx
	jne	.L8
	movq	8(%rsp), %rsi
	call	__zcx_leave_catch@PLT
	movq	%rax, %rdi
.LEHB3:
	call	__zcx_resume@PLT
.LEHE3:
.L18:
.LEHB4:
	call	__zcx_resume@PLT
.LEHE4:
.L14:
	movq	%rax, %rdi
	movq	%rdx, %rax
	jmp	.L8
	.cfi_endproc
.LFE1:
	.section	.gcc_except_table
# zcx: the exception table (LSDA) of catch_code.cold
.LLSDAC1:
	.byte    0xff                               # landing-pad base encoding: omitted, so the function's start
	.byte    0xff                               # type encoding: omitted, so no type table
	.byte    0x1                                # call-site encoding: uleb128
	.uleb128 .LLSDAC1_actions-.LLSDAC1_sites    # length of the call-site table
.LLSDAC1_sites:
	.uleb128 .LEHB1-.LCOLDB2                    # call site 1: start
	.uleb128 .LEHE1-.LEHB1                      #   length
	.uleb128 0                                  #   landing pad: none, so an exception passes
	.uleb128 0                                  #   action: none
	.uleb128 .LEHB2-.LCOLDB2                    # call site 2: start
	.uleb128 .LEHE2-.LEHB2                      #   length
	.uleb128 .L15-.LCOLDB2                      #   landing pad
	.uleb128 0                                  #   action: cleanup
	.uleb128 .LEHB3-.LCOLDB2                    # call site 3: start
	.uleb128 .LEHE3-.LEHB3                      #   length
	.uleb128 .L14-.LCOLDB2                      #   landing pad
	.uleb128 0                                  #   action: cleanup
	.uleb128 .LEHB4-.LCOLDB2                    # call site 4: start
	.uleb128 .LEHE4-.LEHB4                      #   length
	.uleb128 0                                  #   landing pad: none, so an exception passes
	.uleb128 0                                  #   action: none
.LLSDAC1_actions:
	.section	.text.unlikely
	.text
	.size	catch_code, .-catch_code
	.section	.text.unlikely
	.size	catch_code.cold, .-catch_code.cold
.LCOLDE2:
	.text
.LHOTE2:
	.section	.rodata
	.align 8
	.type	__func__.0, @object
	.size	__func__.0, 11
__func__.0:
	.string	"catch_code"
	.data
	.align 8
	.align 8
	.align 8
	.section	.rodata
	.align 8
	.type	__func__.1, @object
	.size	__func__.1, 11
__func__.1:
	.string	"throw_code"
	.section	.data.rel.local,"aw"
	.align 8
	.type	__zcx_type.1.stored_error, @object
	.size	__zcx_type.1.stored_error, 80
__zcx_type.1.stored_error:
	.long	1
	.long	8
	.long	4
	.long	0
	.quad	__zcx_type_zcx_runtime_error
	.quad	0
	.quad	0
	.quad	0
	.quad	0
	.string	"stored_error"
	.string	"int code;"
	.zero	1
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
	.align 8
	.type	__zcx_type.2.zcx_logic_error, @object
	.size	__zcx_type.2.zcx_logic_error, 80
__zcx_type.2.zcx_logic_error:
	.long	1
	.long	1
	.long	1
	.long	0
	.quad	__zcx_type_zcx_error
	.quad	0
	.quad	0
	.quad	0
	.quad	0
	.string	"zcx_logic_error"
	.string	""
	.zero	7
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
	.align 8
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
