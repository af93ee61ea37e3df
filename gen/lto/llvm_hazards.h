/* Properties of one module's LLVM IR that are harmless until it is merged with annotated IR. */
#ifndef ZCX_LLVM_HAZARDS_H
#define ZCX_LLVM_HAZARDS_H

typedef struct {
    /* It marks calls of unknown code as nounwind, so its callers would lose their handlers. */
    bool lacks_exceptions;
    /* A function that can be inlined into a try has a call whose convention preserves registers
     * that no unwinder restores. */
    bool has_inlinable_convention;
} LlvmHazards;

LlvmHazards find_llvm_hazards(const char *ir);

#endif
