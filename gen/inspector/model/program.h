/* The decoded state of one inspected file, from which the views work. */
#ifndef ZCX_INSPECTOR_PROGRAM_H
#define ZCX_INSPECTOR_PROGRAM_H

#include "gen/inspector/dwarf/eh_frame.h"
#include "gen/inspector/dwarf/line_table.h"
#include "gen/inspector/types/types.h"

typedef struct {
    char *name; /* nullptr if unknown */
    const Language *language;
} Personality;

typedef struct {
    char *name; /* the path, escaped */
    Image *image;
    Image *debug_image; /* the separate debug file, or nullptr */
    SymbolIndex symbols;
    FdeIndex fdes;
    TypeCache types;
    GArray *lsda_starts;       /* of uint64_t, sorted; an LSDA does not record its size */
    GHashTable *personalities; /* maps a routine's address to its Personality */
    LineTable *lines;          /* nullptr until program_get_lines is called */
    size_t entry_budget;       /* how many more table entries may be decoded */
} Program;

/* program_read_lines returns a new table. program_get_lines returns a cached one, of
 * LINES_OF_CODE. */
[[nodiscard]] LineTable *program_read_lines(const Program *program, LinesKind kind);
const LineTable *program_get_lines(Program *program);

const Personality *program_get_personality(const Program *program, const Fde *fde);

/* Returns the address of the first LSDA above `address`, or UINT64_MAX. */
uint64_t program_find_next_lsda(const Program *program, uint64_t address);

/* Returns the demangled name, or the address if `fde` has no symbol. Free it with g_free. */
[[nodiscard]] char *program_get_function_name(const Program *program, const Fde *fde);

/* Returns whether the symbols show that `left` and `right` are parts of different functions. */
bool program_are_unrelated(const Program *program, const Fde *left, const Fde *right);

/* Returns whether `query`, from the command line, names a symbol of `fde`. */
bool program_matches_name(const Program *program, const Fde *fde, const char *query);

/* Parses a hexadecimal address with its prefix, such as "0x1234". */
[[nodiscard]] bool parse_address(const char *text, uint64_t *address);

/* The inverse of image_get_display_address within the function of `fde`. Returns false if
 * `display_address` is outside the function. */
[[nodiscard]] bool program_resolve_address(const Program *program, const Fde *fde,
                                           uint64_t display_address, uint64_t *address);

#endif
