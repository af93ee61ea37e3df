/* Reads DWARF's line information with libdwarf, and serialises it to a stream. This runs in a
 * subprocess, and line_table.c reads the stream. */
#ifndef ZCX_INSPECTOR_LINE_ROWS_H
#define ZCX_INSPECTOR_LINE_ROWS_H

#include <stdio.h>

#include "gen/inspector/elf/image.h"

typedef enum {
    LINES_OF_CODE,
    LINES_OF_INLINED_CALLS, /* the line of a call for all its inlined code; ranges overlap */
} LinesKind;

typedef enum : uint32_t { ROW_LINE, ROW_FILE, ROW_ERROR } RowKind;

/* A ROW_FILE applies to the ROW_LINEs after it. A null-terminated string follows a ROW_FILE (the
 * path) and a ROW_ERROR (the message). */
typedef struct {
    RowKind kind;
    unsigned number;
    uint64_t start;
    uint64_t end;
} Row;

/* Writes the Rows of every compilation unit to `out`. sections[0] must be .debug_line. */
void line_rows_write(const Section *const *sections, size_t section_count, LinesKind kind,
                     FILE *out);

#endif
