#include "gen/inspector/dwarf/line_table.h"

#include <stdlib.h>
#include <string.h>

#include "gen/inspector/dwarf/subprocess.h"
#include "gen/inspector/elf/binary_search.h"
#include "gen/inspector/elf/compression.h"
#include "gen/inspector/elf/names.h"
#include "gen/inspector/elf/radix_sort.h"

static void free_file(void *element)
{
    SourceFile *file = element;
    g_free(file->path);
    g_free(file->display_path);
    g_free(file);
}

static const SourceFile *intern_file(LineTable *lines, const char *path)
{
    SourceFile *file = g_hash_table_lookup(lines->files, path);
    if (!file) {
        file = g_new(SourceFile, 1);
        *file = (SourceFile){.path = g_strdup(path), .display_path = name_escape(path)};
        const char *slash = strrchr(file->display_path, '/');
        file->base_name = slash ? slash + 1 : file->display_path;
        g_hash_table_insert(lines->files, file->path, file);
    }
    return file;
}

typedef struct {
    const Section *const *sections;
    size_t section_count;
    LinesKind kind;
    LineTable *lines;
} LineReadContext;

static void write_rows(void *context, FILE *out)
{
    const LineReadContext *read_context = context;
    line_rows_write(read_context->sections, read_context->section_count, read_context->kind, out);
}

static void read_rows(void *context, FILE *in)
{
    LineTable *lines = ((const LineReadContext *)context)->lines;
    const SourceFile *file = nullptr;
    char *text = nullptr;
    size_t capacity = 0;
    for (Row row; fread(&row, sizeof row, 1, in) == 1;) {
        if (row.kind == ROW_LINE && file)
            g_array_append_vals(lines->sorted, &(LineRange){row.start, row.end, file, row.number},
                                1);
        else if (getdelim(&text, &capacity, '\0', in) < 0)
            break;
        else if (row.kind == ROW_FILE)
            file = intern_file(lines, text);
        else if (!lines->error_message)
            lines->error_message = name_escape(text);
    }
    free(text);
}

/* Corrupt debug information can crash libdwarf 20210528, so it runs in a subprocess. */
static void add_lines(LineTable *lines, const Section *const *sections, size_t section_count,
                      LinesKind kind)
{
    SubprocessJob job = {write_rows, read_rows,
                         &(LineReadContext){sections, section_count, kind, lines}, 0};
    for (size_t i = 0; i < section_count; i++)
        job.input_size += sections[i]->size;
    if (!subprocess_run(&job) && !lines->error_message)
        lines->error_message = g_strdup("libdwarf failed: the debug information may be corrupt");
}

static uint64_t get_line_start(const void *line)
{
    return ((const LineRange *)line)->start;
}

/* Returns an empty table if `image` has no .debug_line. */
LineTable *lines_read(const Image *image, LinesKind kind)
{
    static const char *const section_names[] = {
        ".debug_line", ".debug_info",   ".debug_abbrev",   ".debug_str",        ".debug_line_str",
        ".debug_addr", ".debug_ranges", ".debug_rnglists", ".debug_str_offsets"};
    LineTable *lines = g_new(LineTable, 1);
    *lines =
        (LineTable){.sorted = g_array_new(false, false, sizeof(LineRange)),
                    .files = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, free_file)};
    if (!image_find_section(image, section_names[0]))
        return lines;
    const Section *sections[G_N_ELEMENTS(section_names)];
    size_t section_count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(section_names); i++) {
        Section *section = image_find_section(image, section_names[i]);
        if (section && !image_decompress_section(image, section)) {
            lines->error_message = g_strdup_printf("%s cannot be decompressed", section_names[i]);
            return lines;
        }
        if (section)
            sections[section_count++] = section;
    }
    add_lines(lines, sections, section_count, kind);
    sort_by_key(lines->sorted, get_line_start);
    return lines;
}

void lines_free(LineTable *lines)
{
    g_array_unref(lines->sorted);
    g_hash_table_unref(lines->files);
    g_free(lines->error_message);
    g_free(lines);
}

static size_t count_lines_up_to(const LineTable *lines, uint64_t address)
{
    return count_keys_up_to(lines->sorted->data, lines->sorted->len, sizeof(LineRange),
                            get_line_start, address);
}

static const LineRange *get_line_if_overlapping(const LineTable *lines, size_t index,
                                                uint64_t start, uint64_t end)
{
    if (index >= lines->sorted->len)
        return nullptr;
    const LineRange *line = &g_array_index(lines->sorted, LineRange, index);
    return line->start < end && start < line->end ? line : nullptr;
}

const LineRange *lines_find_first(const LineTable *lines, uint64_t start, uint64_t end)
{
    size_t count = count_lines_up_to(lines, start);
    const LineRange *line = get_line_if_overlapping(lines, count - 1, start, end);
    return line ? line : get_line_if_overlapping(lines, count, start, end);
}

const LineRange *lines_find_last(const LineTable *lines, uint64_t start, uint64_t end)
{
    return get_line_if_overlapping(lines, count_lines_up_to(lines, end - 1) - 1, start, end);
}
