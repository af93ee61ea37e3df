#include "gen/inspector/dwarf/session.h"

#ifdef DW_LIBDWARF_VERSION_MAJOR
typedef Dwarf_Obj_Access_Section_a SectionInfo;
typedef Dwarf_Obj_Access_Methods_a Methods;
typedef Dwarf_Small ByteOrder;
#define LITTLE_ENDIAN_ORDER DW_END_little
#define INFO(member) as_##member
#define METHOD(member) om_##member
#else
typedef Dwarf_Obj_Access_Section SectionInfo;
typedef Dwarf_Obj_Access_Methods Methods;
typedef Dwarf_Endianness ByteOrder;
#define LITTLE_ENDIAN_ORDER DW_OBJECT_LSB
#define INFO(member) member
#define METHOD(member) member
#endif

/* libdwarf 0.7 widened the type of a section index. */
#if defined DW_LIBDWARF_VERSION_MAJOR && \
    (DW_LIBDWARF_VERSION_MAJOR || DW_LIBDWARF_VERSION_MINOR >= 7)
typedef Dwarf_Unsigned SectionIndex;
#else
typedef Dwarf_Half SectionIndex;
#endif

constexpr size_t LARGE_SECTION_SIZE = 1 << 18;

/* As in ELF, section 0 is empty. */
static const Section *get_section(const DwarfSession *session, SectionIndex index)
{
    static const Section null_section = {.name = ""};
    return index && index <= session->section_count ? session->sections[index - 1] : &null_section;
}

static int get_section_info(void *session, SectionIndex index, SectionInfo *info, int *)
{
    const Section *section = get_section(session, index);
    *info = (SectionInfo){.INFO(name) = section->name,
                          .INFO(type) = index ? SHT_PROGBITS : SHT_NULL,
                          .INFO(addr) = section->header.sh_addr,
                          .INFO(size) = section->size};
    return DW_DLV_OK;
}

static int load_section(void *session, SectionIndex index, Dwarf_Small **bytes, int *)
{
    *bytes = get_section(session, index)->bytes;
    return *bytes ? DW_DLV_OK : DW_DLV_NO_ENTRY;
}

static Dwarf_Unsigned get_section_count(void *session)
{
    return ((const DwarfSession *)session)->section_count + 1;
}

static ByteOrder get_byte_order(void *)
{
    return LITTLE_ENDIAN_ORDER;
}

static Dwarf_Small get_length_size(void *)
{
    return sizeof(uint32_t);
}

static Dwarf_Small get_pointer_size(void *session)
{
    return ((const DwarfSession *)session)->pointer_size;
}

#ifdef DW_LIBDWARF_VERSION_MAJOR
/* libdwarf rejects any count above the file size as corrupt. The 4096 bytes stand for the ELF
 * headers. */
static Dwarf_Unsigned get_filesize(void *session)
{
    Dwarf_Unsigned size = 4096;
    for (SectionIndex i = 0; i < get_section_count(session); i++)
        size += get_section(session, i)->size;
    return size;
}
#endif

static const Methods methods = {
    .METHOD(get_section_info) = get_section_info,
    .METHOD(load_section) = load_section,
    .METHOD(get_section_count) = get_section_count,
    .METHOD(get_byte_order) = get_byte_order,
    .METHOD(get_length_size) = get_length_size,
    .METHOD(get_pointer_size) = get_pointer_size,
#ifdef DW_LIBDWARF_VERSION_MAJOR
    .METHOD(get_filesize) = get_filesize,
#endif
};

bool dwarf_session_open(DwarfSession *session, const Section *const *sections, size_t section_count,
                        uint8_t pointer_size)
{
    /* libdwarf tracks every allocation, to free what it would leak after an error. For a large
     * section the tracking is slow, and the leak is a few bytes. */
    dwarf_set_de_alloc_flag(sections[0]->size < LARGE_SECTION_SIZE);
    *session = (DwarfSession){.access = {session, &methods},
                              .sections = sections,
                              .section_count = section_count,
                              .pointer_size = pointer_size};
    if (dwarf_object_init_b(&session->access, nullptr, nullptr, DW_GROUPNUMBER_BASE,
                            &session->debug, &session->error) == DW_DLV_OK)
        return true;
    if (session->error)
        dwarf_dealloc_error(nullptr, session->error);
    return false;
}

void dwarf_session_close(DwarfSession *session)
{
    if (session->error)
        dwarf_dealloc_error(session->debug, session->error);
#ifdef DW_LIBDWARF_VERSION_MAJOR
    dwarf_object_finish(session->debug);
#else
    dwarf_object_finish(session->debug, &session->error);
#endif
}
