/* Text formatting that the views share. Each function appends to `text`. */
#ifndef ZCX_INSPECTOR_FORMAT_H
#define ZCX_INSPECTOR_FORMAT_H

#include <string.h>

#include "gen/inspector/model/exception_table.h"
#include "gen/inspector/views/request.h"

#define NO_LANDING_PAD_TEXT "the exception passes"

/* Lengthens `text` by `size` bytes, and returns them for the caller to fill. This and the next two
 * are inline, as GLib's are from 2.76 on: the calls would take a third of the time for a large
 * file. */
static inline char *extend_text(GString *text, size_t size)
{
    size_t start = text->len;
    if (start + size >= text->allocated_len)
        return g_string_set_size(text, start + size)->str + start;
    text->len += size;
    text->str[text->len] = '\0';
    return text->str + start;
}

static inline GString *append_bytes(GString *text, const char *bytes, size_t size)
{
    memcpy(extend_text(text, size), bytes, size);
    return text;
}

static inline GString *append_text(GString *text, const char *string)
{
    return append_bytes(text, string, strlen(string));
}

/* format_colour_from colours `text` from index `start` to its end. A null `colour` has no
 * effect. */
void format_colour_from(GString *text, size_t start, const char *colour);
void format_coloured_text(GString *text, const char *phrase, const char *colour);

void format_number(GString *text, uint64_t number);
void format_address(GString *text, const Image *image, uint64_t address);
void format_range(GString *text, const Image *image, uint64_t start, uint64_t end);

/* The source lines of [start, end): "parse.c:12", "parse.c:12-14", or nothing if they are
 * unknown. */
void format_source_lines(GString *text, Program *program, uint64_t start, uint64_t end);

/* An address, with its source line if that is known. */
void format_location(GString *text, Program *program, uint64_t address);
void format_landing_pad(GString *text, Program *program, uint64_t landing_pad);

/* "1 byte", "2 bytes". */
void format_count(GString *text, size_t count, const char *noun);

/* For each kind of diagnostic, these give a line with its count and lines for the first few, or
 * with `lists_all` for all. A line starts with `prefix`, or with "note: ". */
void format_errors(GString *text, const Diagnostics *errors, const char *prefix, bool lists_all);
void format_notes(GString *text, const Diagnostics *notes, bool lists_all);

void format_chain(GString *text, const ExceptionTable *table, const CallSite *site,
                  const ColourScheme *colours);

/* Describes a `table` that has no call sites. */
void format_empty_table(GString *text, const ExceptionTable *table);

/* The address ranges of the function and its LSDA, and the personality routine. */
void format_summary(GString *text, const ExceptionTable *table);

/* Writes each selected table: the function's name, the summary, and the output of `append_body`. */
void write_tables(const ViewRequest *request,
                  void (*append_body)(GString *, const ViewRequest *, const ExceptionTable *));

/* Pads `text` from index `start` to `width` columns, with at least one space. */
void pad_text(GString *text, size_t start, size_t width);

/* The same for the last `column_count` columns, which need not be counted. */
void append_padding(GString *text, size_t column_count, size_t width);

/* Writes `text` to `out` and empties it. The owner of `out` checks ferror. */
void flush_text(GString *text, FILE *out);

#endif
