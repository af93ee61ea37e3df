/* Reads the source files that the line tables name. */
#ifndef ZCX_INSPECTOR_SOURCE_TEXT_H
#define ZCX_INSPECTOR_SOURCE_TEXT_H

#include "gen/inspector/dwarf/line_table.h"

/* Returns the lines of `file` in valid UTF-8, without line terminators. Empty if it cannot be
 * read. */
[[nodiscard]] GPtrArray *source_read_lines(const SourceFile *file);

#endif
