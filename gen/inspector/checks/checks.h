/* The checks that --check adds to the decoding of each table. They add errors to the image's
 * diagnostics, and what does not stop an exception to `notes`. */
#ifndef ZCX_INSPECTOR_CHECKS_H
#define ZCX_INSPECTOR_CHECKS_H

#include "gen/inspector/model/program.h"

/* Looks for code that has no FDE. */
void check_coverage(const Diagnostics *notes, const Program *program);

/* Checks the header of the search table, and the order and the target of each entry. */
void check_search_table(const Diagnostics *notes, Program *program);

/* Checks that an unwinder finds `fde`, an element of program->fdes, for each of its addresses. */
void check_fde_lookup(const Diagnostics *notes, Program *program, const Fde *fde);

#endif
