/* --size: the sizes of exception tables and unwind data, relative to the code. */
#include <inttypes.h>

#include "gen/inspector/elf/binary_search.h"
#include "gen/inspector/elf/segments.h"
#include "gen/inspector/views/format.h"
#include "gen/inspector/views/views.h"

constexpr unsigned MAX_ROWS = 10;

typedef struct {
    const Fde *fde;
    size_t table_size;
    size_t site_count;
} FunctionSizes;

typedef struct {
    uint64_t code;
    uint64_t tables;
    uint64_t unwind;
    uint64_t index;
    uint64_t original; /* the part of the last three that is in .bolt.org.* */
} SizeTotals;

static int compare_table_sizes(const void *left, const void *right)
{
    return compare_numbers(((const FunctionSizes *)right)->table_size,
                           ((const FunctionSizes *)left)->table_size);
}

static uint64_t sum_section_sizes(const Image *image, const char *name)
{
    uint64_t size = 0;
    g_autofree char *prefix = g_strconcat(name, ".", nullptr);
    const Section *section;
    for (size_t i = 0; (section = image_get_section(image, i)); i++)
        if (g_str_equal(section->name, name) || g_str_has_prefix(section->name, prefix))
            size += section->size;
    return size;
}

/* Returns the size of the sections named `name`, with those that BOLT has renamed. These stay in
 * the file, and still hold the tables of the functions that it did not move. */
static uint64_t sum_with_originals(const Image *image, const char *name, SizeTotals *totals)
{
    g_autofree char *original_name = g_strconcat(".bolt.org", name, nullptr);
    uint64_t original_size = sum_section_sizes(image, original_name);
    totals->original += original_size;
    return sum_section_sizes(image, name) + original_size;
}

/* Sections also hold padding, CIEs and unreferenced tables, which belong to no function. */
static void set_totals_from_sections(const Image *image, SizeTotals *totals)
{
    totals->index = sum_with_originals(image, ".eh_frame_hdr", totals);
    if (image_find_section(image, SEGMENT_NAME))
        return;
    totals->unwind = sum_with_originals(image, ".eh_frame", totals);
    uint64_t tables = sum_with_originals(image, ".gcc_except_table", totals);
    totals->tables = tables ? tables : totals->tables;
    totals->code = 0;
    for (unsigned i = 0; i < image->mapped->len; i++) {
        const Section *section = g_ptr_array_index(image->mapped, i);
        totals->code += section_is_code(section) ? section->size : 0;
    }
}

static void append_total(GString *text, const char *name, uint64_t size, uint64_t code)
{
    g_string_append_printf(text, "  %-38s %10" PRIu64, name, size);
    if (code)
        g_string_append_printf(text, " %8.1f%%", 100.0 * (double)size / (double)code);
    g_string_append_c(text, '\n');
}

static void append_totals(GString *text, const ViewRequest *request, SizeTotals totals)
{
    size_t start = text->len;
    g_string_append_printf(text, "  %-38s %10s %9s\n", "", "bytes", "of code");
    format_colour_from(text, start, request->colours->heading);
    append_total(text, "code", totals.code, 0);
    append_total(text, "exception tables (.gcc_except_table)", totals.tables, totals.code);
    append_total(text, "unwind data (.eh_frame)", totals.unwind, totals.code);
    if (totals.index)
        append_total(text, "its index (.eh_frame_hdr)", totals.index, totals.code);
    append_total(text, "tables and unwind data", totals.tables + totals.unwind + totals.index,
                 totals.code);
    if (totals.original)
        append_total(text, "of which from before BOLT (.bolt.org)", totals.original, totals.code);
}

static void append_largest(GString *text, const ViewRequest *request, GArray *functions)
{
    unsigned row_count = request->is_whole_file && !request->lists_all
                             ? MIN(functions->len, MAX_ROWS)
                             : functions->len;
    g_array_sort(functions, compare_table_sizes);
    size_t start = text->len;
    g_string_append_printf(text, "\n  %8s %8s %8s %11s  function", "table", "unwind", "code",
                           "call sites");
    if (row_count < functions->len)
        g_string_append_printf(text, " (the %u largest tables of %u)", row_count, functions->len);
    format_colour_from(g_string_append(text, "\n"), start, request->colours->heading);
    for (unsigned i = 0; i < row_count; i++) {
        const FunctionSizes *function = &g_array_index(functions, FunctionSizes, i);
        g_autofree char *name = program_get_function_name(request->program, function->fde);
        g_string_append_printf(text, "  %8zu %8zu %8" PRIu64 " %11zu  %s\n", function->table_size,
                               function->fde->size, function->fde->end - function->fde->start,
                               function->site_count, name);
    }
}

void write_size_view(const ViewRequest *request)
{
    g_autoptr(GArray) functions = g_array_new(false, false, sizeof(FunctionSizes));
    SizeTotals totals = {};
    for (unsigned i = 0; i < request->fdes->len; i++) {
        const Fde *fde = g_ptr_array_index(request->fdes, i);
        totals.code += fde->end - fde->start;
        totals.unwind += fde->size;
        if (fde->lsda) {
            g_auto(ExceptionTable) table = table_read(request->program, fde);
            totals.tables += table_get_own_size(&table);
            g_array_append_vals(functions, &(FunctionSizes){fde, table.size, table.sites->len}, 1);
        }
    }
    if (request->is_whole_file)
        set_totals_from_sections(request->program->image, &totals);
    g_autoptr(GString) text = g_string_new(nullptr);
    append_totals(text, request, totals);
    if (functions->len)
        append_largest(text, request, functions);
    flush_text(text, request->out);
}
