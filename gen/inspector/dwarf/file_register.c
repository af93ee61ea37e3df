#include "gen/inspector/dwarf/file_register.h"

#include <dwarf.h>

/* The sizes of the skipped fields of the line program's header. */
constexpr size_t BYTES_BEFORE_HEADER_LENGTH = 4; /* version, address size, selector size */
constexpr size_t BYTES_BEFORE_OPCODE_BASE = 5;   /* minimum_instruction_length to line_range */

static uint64_t read_number(FileRegister *state, uint8_t encoding)
{
    return lsda_read_pointer(&state->reader, &state->cursor, encoding, "operand");
}

static uint8_t read_byte(FileRegister *state, size_t *cursor)
{
    return lsda_read_byte(&state->reader, cursor, "opcode");
}

FileRegister file_register_init(const Section *section, size_t offset)
{
    FileRegister state = {{.bytes = section->bytes, .size = section->size}, offset, .file = 1};
    bool is_64_bit = read_number(&state, LSDA_UDATA4) == UINT32_MAX;
    state.cursor += (is_64_bit ? sizeof(uint64_t) : 0) + BYTES_BEFORE_HEADER_LENGTH;
    uint64_t header_length = read_number(&state, is_64_bit ? LSDA_UDATA8 : LSDA_UDATA4);
    state.operand_counts_offset = state.cursor + BYTES_BEFORE_OPCODE_BASE;
    state.opcode_base = read_byte(&state, &state.operand_counts_offset);
    state.cursor += header_length;
    return state;
}

uint64_t file_register_advance(FileRegister *state)
{
    while (!state->reader.error.problem) {
        uint8_t opcode = read_byte(state, &state->cursor);
        if (opcode >= state->opcode_base || opcode == DW_LNS_copy)
            break;
        if (opcode == DW_LNS_set_file) {
            state->file = read_number(state, LSDA_ULEB128);
        } else if (opcode == DW_LNS_fixed_advance_pc) {
            read_number(state, LSDA_UDATA2);
        } else if (opcode) {
            for (uint8_t i = read_byte(state, &(size_t){state->operand_counts_offset + opcode - 1});
                 i; i--)
                read_number(state, LSDA_ULEB128);
        } else {
            uint64_t length = read_number(state, LSDA_ULEB128);
            bool ends_sequence = read_byte(state, &(size_t){state->cursor}) == DW_LNE_end_sequence;
            state->cursor += length;
            if (ends_sequence)
                return state->file = 1; /* that row has no code, so its file does not matter */
        }
    }
    return state->file;
}
