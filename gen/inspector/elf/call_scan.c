#include "gen/inspector/elf/call_scan.h"

#include <capstone.h>

/* BL, and BLR with or without pointer authentication. Arm Architecture Reference Manual, C6.2. */
static bool is_aarch64_call(uint32_t instruction)
{
    return (instruction & 0xfc000000) == 0x94000000 || (instruction & 0xfeff0000) == 0xd63f0000;
}

static uint64_t find_aarch64_call(const Image *image, uint64_t *start, uint64_t end)
{
    uint32_t instruction;
    while (*start < end && image_read(image, *start, &instruction, sizeof instruction)) {
        *start += sizeof instruction;
        if (is_aarch64_call(instruction))
            return *start - sizeof instruction;
    }
    return 0;
}

/* Returns the offset after the last byte that may be a call's opcode, or 0: E8, or FF with /2 or
 * /3. The disassembler is slow, and need not run beyond that. */
static size_t find_last_call_opcode(const uint8_t *code, size_t size)
{
    for (size_t end = size; end > 0; end--)
        if (code[end - 1] == 0xe8 ||
            (code[end - 1] == 0xff && end < size && (code[end] & 0x30) == 0x10))
            return end;
    return 0;
}

/* x86 instructions vary in length, so finding their boundaries needs a disassembler. */
static uint64_t find_x86_call(const Image *image, uint64_t *start, uint64_t end)
{
    const Section *section = image_find_section_at(image, *start);
    if (!section || *start >= end || *start - section->header.sh_addr >= section->size)
        return 0;
    size_t offset = *start - section->header.sh_addr;
    const uint8_t *code = section->stored + offset;
    size_t size = MIN(end - *start, section->size - offset);
    csh disassembler;
    const uint8_t *opcodes_end = code + find_last_call_opcode(code, size);
    if (code == opcodes_end || cs_open(CS_ARCH_X86, CS_MODE_64, &disassembler) != CS_ERR_OK)
        return 0;
    cs_option(disassembler, CS_OPT_SKIPDATA, CS_OPT_ON);
    cs_insn *instruction = cs_malloc(disassembler);
    uint64_t call = 0;
    while (!call && code < opcodes_end &&
           cs_disasm_iter(disassembler, &code, &size, start, instruction))
        if (instruction->id == X86_INS_CALL)
            call = instruction->address;
    cs_free(instruction, 1);
    cs_close(&disassembler);
    return call;
}

uint64_t find_next_call(const Image *image, uint64_t *start, uint64_t end)
{
    return image->header.e_machine == EM_AARCH64 ? find_aarch64_call(image, start, end)
                                                 : find_x86_call(image, start, end);
}
