/* A compiler's assembly as an array of lines, each of which can be replaced. */
#ifndef ZCX_ASSEMBLY_H
#define ZCX_ASSEMBLY_H

#include <glib.h>

typedef struct {
    char *text;
    char *replacement; /* whole lines; nullptr to keep the text */
} Line;

/* How the architectures' assembly differs. */
typedef struct {
    const char *comment;
    /* gcc addresses data by offsets from a section anchor, so deleted data must keep its size. */
    bool has_anchors;
    const char *calls;             /* mnemonics, each between spaces */
    const char *jumps;             /* the same, for those that can be tail calls */
    const char *register_branches; /* those of both whose operand is always a register */
    bool marks_interposable_calls; /* with a suffix such as @PLT */
} Dialect;

typedef struct {
    const Dialect *dialect;
    GArray *lines;
    GHashTable *labels; /* from each name to 1 + the index of its line */
} Assembly;

/* A parsed line. The operand has no comment and no spaces around it. */
typedef struct {
    char *label;
    char *directive;
    char *operand;
} Statement;

/* Splits `text` in place, by replacing each newline with a NUL. */
Assembly *assembly_split(char *text, size_t length);
void assembly_free(Assembly *assembly);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Assembly, assembly_free)

static inline Line *assembly_get_line(const Assembly *assembly, unsigned index)
{
    return &g_array_index(assembly->lines, Line, index);
}

bool assembly_find_label(const Assembly *assembly, const char *name, unsigned *index);
void assembly_replace(const Assembly *assembly, unsigned index, const char *replacement);

/* The line's operands if it holds that directive, or nullptr. */
const char *line_get_operands(const Line *line, const char *directive);

/* The operands that name the section which the line switches to, or nullptr. */
const char *line_get_section(const Line *line);

/* All fields are nullptr for a blank line, and for an index past the end. */
Statement assembly_parse_statement(const Assembly *assembly, unsigned index);
void statement_clear(Statement *statement);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Statement, statement_clear)

/* The size in bytes (2, 4 or 8) of the integer that `statement` emits, or 0. */
unsigned statement_get_width(const Statement *statement);

/* A copy of the symbol in `text`, without any quotes around it. */
char *copy_symbol(const char *text, size_t length);

/* Appends the bytes of a .ascii, .asciz or .string. Returns false for any other statement. */
bool statement_append_bytes(const Statement *statement, GByteArray *bytes);

#endif
