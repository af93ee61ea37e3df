#include "runtime/unwind/cfi_evaluator.h"

#include <errno.h>

#include "arch.h"
#include "runtime/platform/unwind_table.h"
#include "signal_context.h"

static unw_addr_space_t address_space;

/* ---- The accessors of the address space. Their last argument is the CfiEvaluator. ---- */

static int find_procedure(unw_addr_space_t, unw_word_t ip, unw_proc_info_t *procedure,
                          int need_unwind_info, void *evaluator)
{
    if (!unwind_table_find_procedure(ip, procedure, need_unwind_info))
        return -UNW_EINVAL; /* not -UNW_ENOINFO, on which unw_step uses a heuristic */
    ((CfiEvaluator *)evaluator)->procedure = *procedure;
    return 0;
}

static void put_unwind_info(unw_addr_space_t, unw_proc_info_t *, void *) {}

static int find_dynamic_list(unw_addr_space_t, unw_word_t *address, void *)
{
    *address = 0;
    return -UNW_ENOINFO;
}

/* libunwind reads aligned words, which may extend past a table's end. */
[[gnu::no_sanitize("address")]] static unw_word_t read_table_word(CfiEvaluator *evaluator,
                                                                  uintptr_t address)
{
    unw_word_t word = *(const unw_word_t *)address;
    for (size_t i = 0; i < evaluator->masked_count; i++)
        if (evaluator->masked_bytes[i] - address < sizeof word)
            word &= ~((unw_word_t)0xff << 8 * (evaluator->masked_bytes[i] - address));
    evaluator->table_read_count++;
    evaluator->last_table_address = address;
    return word;
}

/* The stack may hold a register in memory that AddressSanitizer has poisoned. */
[[gnu::no_sanitize("address")]] static unw_word_t read_stack(const CfiEvaluator *evaluator,
                                                             uintptr_t address)
{
    typedef unw_word_t UnalignedWord __attribute__((aligned(1)));
    return evaluator->state ? *(const UnalignedWord *)address : address | CFI_TAG_LOADED;
}

static int access_memory(unw_addr_space_t, unw_word_t address, unw_word_t *value, int is_write,
                         void *argument)
{
    CfiEvaluator *evaluator = argument;
    if (is_write || address & CFI_TAG_LOADED)
        return -UNW_EINVAL;
    /* libunwind 1.6 overflows a buffer when a float load succeeds, so capture it and fail. */
    if (evaluator->is_reading_float) {
        evaluator->float_value = read_stack(evaluator, address);
        return -UNW_EINVAL;
    }
    bool is_aligned = address % sizeof *value == 0;
    /* libunwind reads the code after the call for a heuristic, and may read past its end. */
    bool is_code = !evaluator->state || address - evaluator->instruction < 2 * sizeof *value;
    if (address & CFI_TAG_SYMBOLIC || (!is_aligned && !is_code))
        *value = read_stack(evaluator, address);
    else
        *value = is_aligned ? read_table_word(evaluator, address) : 0;
    return 0;
}

/* Reads register `number` as it is before the step. Returns false if the call has clobbered it. */
static bool read_register(const CfiEvaluator *evaluator, unw_regnum_t number, unw_word_t *value)
{
    const FrameState *state = evaluator->state;
    if (number == ARCH_PROGRAM_COUNTER) {
        *value = evaluator->instruction;
        return true;
    }
    if (!state || number == UNW_REG_SP) {
        *value = state ? state->stack_pointer : cfi_get_symbolic_value(number);
        return true;
    }
    for (size_t i = 0; i < ARCH_SAVED_COUNT; i++)
        if (number == callee_saved_registers[i]) {
            *value = state->saved[i];
            return true;
        }
    return state->signal_context && signal_read_register(state->signal_context, number, value);
}

static int access_register(unw_addr_space_t, unw_regnum_t number, unw_word_t *value, int is_write,
                           void *argument)
{
    CfiEvaluator *evaluator = argument;
    if (!is_write)
        return read_register(evaluator, number, value) ? 0 : -UNW_EBADREG;
    if (number == UNW_REG_SP)
        evaluator->resumed_stack_pointer = *value;
    return 0;
}

static int access_float(unw_addr_space_t, unw_regnum_t number, unw_fpreg_t *value, int is_write,
                        void *argument)
{
    CfiEvaluator *evaluator = argument;
    if (evaluator->is_reading_float)
        read_register(evaluator, number, &evaluator->float_value);
    if (!is_write)
        *value = 0;
    return 0;
}

