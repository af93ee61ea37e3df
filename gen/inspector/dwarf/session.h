/* Opens libdwarf on selected sections of an Image. libdwarf then reads relocated bytes, which it
 * does not when it opens an object file itself, and a corrupt section cannot make it reject the
 * others. All differences between libdwarf's dated and numbered releases are handled here. */
#ifndef ZCX_INSPECTOR_SESSION_H
#define ZCX_INSPECTOR_SESSION_H

#include <dwarf.h>
#include <libdwarf.h>

#include "gen/inspector/elf/image.h"

#ifdef DW_LIBDWARF_VERSION_MAJOR
typedef Dwarf_Obj_Access_Interface_a DwarfAccess;
#else
typedef Dwarf_Obj_Access_Interface DwarfAccess;
#define dwarf_dealloc_fde_cie_list dwarf_fde_cie_list_dealloc
#define dwarf_dealloc_ranges dwarf_ranges_dealloc
#endif

typedef struct {
    Dwarf_Debug debug;
    Dwarf_Error error; /* passed to every call, or libdwarf aborts on invalid input */

    DwarfAccess access;
    const Section *const *sections;
    size_t section_count;
    uint8_t pointer_size;
} DwarfSession;

/* `session` and `sections` must keep their addresses until dwarf_session_close. */
[[nodiscard]] bool dwarf_session_open(DwarfSession *session, const Section *const *sections,
                                      size_t section_count, uint8_t pointer_size);
void dwarf_session_close(DwarfSession *session);

#endif
