/* An unwind rule: how to unwind one frame that is suspended at one call, and its landing pad. It
 * condenses the frame's call frame information (CFI) and the scan of its LSDA. */
#ifndef ZCX_UNWIND_RULE_H
#define ZCX_UNWIND_RULE_H

#include "arch.h"
#include "personality/lsda/type.h"

enum : uint8_t {
    CFA_USES_FRAME_POINTER = 1 << 0, /* else the CFA is relative to the stack pointer */
    RULE_HAS_LANDING_PAD = 1 << 1,
    RULE_ENTERS_CATCH = 1 << 2, /* as ScanResult.enters_catch */
    RULE_HAS_HANDLER = 1 << 3,  /* phase 1 ends in this frame */
    RULE_NEEDS_SLOW_PATH = 1 << 4,
    RULE_DEPENDS_ON_TYPE = 1 << 5, /* valid only for one thrown type */
    RULE_MAY_UNLOAD = 1 << 6,      /* valid only for one module identity */
    RULE_IS_OUTERMOST = 1 << 7,
    RULE_NEEDS_CONTEXT = RULE_DEPENDS_ON_TYPE | RULE_MAY_UNLOAD,
};

static constexpr unsigned CFA_OFFSET_BITS = 24;

typedef struct {
    /* The canonical frame address (CFA) is the stack pointer of the frame's caller.
     * The offset is 0 if no rule can express the frame's CFI. */
    uint32_t cfa_offset : CFA_OFFSET_BITS;
    uint32_t argument_words : 8; /* pushed for the call, and popped before the landing pad */
    int32_t landing_pad_offset;  /* from the return address */
    /* Each callee-saved register's offset in words from the link, which is the stack slot of the
     * frame's own return address. 0 if the frame does not modify the register. */
    int8_t saved[ARCH_SAVED_COUNT];
    uint8_t selector;
    uint8_t flags;
    ARCH_RULE_FIELDS
} UnwindRule;

static inline uintptr_t rule_get_landing_pad(UnwindRule rule, uintptr_t return_address)
{
    return return_address + (uintptr_t)(intptr_t)rule.landing_pad_offset;
}

/* In bytes. */
static inline uint32_t rule_get_argument_size(UnwindRule rule)
{
    return rule.argument_words * (uint32_t)sizeof(uintptr_t);
}

/* Evaluates the CFI and scans the LSDA at `return_address`. Sets RULE_NEEDS_SLOW_PATH if the frame
 * does not fit the members above, has a foreign personality routine, or has a search error.
 * The libunwind lock must be held. */
UnwindRule compute_unwind_rule(uintptr_t return_address, const Type *thrown);

#endif
