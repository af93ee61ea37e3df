/* Classifies pragmas by the text that they affect, since the lowering copies and reorders text. */
#ifndef ZCX_PRAGMA_H
#define ZCX_PRAGMA_H

#include "gen/lowering/lex/token.h"

typedef enum : uint8_t {
    /* Affects at most the rest of its own compound statement, so it is copied with that. */
    PRAGMA_LOCAL = 1 << 0,
    /* Applies to the next statement. */
    PRAGMA_CONSTRUCT = 1 << 1,
    /* Also requires the next statement's exact form. */
    PRAGMA_ATOMIC = 1 << 2,
    /* Affects the warnings for all later text. */
    PRAGMA_DIAGNOSTIC = 1 << 3,
    /* May affect the meaning of all later text. Every unknown pragma is of this kind. */
    PRAGMA_STATE = 1 << 4,
} PragmaKind;

/* The PragmaKind flags of the directive from `line` to `end`, or 0 if it is not a pragma. */
unsigned classify_pragma(const char *line, const char *end);

/* The first token of `span` that follows a pragma with one of the flags in `kinds`, or 0. */
TokenIndex find_pragma(const Source *source, Span span, unsigned kinds);

#endif
