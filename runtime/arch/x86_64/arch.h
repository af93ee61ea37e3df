/* The x86-64 registers and frame layout. registers.S and capture.inc use the same order. */
#ifndef ZCX_ARCH_H
#define ZCX_ARCH_H

#include <elf.h>
#include <stdint.h>

/* The callee-saved registers, as libunwind names them. */
#define ARCH_SAVED_REGISTERS \
    UNW_X86_64_RBP, UNW_X86_64_RBX, UNW_X86_64_R12, UNW_X86_64_R13, UNW_X86_64_R14, UNW_X86_64_R15
#define ARCH_PROGRAM_COUNTER UNW_X86_64_RIP

enum {
    ARCH_SAVED_COUNT = 6,
    ARCH_FRAME_POINTER = 0,  /* its index in the list above */
    ARCH_SIGNING_OPCODE = 0, /* return addresses are not signed */
    ARCH_HAS_LINK_REGISTER = false,
    ARCH_LARGEST_PAGE = 4 << 10,
    ARCH_PLT_RELOCATION = R_X86_64_JUMP_SLOT,
    ARCH_GOT_RELOCATION = R_X86_64_GLOB_DAT,
    ARCH_CAN_CALL_LAZY_SLOT = true, /* an unbound GOT entry points to its function's own stub */
};

/* The link offset is the return address's offset from the CFA. A call pushes that address, so the
 * offset is constant and needs no member in UnwindRule. */
#define ARCH_RULE_FIELDS
#define arch_get_link_offset(rule) (-8)
#define arch_set_link_offset(rule, offset) ((void)0)

static inline uintptr_t arch_strip_signature(uintptr_t return_address)
{
    return return_address;
}

/* A jump to a landing pad would not pop the shadow stack. */
static inline bool arch_has_shadow_stack(void)
{
    uint64_t pointer = 0;
    __asm__ volatile("rdsspq %0" : "+r"(pointer)); /* does nothing without a shadow stack */
    return pointer != 0;
}

#endif