static int ignore_resume(unw_addr_space_t, unw_cursor_t *, void *)
{
    return 0;
}

/* ---- Evaluation ---- */

/* At start-up, since a first throw may be in a signal handler, where malloc is not safe. This does
 * not initialize libunwind. */
[[gnu::constructor(101)]] static void create_address_space(void)
{
    unw_accessors_t accessors = {.find_proc_info = find_procedure,
                                 .put_unwind_info = put_unwind_info,
                                 .get_dyn_info_list_addr = find_dynamic_list,
                                 .access_mem = access_memory,
                                 .access_reg = access_register,
                                 .access_fpreg = access_float,
                                 .resume = ignore_resume};
    int saved_errno = errno;
    address_space = unw_create_addr_space(&accessors, 0); /* which caches nothing by default */
    errno = saved_errno;
}

bool cfi_is_available(void)
{
    return address_space != nullptr;
}

/* Resets the cursor, and has libunwind parse the CFI up to evaluator->instruction. */
static bool parse_cfi(CfiEvaluator *evaluator)
{
    unw_proc_info_t procedure;
    evaluator->table_read_count = 0;
    return unw_init_remote(&evaluator->cursor, address_space, evaluator) == 0 &&
           unw_get_proc_info(&evaluator->cursor, &procedure) == 0;
}

/* Before 1.7, libunwind fails at the opcode that marks a return address as signed. Walks strip
 * every signature, so the opcode can be masked. It is in the word that was read last, where an
 * operand may have the same value; but only masking the opcode lets libunwind read further. */
static bool mask_signing_opcode(CfiEvaluator *evaluator)
{
    size_t read_count = evaluator->table_read_count;
    const uint8_t *word = (const uint8_t *)evaluator->last_table_address;
    for (size_t i = 0; read_count && i < sizeof(unw_word_t); i++) {
        if (word[i] != ARCH_SIGNING_OPCODE || evaluator->masked_count == CFI_MAX_MASKED_BYTES)
            continue;
        evaluator->masked_bytes[evaluator->masked_count++] = (uintptr_t)&word[i];
        if (parse_cfi(evaluator) || evaluator->table_read_count > read_count)
            return true;
        evaluator->masked_count--;
    }
    return false;
}

static bool is_register_undefined(CfiEvaluator *evaluator, unw_regnum_t number)
{
    unw_save_loc_t location;
    return unw_get_save_loc(&evaluator->cursor, number, &location) != 0 ||
           location.type == UNW_SLT_NONE;
}

int cfi_step_frame(CfiEvaluator *evaluator)
{
    unwind_table_initialize();
    while (ARCH_SIGNING_OPCODE != 0 && !parse_cfi(evaluator))
        if (!mask_signing_opcode(evaluator))
            return -UNW_EINVAL;
    if (unw_init_remote(&evaluator->cursor, address_space, evaluator) != 0)
        return -UNW_EINVAL;
    int result = unw_step(&evaluator->cursor);
    /* libunwind treats an undefined frame pointer as the end of the stack. On AArch64 it uses a
     * heuristic when a rule fails, leaving the link register undefined. libgcc does neither. */
    bool is_heuristic =
        result == 0 ? is_register_undefined(evaluator, callee_saved_registers[ARCH_FRAME_POINTER])
                    : ARCH_HAS_LINK_REGISTER && is_register_undefined(evaluator, UNW_REG_IP);
    return is_heuristic ? -UNW_EINVAL : result;
}

unw_word_t cfi_get_register(CfiEvaluator *evaluator, unw_regnum_t number)
{
    unw_word_t value = 0;
    if (!unw_is_fpreg(number))
        return unw_get_reg(&evaluator->cursor, number, &value) == 0 ? value : 0;
    evaluator->float_value = 0;
    evaluator->is_reading_float = true;
    unw_get_fpreg(&evaluator->cursor, number, &(unw_fpreg_t){});
    evaluator->is_reading_float = false;
    return evaluator->float_value;
}

/* DW_CFA_GNU_args_size is visible only in the stack pointer that libunwind would resume with. */
bool cfi_get_argument_size(CfiEvaluator *evaluator, unw_word_t *size)
{
    unw_word_t stack_pointer;
    if (!read_register(evaluator, UNW_REG_SP, &stack_pointer) || !parse_cfi(evaluator) ||
        unw_resume(&evaluator->cursor) != 0)
        return false;
    *size = evaluator->resumed_stack_pointer - stack_pointer;
    return true;
}
