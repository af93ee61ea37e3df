/* The AArch64 registers and frame layout. registers.S and capture.inc use the same order. */
#ifndef ZCX_ARCH_H
#define ZCX_ARCH_H

#include <elf.h>
#include <stdint.h>

/* The callee-saved registers, as libunwind names them. Only a vector's low half is saved. */
#define ARCH_SAVED_REGISTERS                                                                 \
    UNW_AARCH64_X19, UNW_AARCH64_X20, UNW_AARCH64_X21, UNW_AARCH64_X22, UNW_AARCH64_X23,     \
        UNW_AARCH64_X24, UNW_AARCH64_X25, UNW_AARCH64_X26, UNW_AARCH64_X27, UNW_AARCH64_X28, \
        UNW_AARCH64_V8, UNW_AARCH64_V9, UNW_AARCH64_V10, UNW_AARCH64_V11, UNW_AARCH64_V12,   \
        UNW_AARCH64_V13, UNW_AARCH64_V14, UNW_AARCH64_V15, UNW_AARCH64_X29
#define ARCH_PROGRAM_COUNTER UNW_AARCH64_PC

enum {
    ARCH_SAVED_COUNT = 19,
    ARCH_FRAME_POINTER = 18,    /* its index in the list above */
    ARCH_SIGNING_OPCODE = 0x2d, /* DW_CFA_AARCH64_negate_ra_state */
    ARCH_HAS_LINK_REGISTER = true,
    ARCH_LARGEST_PAGE = 64 << 10,
    ARCH_PLT_RELOCATION = R_AARCH64_JUMP_SLOT,
    ARCH_GOT_RELOCATION = R_AARCH64_GLOB_DAT,
    ARCH_CAN_CALL_LAZY_SLOT = false, /* the resolver expects the GOT entry's address in x16 */
};

/* The link offset is the saved return address's offset from the CFA. It differs between functions
 * (gcc saves it below all the locals), so UnwindRule has a member for it. */
#define ARCH_RULE_FIELDS int32_t link_offset;
#define arch_get_link_offset(rule) ((rule)->link_offset)
#define arch_set_link_offset(rule, offset) ((rule)->link_offset = (offset))

static inline uintptr_t arch_strip_signature(uintptr_t return_address)
{
    register uintptr_t link __asm__("x30") = return_address;
    __asm__("hint #7" : "+r"(link)); /* xpaclri, which does nothing without signatures */
    return link;
}

/* A jump to a landing pad would not pop the guarded control stack. */
static inline bool arch_has_shadow_stack(void)
{
    register uint64_t disabled_features __asm__("x16") = 1;
    __asm__ volatile("hint #40"
                     : "+r"(disabled_features)); /* chkfeat clears the bits of enabled features */
    return !disabled_features;
}

#endif
