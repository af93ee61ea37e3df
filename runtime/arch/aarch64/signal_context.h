/* The registers that the kernel saves when it delivers a signal, on AArch64. */
#ifndef ZCX_SIGNAL_CONTEXT_H
#define ZCX_SIGNAL_CONTEXT_H

#include <libunwind.h>
#include <signal.h>
#include <stdint.h>
#include <ucontext.h>

enum { SIGNAL_CONTEXT_OFFSET = 128 }; /* from the CFA of the handler, past the siginfo_t */

/* What a handler returns to: mov x8, #SYS_rt_sigreturn; svc #0. */
#define SIGNAL_TRAMPOLINE_CODE 0x68, 0x11, 0x80, 0xd2, 0x01, 0x00, 0x00, 0xd4

static inline const struct fpsimd_context *signal_find_vectors(const mcontext_t *machine)
{
    const struct _aarch64_ctx *record = (const void *)machine->__reserved;
    while (record->magic && record->magic != FPSIMD_MAGIC)
        record = (const void *)((const char *)record + record->size);
    return record->magic ? (const void *)record : nullptr;
}

/* `number` is libunwind's. Reads a vector's low half. Returns false for an unknown register. */
static inline bool signal_read_register(const ucontext_t *context, int number, uintptr_t *value)
{
    const mcontext_t *machine = &context->uc_mcontext;
    const struct fpsimd_context *vectors = signal_find_vectors(machine);
    if (number >= UNW_AARCH64_X0 && number <= UNW_AARCH64_X30)
        *value = machine->regs[number - UNW_AARCH64_X0];
    else if (number == UNW_AARCH64_SP || number == UNW_AARCH64_PC)
        *value = number == UNW_AARCH64_SP ? machine->sp : machine->pc;
    else if (vectors && number >= UNW_AARCH64_V0 && number <= UNW_AARCH64_V31)
        *value = (uintptr_t)vectors->vregs[number - UNW_AARCH64_V0];
    else
        return false;
    return true;
}

/* A handler inherits the rounding mode and the traps. */
static inline void signal_restore_float_control(const ucontext_t *) {}

/* If a call has just jumped to `address`, rewinds *machine to the call instruction. */
static inline void signal_undo_call(mcontext_t *machine, uintptr_t address)
{
    if (machine->pc == address)
        machine->pc = machine->regs[30] - 4;
}

#endif
