/* --hex: a row for each field. */
#include "gen/inspector/views/format.h"
#include "gen/inspector/views/layout.h"
#include "gen/inspector/views/views.h"

constexpr size_t BYTES_PER_ROW = 4;
constexpr size_t BYTES_WIDTH = 3 * BYTES_PER_ROW + 1;
constexpr size_t NAME_WIDTH = 27;
constexpr size_t ENCODING_WIDTH = 9;

static void append_cell(GString *text, const char *cell, size_t width)
{
    size_t start = text->len;
    pad_text(g_string_append(text, cell), start, width);
}

static void append_field(GString *text, const ViewRequest *request, const Layout *layout,
                         const Field *field, size_t address_width)
{
    if (field->subtable) {
        format_coloured_text(g_string_append(text, "   "), field->subtable,
                             request->colours->handler);
        g_string_append_c(text, '\n');
    }
    for (size_t byte_index = 0; byte_index < field->size; byte_index += BYTES_PER_ROW) {
        size_t start = g_string_append(text, "    ")->len;
        format_address(text, request->program->image, layout->address + field->offset + byte_index);
        pad_text(text, start, address_width);
        start = text->len;
        layout_append_bytes(text, layout, field->offset + byte_index,
                            MIN(field->size - byte_index, BYTES_PER_ROW), " ");
        if (!byte_index) {
            pad_text(text, start, BYTES_WIDTH);
            append_cell(text, field->name, NAME_WIDTH);
            append_cell(text, field->encoding, ENCODING_WIDTH);
            g_string_append(text, layout_get_value(layout, field));
        }
        while (text->str[text->len - 1] == ' ')
            g_string_truncate(text, text->len - 1);
        g_string_append_c(text, '\n');
    }
}

static void append_layout(GString *text, const ViewRequest *request, const Layout *layout)
{
    format_coloured_text(g_string_append(text, "\n  "), layout->title, request->colours->heading);
    g_string_append_c(text, '\n');
    if (!layout->fields->len)
        return;
    const Field *last = &g_array_index(layout->fields, Field, layout->fields->len - 1);
    g_autoptr(GString) widest_address = g_string_new("  ");
    format_address(widest_address, request->program->image,
                   layout->address + last->offset + last->size - 1);
    for (unsigned i = 0; i < layout->fields->len; i++)
        append_field(text, request, layout, &g_array_index(layout->fields, Field, i),
                     widest_address->len);
}

static void append_layouts(GString *text, const ViewRequest *request, const ExceptionTable *table)
{
    for (LayoutKind kind = LAYOUT_CIE; kind < LAYOUT_COUNT; kind++) {
        g_auto(Layout) layout = layout_read(table, kind);
        append_layout(text, request, &layout);
    }
}

void write_hex_view(const ViewRequest *request)
{
    write_tables(request, append_layouts);
}
