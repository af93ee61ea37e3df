/* Linked into a program, this counts the work that throws do off the fast path. */
#include <dlfcn.h>
#include <libunwind.h>
#include <unwind.h>

#include "tests/runtime/programs/slow_path_counter.h"

#define QUOTE(name) #name
#define FIND_NEXT(function) (typeof(function) *)dlsym(RTLD_NEXT, QUOTE(function))

atomic_long slow_path_count, libgcc_throw_count, symbolic_step_count;
void (*_Atomic on_concrete_step)(void);

static typeof(_Unwind_RaiseException) *raise_exception;
static typeof(unw_step) *step_frame;
static typeof(unw_get_reg) *get_register;

[[gnu::constructor]] static void find_unwinders(void)
{
    raise_exception = FIND_NEXT(_Unwind_RaiseException);
    step_frame = FIND_NEXT(unw_step);
    get_register = FIND_NEXT(unw_get_reg);
}

_Unwind_Reason_Code _Unwind_RaiseException(struct _Unwind_Exception *header)
{
    slow_path_count++;
    libgcc_throw_count++;
    return raise_exception(header);
}

/* Values in symbolic evaluation, for the rule cache, have the top bit set. */
int unw_step(unw_cursor_t *cursor)
{
    unw_word_t stack_pointer = 0;
    get_register(cursor, UNW_REG_SP, &stack_pointer);
    if ((intptr_t)stack_pointer > 0) {
        slow_path_count++;
        void (*callback)(void) = on_concrete_step;
        if (callback)
            callback();
    } else {
        symbolic_step_count++;
    }
    return step_frame(cursor);
}
