#include "gen/inspector/views/location.h"

#include <string.h>

#include "gen/inspector/elf/binary_search.h"
#include "gen/inspector/elf/call_scan.h"

static void find_address(const ViewRequest *request, uint64_t display_address, GArray *points,
                         GError **error)
{
    const Image *image = request->program->image;
    for (unsigned i = 0; i < request->fdes->len; i++) {
        ThrowPoint point = {.fde = g_ptr_array_index(request->fdes, i)};
        if (program_resolve_address(request->program, point.fde, display_address, &point.address))
            g_array_append_val(points, point);
    }
    if (points->len)
        return;
    const Section *section =
        image_is_object(image) ? nullptr : image_find_section_at(image, display_address);
    if (request->is_whole_file && section && section_is_code(section))
        g_array_append_vals(points, &(ThrowPoint){nullptr, display_address}, 1);
    else
        g_set_error(error, INSPECTOR_ERROR, 0, "%#" G_GINT64_MODIFIER "x is not in %s",
                    display_address, request->is_whole_file ? "any function" : "that function");
}

/* `path` may omit any number of leading directories. */
static bool is_same_file(const SourceFile *file, const char *path)
{
    g_autofree char *full_path = g_canonicalize_filename(file->path, "/");
    g_autofree char *suffix = g_canonicalize_filename(path, "/");
    return g_str_has_suffix(full_path, suffix);
}

static void add_calls(const ViewRequest *request, const LineRange *line, GArray *points)
{
    const Program *program = request->program;
    ThrowPoint point;
    for (uint64_t cursor = line->start;
         (point.address = find_next_call(program->image, &cursor, line->end));) {
        point.fde = eh_frame_find(&program->fdes, point.address);
        if (request->is_whole_file || g_ptr_array_find(request->fdes, point.fde, nullptr))
            g_array_append_val(points, point);
    }
}

static bool has_file(const LineTable *lines, const char *path)
{
    GHashTableIter files;
    g_hash_table_iter_init(&files, lines->files);
    for (void *file; g_hash_table_iter_next(&files, nullptr, &file);)
        if (is_same_file(file, path))
            return true;
    return false;
}

static void add_calls_of_line(const ViewRequest *request, const LineTable *lines, const char *path,
                              unsigned line_number, GArray *points)
{
    for (unsigned i = 0; i < lines->sorted->len; i++) {
        const LineRange *line = &g_array_index(lines->sorted, LineRange, i);
        if (line->number == line_number && is_same_file(line->file, path))
            add_calls(request, line, points);
    }
}

static int compare_points(const void *left, const void *right)
{
    return compare_numbers(((const ThrowPoint *)left)->address,
                           ((const ThrowPoint *)right)->address);
}

static void find_line(const ViewRequest *request, const char *path, unsigned line_number,
                      GArray *points, GError **error)
{
    const LineTable *lines = program_get_lines(request->program);
    g_autoptr(LineTable) inlined = program_read_lines(request->program, LINES_OF_INLINED_CALLS);
    add_calls_of_line(request, lines, path, line_number, points);
    add_calls_of_line(request, inlined, path, line_number, points);
    g_array_sort(points, compare_points);
    if (points->len)
        return;
    if (!lines->sorted->len)
        g_set_error_literal(error, INSPECTOR_ERROR, 0,
                            "no line information: compile with -g, or give an address");
    else if (!has_file(lines, path))
        g_set_error(error, INSPECTOR_ERROR, 0, "no code comes from %s", path);
    else
        g_set_error(error, INSPECTOR_ERROR, 0,
                    "no call at %s:%u%s; the compiler may have removed it or made it a jump", path,
                    line_number, request->is_whole_file ? "" : " in that function");
}

GArray *location_resolve(const ViewRequest *request, const char *location, GError **error)
{
    g_autoptr(GArray) points = g_array_new(false, false, sizeof(ThrowPoint));
    const char *colon = strrchr(location, ':');
    uint64_t number;
    if (parse_address(location, &number)) {
        find_address(request, number, points, error);
    } else if (colon && colon > location &&
               g_ascii_string_to_unsigned(colon + 1, 10, 1, UINT_MAX, &number, nullptr)) {
        g_autofree char *path = g_strndup(location, (size_t)(colon - location));
        find_line(request, path, (unsigned)number, points, error);
    } else {
        g_set_error(error, INSPECTOR_ERROR, 0,
                    "'%s' is neither SOURCE:LINE nor an address such as 0x1a2b", location);
    }
    return points->len ? g_steal_pointer(&points) : nullptr;
}
