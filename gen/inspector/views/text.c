/* The default view: a row for each call site. */
#include <string.h>

#include "gen/inspector/views/format.h"
#include "gen/inspector/views/views.h"

typedef enum { COLUMN_RANGE, COLUMN_SOURCE, COLUMN_LANDING_PAD, COLUMN_COUNT } Column;
constexpr size_t COLUMN_GAP = 2;

static const char *const titles[COLUMN_COUNT] = {"call site", "source", "landing pad"};

static void append_cell(GString *text, const ExceptionTable *table, const LsdaCallSite *site,
                        Column column)
{
    Program *program = table->program;
    if (column == COLUMN_RANGE)
        format_range(text, program->image, site->start, site->end);
    else if (column == COLUMN_SOURCE)
        format_source_lines(text, program, site->start, site->end);
    else
        format_landing_pad(text, program, site->landing_pad);
}

static size_t measure_cell(GString *scratch, const ExceptionTable *table, const LsdaCallSite *site,
                           Column column)
{
    size_t start = scratch->len;
    append_cell(scratch, table, site, column);
    size_t width = scratch->len - start;
    g_string_truncate(scratch, start);
    return width;
}

/* Returns the width of `column`, or 0 if it would be empty. `scratch` is restored on return. */
static size_t measure_column(GString *scratch, const ExceptionTable *table, Column column)
{
    size_t width = 0;
    if (column == COLUMN_RANGE || !program_get_lines(table->program)->sorted->len) {
        uint64_t end = table->fde->end; /* no address in the function is longer */
        width = measure_cell(scratch, table,
                             &(LsdaCallSite){.start = end, .end = end, .landing_pad = end}, column);
    } else {
        for (unsigned i = 0; i < table->sites->len; i++) {
            size_t cell = measure_cell(scratch, table, &table_get_site(table, i)->entry, column);
            width = MAX(width, cell);
        }
    }
    return width ? MAX(width, strlen(titles[column])) + COLUMN_GAP : 0;
}

static void append_sites(GString *text, const ViewRequest *request, const ExceptionTable *table)
{
    size_t widths[COLUMN_COUNT];
    size_t row = text->len;
    for (Column column = 0; column < COLUMN_COUNT; column++) {
        size_t start = text->len;
        widths[column] = measure_column(text, table, column);
        if (widths[column])
            pad_text(append_text(text, titles[column]), start, widths[column]);
    }
    format_colour_from(append_text(text, "actions"), row, request->colours->muted);
    for (unsigned i = 0; i < table->sites->len; i++) {
        append_text(text, "\n  ");
        for (Column column = 0; column < COLUMN_COUNT; column++) {
            size_t start = text->len;
            if (widths[column]) {
                append_cell(text, table, &table_get_site(table, i)->entry, column);
                if (widths[COLUMN_SOURCE]) /* a file's name may not be ASCII */
                    pad_text(text, start, widths[column]);
                else
                    append_padding(text, text->len - start, widths[column]);
            }
        }
        format_chain(text, table, table_get_site(table, i), request->colours);
    }
}

static void append_table(GString *text, const ViewRequest *request, const ExceptionTable *table)
{
    append_text(text, "  ");
    if (table->sites->len)
        append_sites(text, request, table);
    else
        format_empty_table(text, table);
    g_string_append_c(text, '\n');
}

void write_text_view(const ViewRequest *request)
{
    write_tables(request, append_table);
}
