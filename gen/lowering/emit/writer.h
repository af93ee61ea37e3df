/* Writes the lowered text, with the line markers that keep each token at the user's line. */
#ifndef ZCX_WRITER_H
#define ZCX_WRITER_H

#include "gen/lowering/lex/replacements.h"

typedef struct {
    const Source *source;
    GString *text;
    GHashTable *replacements; /* from a TokenIndex to the text that stands for that token */
    const GPtrArray *renamed; /* the Names that have a substitute, or nullptr */
    /* The file and line that the compiler will assign to the end of `text`. */
    uint32_t file;
    uint32_t line;
    bool is_generated;
    TokenIndex last_token; /* 0 after generated text */
    TokenIndex last_gap;
    bool omits_directives; /* for a second copy of tokens, which must not repeat a pragma */
} Writer;

/* Starts a section that does not depend on earlier line markers. Returns its offset. */
size_t writer_start_section(Writer *writer);
/* Moves the text from the section at `offset` on to before the section at `destination`. */
void writer_move_section(Writer *writer, size_t offset, size_t destination);

/* Copies `span` with the gap before each token, including line markers. */
void write_verbatim(Writer *writer, Span span);

/* Copies the line markers before `token`, which maintain the include stack, but no other
 * directive. */
void write_markers_before(Writer *writer, TokenIndex token);

/* Writes tokens in any order and any number of times, with the directives before each. */
void write_tokens(Writer *writer, Span span);
void write_tokens_without_directives(Writer *writer, Span span);

/* Writes only the directives before `token`, so that they apply to the generated text that
 * follows. */
void write_gap(Writer *writer, TokenIndex token);

/* Generated text gets the line of `anchor`, and is flagged as system text, so it draws no
 * warning. */
void write_generated(Writer *writer, TokenIndex anchor, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* The same without the flag, so that a conversion in `text` draws its warning. */
void write_as_user_text(Writer *writer, TokenIndex anchor, const char *text);

#endif
