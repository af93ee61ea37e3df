/* Finds call instructions. A call site is a range of code, but only its calls can throw. */
#ifndef ZCX_INSPECTOR_CALL_SCAN_H
#define ZCX_INSPECTOR_CALL_SCAN_H

#include "gen/inspector/elf/image.h"

/* Returns the address of the first call in [*start, end), or 0, and advances `*start` past it.
 * `*start` must be an instruction boundary. */
uint64_t find_next_call(const Image *image, uint64_t *start, uint64_t end);

#endif
