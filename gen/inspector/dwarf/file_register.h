/* Tracks the `file` register of a line number program (DWARF 5, 6.2), which starts each sequence
 * at 1. For DWARF 5, libdwarf before October 2022 starts it at 0, and so attributes a header's
 * lines to the main file. That 0 is indistinguishable from one that the program set, so this
 * interprets the opcodes in step with libdwarf. */
#ifndef ZCX_INSPECTOR_FILE_REGISTER_H
#define ZCX_INSPECTOR_FILE_REGISTER_H

#include "gen/inspector/elf/image.h"
#include "personality/lsda/reader.h"

typedef struct {
    Lsda reader;
    size_t cursor;
    uint8_t opcode_base;
    size_t operand_counts_offset;
    uint64_t file;
} FileRegister;

/* Returns the initial state for the DWARF 5 line program at `offset` in `section`, which is
 * .debug_line. */
FileRegister file_register_init(const Section *section, size_t offset);

/* Advances to the next row of the line table, and returns its file index. */
uint64_t file_register_advance(FileRegister *state);

#endif
