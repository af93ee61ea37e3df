/* The registers that the kernel saves when it delivers a signal, on x86-64. */
#ifndef ZCX_SIGNAL_CONTEXT_H
#define ZCX_SIGNAL_CONTEXT_H

#include <stdint.h>
#include <ucontext.h>

enum { SIGNAL_CONTEXT_OFFSET = 0 }; /* from the CFA of the handler */

/* What a handler returns to: mov $SYS_rt_sigreturn, %rax; syscall. */
#define SIGNAL_TRAMPOLINE_CODE 0x48, 0xc7, 0xc0, 0x0f, 0x00, 0x00, 0x00, 0x0f, 0x05

/* `number` is the register's number in DWARF and libunwind. Returns false for an unknown one. */
static inline bool signal_read_register(const ucontext_t *context, int number, uintptr_t *value)
{
    static const uint8_t indices[] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                                      REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                      REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
    if ((size_t)number >= sizeof indices)
        return false;
    *value = (uintptr_t)context->uc_mcontext.gregs[indices[number]];
    return true;
}

/* A handler starts with the default rounding mode and traps, which are callee-saved. */
static inline void signal_restore_float_control(const ucontext_t *context)
{
    const struct _libc_fpstate *state = context->uc_mcontext.fpregs;
    if (state && context->uc_flags) /* valgrind sets no flag, and fills in no state */
        __asm__ volatile("ldmxcsr %0; fldcw %1" : : "m"(state->mxcsr), "m"(state->cwd));
}

/* If a call has just jumped to `address`, rewinds *machine into the call instruction. */
static inline void signal_undo_call(mcontext_t *machine, uintptr_t address)
{
    greg_t *registers = machine->gregs;
    if ((uintptr_t)registers[REG_RIP] == address) {
        registers[REG_RIP] = *(const greg_t *)registers[REG_RSP] - 1;
        registers[REG_RSP] += (greg_t)sizeof(greg_t);
    }
}

#endif
