#include "gen/inspector/views/format.h"

#include <inttypes.h>
#include <string.h>

#include "gen/inspector/elf/names.h"

constexpr unsigned EXAMPLE_COUNT = 3;

const ColourScheme terminal_colours = {"\033[1m", "\033[2m", "\033[32m", "\033[33m", "\033[1;31m"};
const ColourScheme no_colours = {};

void format_colour_from(GString *text, size_t start, const char *colour)
{
    if (colour)
        append_text(g_string_insert(text, (gssize)start, colour), "\033[0m");
}

void format_coloured_text(GString *text, const char *phrase, const char *colour)
{
    size_t start = text->len;
    format_colour_from(append_text(text, phrase), start, colour);
}

/* A large library has half a million numbers, and printf would dominate the run time. */
static inline void append_digits(GString *text, uint64_t number, unsigned base)
{
    size_t count = 1;
    for (uint64_t rest = number; rest >= base; rest /= base)
        count++;
    for (char *digits = extend_text(text, count); count--; number /= base)
        digits[count] = "0123456789abcdef"[number % base];
}

void format_number(GString *text, uint64_t number)
{
    append_digits(text, number, 10);
}

void format_address(GString *text, const Image *image, uint64_t address)
{
    append_digits(append_text(text, "0x"), image_get_display_address(image, address), 16);
}

void format_range(GString *text, const Image *image, uint64_t start, uint64_t end)
{
    format_address(text, image, start);
    g_string_append_c(text, '-');
    format_address(text, image, end);
}

void format_source_lines(GString *text, Program *program, uint64_t start, uint64_t end)
{
    const LineRange *first = lines_find_first(program_get_lines(program), start, end);
    if (!first)
        return;
    const LineRange *last = lines_find_last(program_get_lines(program), start, end);
    g_string_append_printf(text, "%s:%u", first->file->base_name, first->number);
    if (last && last->file == first->file && last->number > first->number)
        g_string_append_printf(text, "-%u", last->number);
}

void format_location(GString *text, Program *program, uint64_t address)
{
    format_address(text, program->image, address);
    if (lines_find_first(program_get_lines(program), address, address + 1)) {
        format_source_lines(append_text(text, " ("), program, address, address + 1);
        g_string_append_c(text, ')');
    }
}

void format_landing_pad(GString *text, Program *program, uint64_t landing_pad)
{
    if (landing_pad)
        format_location(text, program, landing_pad);
    else
        append_text(text, "none");
}

