/* The address ranges of a debugging information entry (DIE), in each form that DWARF allows. */
#ifndef ZCX_INSPECTOR_DIE_RANGES_H
#define ZCX_INSPECTOR_DIE_RANGES_H

#include "gen/inspector/dwarf/session.h"

typedef struct {
    uint64_t start;
    uint64_t end;
} AddressRange;

/* Returns the ranges of `die`, as an array of AddressRange. `unit` is the DIE of its compilation
 * unit. */
[[nodiscard]] GArray *die_get_ranges(DwarfSession *session, Dwarf_Die unit, Dwarf_Die die);

#endif
