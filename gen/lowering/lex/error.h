/* zcx's own errors on a source file, as records that the driver prints as text or as SARIF. */
#ifndef ZCX_ERROR_H
#define ZCX_ERROR_H

#include "gen/lowering/lex/token.h"

/* An element of Source.errors. A note belongs to the error before it. */
typedef struct {
    bool is_note;
    char *path;
    uint32_t line; /* from 1, or 0 if the error is on the whole file */
    size_t column; /* from 1, in characters */
    char *message;
    char *excerpt; /* the source line and a caret, as gcc prints them, or "" */
} SourceError;

GPtrArray *create_error_list(void);

void error_at(Source *source, TokenIndex at, const char *format, ...) G_GNUC_PRINTF(3, 4);
void note_at(Source *source, TokenIndex at, const char *format, ...) G_GNUC_PRINTF(3, 4);
void add_file_error(Source *source, const char *path, const char *message);

/* Appends the error in the compilers' text format. */
void format_source_error(GString *output, const SourceError *error);

char *get_token_path(const Source *source, const Token *token);

#endif