void format_count(GString *text, size_t count, const char *noun)
{
    g_string_append_printf(text, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

static void append_diagnostics(GString *text, const Diagnostics *diagnostics, const char *prefix,
                               bool are_errors, bool lists_all)
{
    g_autoptr(GPtrArray) groups = diagnostics_group_by_kind(diagnostics);
    for (unsigned i = 0; i < groups->len; i++) {
        const GPtrArray *group = g_ptr_array_index(groups, i);
        const Diagnostic *const *members = (const Diagnostic *const *)group->pdata;
        if (group->len > 1)
            g_string_append_printf(text, "%s%u %s: %s\n", prefix, group->len,
                                   are_errors ? "errors" : "cases", members[0]->kind);
        /* The line that replaces the rest must replace more than one. */
        unsigned shown_count =
            lists_all || group->len <= EXAMPLE_COUNT + 1 ? group->len : EXAMPLE_COUNT;
        for (unsigned j = 0; j < shown_count; j++)
            g_string_append_printf(text, "%s%s%s\n", prefix, group->len > 1 ? "  " : "",
                                   are_errors ? members[j]->message : members[j]->description);
        if (shown_count < group->len)
            g_string_append_printf(text, "%s  and %u more, which --all lists\n", prefix,
                                   group->len - shown_count);
    }
}

void format_errors(GString *text, const Diagnostics *errors, const char *prefix, bool lists_all)
{
    append_diagnostics(text, errors, prefix, true, lists_all);
}

void format_notes(GString *text, const Diagnostics *notes, bool lists_all)
{
    append_diagnostics(text, notes, "note: ", false, lists_all);
}

void format_chain(GString *text, const ExceptionTable *table, const CallSite *site,
                  const ColourScheme *colours)
{
    if (!site->entry.landing_pad)
        format_coloured_text(text, NO_LANDING_PAD_TEXT, colours->muted);
    for (unsigned i = 0; i < site->action_count; i++) {
        const Action *action = table_get_action(table, site, i);
        if (i)
            append_text(text, ", ");
        size_t start = text->len;
        format_action(text, table, action);
        format_colour_from(text, start,
                           action->kind == ACTION_CLEANUP         ? colours->cleanup
                           : action->kind == ACTION_SPECIFICATION ? colours->error
                                                                  : colours->handler);
    }
    if (site->is_damaged)
        format_coloured_text(text, " (damaged)", colours->error);
}

void format_empty_table(GString *text, const ExceptionTable *table)
{
    const char *outcome = table->personality->language->on_unlisted;
    if (table->is_damaged)
        append_text(text, "no call site can be read");
    else
        g_string_append_printf(text, "no call sites: if a call throws, %s",
                               outcome ? outcome : NO_LANDING_PAD_TEXT);
}

/* In an object file an address is relative to its section, so name the section. */
static void append_section_name(GString *text, const Image *image, uint64_t address)
{
    if (image_is_object(image)) {
        g_autofree char *name = name_escape(image_find_section_at(image, address)->name);
        g_string_append_printf(text, " in %s", name);
    }
}

void format_summary(GString *text, const ExceptionTable *table)
{
    const Image *image = table->program->image;
    const Fde *fde = table->fde;
    append_text(text, "code ");
    format_range(text, image, fde->start, fde->end);
    append_section_name(text, image, fde->start);
    append_text(text, ", LSDA ");
    format_range(text, image, fde->lsda, fde->lsda + table->size);
    append_section_name(text, image, fde->lsda);
    append_text(text, ", personality ");
    if (table->personality->name)
        append_text(text, table->personality->name);
    else if (fde->cie->personality)
        format_address(text, image, fde->cie->personality);
    else
        append_text(text, fde->cie->has_personality ? "unknown" : "none");
}

static void append_heading(GString *text, const ExceptionTable *table, const ColourScheme *colours)
{
    g_autofree char *name = program_get_function_name(table->program, table->fde);
    format_coloured_text(text, name, colours->heading);
    const LineRange *line =
        lines_find_first(program_get_lines(table->program), table->fde->start, table->fde->end);
    if (line)
        g_string_append_printf(text, "  %s:%u", line->file->base_name, line->number);
    if (table->is_damaged)
        format_coloured_text(text, " (damaged)", colours->error);
    size_t start = append_text(text, "\n  ")->len;
    format_summary(text, table);
    format_colour_from(text, start, colours->muted);
    g_string_append_c(text, '\n');
}

void write_tables(const ViewRequest *request,
                  void (*append_body)(GString *, const ViewRequest *, const ExceptionTable *))
{
    g_autoptr(GString) text = g_string_new(nullptr);
    const Fde *fde;
    for (unsigned next = 0; (fde = request_get_next_fde(request, &next));
         g_string_append_c(text, '\n')) {
        g_auto(ExceptionTable) table = table_read(request->program, fde);
        append_heading(text, &table, request->colours);
        append_body(text, request, &table);
        flush_text(text, request->out);
    }
}

void pad_text(GString *text, size_t start, size_t width)
{
    size_t column_count = 0;
    for (size_t i = start; i < text->len; i++)
        column_count += (text->str[i] & 0xc0) != 0x80; /* inline, unlike g_utf8_strlen */
    append_padding(text, column_count, width);
}

void append_padding(GString *text, size_t column_count, size_t width)
{
    size_t space_count = column_count < width ? width - column_count : 1;
    memset(extend_text(text, space_count), ' ', space_count);
}

void flush_text(GString *text, FILE *out)
{
    (void)fwrite(text->str, 1, text->len, out);
    g_string_truncate(text, 0);
}
