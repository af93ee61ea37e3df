#include "gen/inspector/dwarf/line_rows.h"

#include <string.h>

#include "gen/inspector/dwarf/die_ranges.h"
#include "gen/inspector/dwarf/file_register.h"

/* The state of writing one compilation unit's rows. */
typedef struct {
    FILE *out;
    DwarfSession *session;
    Dwarf_Die die;
    char **files;
    Dwarf_Signed file_count;
    bool is_dwarf_5;
    const char *current_file;
} CompilationUnit;

static void write_row(FILE *out, Row row, const char *text)
{
    (void)fwrite(&row, sizeof row, 1, out);
    if (text)
        (void)fwrite(text, 1, strlen(text) + 1, out);
}

static void write_line(CompilationUnit *unit, Dwarf_Unsigned file_index, Dwarf_Unsigned line_number,
                       AddressRange range)
{
    file_index -= !unit->is_dwarf_5; /* file indices start at 1 before DWARF 5 */
    if (file_index >= (Dwarf_Unsigned)unit->file_count || !line_number || range.start >= range.end)
        return;
    if (unit->current_file != unit->files[file_index])
        write_row(unit->out, (Row){.kind = ROW_FILE}, unit->files[file_index]);
    unit->current_file = unit->files[file_index];
    write_row(unit->out, (Row){ROW_LINE, (unsigned)line_number, range.start, range.end}, nullptr);
}

/* Each row of the line table covers the addresses up to the next row. */
static void write_line_table(CompilationUnit *unit, Dwarf_Line_Context context)
{
    Dwarf_Error *error = &unit->session->error;
    Dwarf_Line *lines;
    Dwarf_Signed count;
    Dwarf_Addr start = 0, address;
    Dwarf_Unsigned offset, file = 0, number = 0;
    Dwarf_Bool starts_sequence = true, is_discarded = false;
    if (dwarf_srclines_from_linecontext(context, &lines, &count, error) != DW_DLV_OK ||
        dwarf_srclines_table_offset(context, &offset, error) != DW_DLV_OK)
        return;
    FileRegister files = file_register_init(unit->session->sections[0], offset);
    for (Dwarf_Signed i = 0; i < count && dwarf_lineaddr(lines[i], &address, error) == DW_DLV_OK;
         i++) {
        /* The sequence of a function that the linker discarded starts at address 0. */
        if (starts_sequence)
            is_discarded = !address;
        else if (!is_discarded)
            write_line(unit, file, number, (AddressRange){start, address});
        start = address;
        if (dwarf_line_srcfileno(lines[i], &file, error) != DW_DLV_OK ||
            dwarf_lineno(lines[i], &number, error) != DW_DLV_OK ||
            dwarf_lineendsequence(lines[i], &starts_sequence, error) != DW_DLV_OK)
            return;
        if (unit->is_dwarf_5)
            file = file_register_advance(&files);
    }
}

static Dwarf_Unsigned get_unsigned_attribute(const CompilationUnit *unit, Dwarf_Die die,
                                             Dwarf_Half name)
{
    Dwarf_Attribute attribute;
    Dwarf_Unsigned number = 0;
    if (dwarf_attr(die, name, &attribute, &unit->session->error) == DW_DLV_OK) {
        dwarf_formudata(attribute, &number, &unit->session->error);
        dwarf_dealloc(unit->session->debug, attribute, DW_DLA_ATTR);
    }
    return number;
}

static void write_inlined_call(CompilationUnit *unit, Dwarf_Die die)
{
    g_autoptr(GArray) ranges = die_get_ranges(unit->session, unit->die, die);
    Dwarf_Unsigned file = get_unsigned_attribute(unit, die, DW_AT_call_file);
    Dwarf_Unsigned number = get_unsigned_attribute(unit, die, DW_AT_call_line);
    for (unsigned i = 0; i < ranges->len; i++)
        write_line(unit, file, number, g_array_index(ranges, AddressRange, i));
}

static void write_inlined_calls(CompilationUnit *unit, Dwarf_Die parent)
{
    DwarfSession *session = unit->session;
    Dwarf_Die die, next;
    for (int result = dwarf_child(parent, &next, &session->error); result == DW_DLV_OK;) {
        Dwarf_Half tag;
        die = next;
        if (dwarf_tag(die, &tag, &session->error) == DW_DLV_OK && tag == DW_TAG_inlined_subroutine)
            write_inlined_call(unit, die);
        write_inlined_calls(unit, die);
        result = dwarf_siblingof_b(session->debug, die, true, &next, &session->error);
        dwarf_dealloc(session->debug, die, DW_DLA_DIE);
    }
}

static void write_unit_rows(CompilationUnit *unit, LinesKind kind)
{
    Dwarf_Line_Context context;
    Dwarf_Unsigned version;
    if (dwarf_srclines_b(unit->die, &version, &(Dwarf_Small){0}, &context, &unit->session->error) !=
        DW_DLV_OK)
        return;
    unit->is_dwarf_5 = version >= 5;
    if (kind == LINES_OF_CODE)
        write_line_table(unit, context);
    else
        write_inlined_calls(unit, unit->die);
    dwarf_srclines_dealloc_b(context);
}

static void write_unit(FILE *out, DwarfSession *session, LinesKind kind)
{
    CompilationUnit unit = {.out = out, .session = session};
    if (dwarf_siblingof_b(session->debug, nullptr, true, &unit.die, &session->error) != DW_DLV_OK)
        return;
    if (dwarf_srcfiles(unit.die, &unit.files, &unit.file_count, &session->error) == DW_DLV_OK) {
        write_unit_rows(&unit, kind);
        for (Dwarf_Signed i = 0; i < unit.file_count; i++)
            dwarf_dealloc(session->debug, unit.files[i], DW_DLA_STRING);
        dwarf_dealloc(session->debug, unit.files, DW_DLA_LIST);
    }
    dwarf_dealloc(session->debug, unit.die, DW_DLA_DIE);
    (void)fflush(out); /* keeps these rows if libdwarf crashes in the next unit */
}

void line_rows_write(const Section *const *sections, size_t section_count, LinesKind kind,
                     FILE *out)
{
    DwarfSession session;
    if (!dwarf_session_open(&session, sections, section_count, sizeof(uint64_t))) {
        write_row(out, (Row){.kind = ROW_ERROR}, "libdwarf cannot open the debug information");
        return;
    }
    while (dwarf_next_cu_header_d(session.debug, true, nullptr, nullptr, nullptr, nullptr, nullptr,
                                  nullptr, nullptr, nullptr, nullptr, nullptr,
                                  &session.error) == DW_DLV_OK)
        write_unit(out, &session, kind);
    if (session.error)
        write_row(out, (Row){.kind = ROW_ERROR}, dwarf_errmsg(session.error));
    dwarf_session_close(&session);
}
