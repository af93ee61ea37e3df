/* The interface between C and each architecture's assembly, which depends on these layouts. */
#ifndef ZCX_REGISTERS_H
#define ZCX_REGISTERS_H

#include "arch.h"

/* A caller's callee-saved registers, pushed on the stack. The struct ends at that caller's stack
 * pointer, so every stack walk starts from one. */
typedef struct {
    uintptr_t saved[ARCH_SAVED_COUNT];
    uintptr_t return_address;
} Registers;

/* The state in which a landing pad starts. Stack addresses are offsets from the thrower's
 * Registers, so that one LandingContext serves every throw through the same frames. */
typedef struct {
    uintptr_t saved[ARCH_SAVED_COUNT]; /* the offset of each register's value */
    uintptr_t stack_pointer;           /* an offset */
    uintptr_t landing_pad;
    bool *lock_flag; /* cleared once this struct has been read, since the flag may protect it */
    uint32_t selector;
    bool enters_catch; /* `selector` is a catch clause, which takes the exception's value */
} LandingContext;

/* Restores the registers and jumps to the landing pad, passing it `argument` and the selector. */
[[noreturn]] void registers_install_context(void *argument, const LandingContext *landing,
                                            const Registers *start);

/* Calls function(argument, start), with the caller's registers as `start`. Returns its result. */
bool registers_capture_and_call(void *argument,
                                bool (*function)(void *argument, const Registers *start));

#endif
