#include "gen/inspector/dwarf/die_ranges.h"

static void add_range(GArray *ranges, uint64_t start, uint64_t end)
{
    g_array_append_vals(ranges, &(AddressRange){start, end}, 1);
}

static void add_low_high_pc(GArray *ranges, DwarfSession *session, Dwarf_Die die)
{
    Dwarf_Addr low, high;
    enum Dwarf_Form_Class class;
    if (dwarf_lowpc(die, &low, &session->error) == DW_DLV_OK &&
        dwarf_highpc_b(die, &high, &(Dwarf_Half){0}, &class, &session->error) == DW_DLV_OK)
        add_range(ranges, low, class == DW_FORM_CLASS_CONSTANT ? low + high : high);
}

/* Adds a range list of DWARF 4 or earlier, at `offset` in .debug_ranges. */
static void add_debug_ranges(GArray *ranges, DwarfSession *session, Dwarf_Die unit, Dwarf_Die die,
                             Dwarf_Off offset)
{
    Dwarf_Ranges *entries;
    Dwarf_Signed count;
    Dwarf_Addr base = 0;
    dwarf_lowpc(unit, &base, &session->error);
    if (dwarf_get_ranges_b(session->debug, offset, die, &(Dwarf_Off){0}, &entries, &count,
                           &(Dwarf_Unsigned){0}, &session->error) != DW_DLV_OK)
        return;
    for (Dwarf_Signed i = 0; i < count; i++) {
        if (entries[i].dwr_type == DW_RANGES_ADDRESS_SELECTION)
            base = entries[i].dwr_addr2;
        else if (entries[i].dwr_type == DW_RANGES_ENTRY)
            add_range(ranges, base + entries[i].dwr_addr1, base + entries[i].dwr_addr2);
    }
    dwarf_dealloc_ranges(session->debug, entries, count);
}

/* Adds a range list of DWARF 5, from .debug_rnglists. */
static void add_debug_rnglists(GArray *ranges, DwarfSession *session, Dwarf_Attribute attribute,
                               Dwarf_Half form, Dwarf_Unsigned value)
{
    Dwarf_Rnglists_Head list;
    Dwarf_Unsigned count, start, end, unused;
    if (dwarf_rnglists_get_rle_head(attribute, form, value, &list, &count, &unused,
                                    &session->error) != DW_DLV_OK)
        return;
    for (Dwarf_Unsigned i = 0; i < count; i++) {
        unsigned kind;
        Dwarf_Bool is_unknown = false;
        if (dwarf_get_rnglists_entry_fields_a(list, i, &(unsigned){0}, &kind, &unused, &unused,
                                              &is_unknown, &start, &end,
                                              &session->error) == DW_DLV_OK &&
            !is_unknown && kind != DW_RLE_end_of_list && kind != DW_RLE_base_address &&
            kind != DW_RLE_base_addressx)
            add_range(ranges, start, end);
    }
    dwarf_dealloc_rnglists_head(list);
}

GArray *die_get_ranges(DwarfSession *session, Dwarf_Die unit, Dwarf_Die die)
{
    GArray *ranges = g_array_new(false, false, sizeof(AddressRange));
    Dwarf_Attribute attribute;
    if (dwarf_attr(die, DW_AT_ranges, &attribute, &session->error) != DW_DLV_OK) {
        add_low_high_pc(ranges, session, die);
        return ranges;
    }
    Dwarf_Half form = 0, version = 0;
    Dwarf_Unsigned value;
    dwarf_whatform(attribute, &form, &session->error);
    dwarf_get_version_of_die(die, &version, &(Dwarf_Half){0});
    int result = form == DW_FORM_rnglistx
                     ? dwarf_formudata(attribute, &value, &session->error)
                     : dwarf_global_formref(attribute, &value, &session->error);
    if (result == DW_DLV_OK && version < 5)
        add_debug_ranges(ranges, session, unit, die, value);
    else if (result == DW_DLV_OK)
        add_debug_rnglists(ranges, session, attribute, form, value);
    dwarf_dealloc(session->debug, attribute, DW_DLA_ATTR);
    return ranges;
}
