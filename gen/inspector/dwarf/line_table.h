/* The source line of each address, from DWARF's line tables. */
#ifndef ZCX_INSPECTOR_LINE_TABLE_H
#define ZCX_INSPECTOR_LINE_TABLE_H

#include "gen/inspector/dwarf/line_rows.h"

typedef struct {
    char *path;         /* as the compiler recorded it */
    char *display_path; /* `path`, escaped */
    const char *base_name;
} SourceFile;

typedef struct {
    uint64_t start;
    uint64_t end;
    const SourceFile *file;
    unsigned number;
} LineRange;

typedef struct {
    GArray *sorted;      /* of LineRange, by start address */
    GHashTable *files;   /* maps a path to its SourceFile */
    char *error_message; /* why some or all lines are missing, or nullptr */
} LineTable;

/* Returns an empty table if `image` has no .debug_line. */
[[nodiscard]] LineTable *lines_read(const Image *image, LinesKind kind);
void lines_free(LineTable *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LineTable, lines_free)

/* These return the first and the last line with code in [start, end), or nullptr. */
const LineRange *lines_find_first(const LineTable *lines, uint64_t start, uint64_t end);
const LineRange *lines_find_last(const LineTable *lines, uint64_t start, uint64_t end);

#endif
