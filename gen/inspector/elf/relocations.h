/* Applies the relocations of data sections to Section.bytes. Without them, every function of an
 * object file appears to start at its own FDE, and every type entry of a shared library is null. */
#ifndef ZCX_INSPECTOR_RELOCATIONS_H
#define ZCX_INSPECTOR_RELOCATIONS_H

#include "gen/inspector/elf/image.h"

void apply_relocations(const Image *image);

#endif
