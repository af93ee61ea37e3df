/* Synthesises sections from the program headers, which are all that a loader reads. The section
 * table is at the end of a file, so a truncated file lacks it, and some tools strip it. */
#ifndef ZCX_INSPECTOR_SEGMENTS_H
#define ZCX_INSPECTOR_SEGMENTS_H

#include "gen/inspector/elf/image.h"

#define SEGMENT_NAME "segment"

/* Finds the first program header of `type`. */
[[nodiscard]] bool segments_find(const Image *image, uint32_t type, Elf64_Phdr *segment);

/* Adds a section named SEGMENT_NAME for each PT_LOAD. */
void segments_add_loaded(Image *image);

/* These add .dynamic with its symbols and relocations, and .eh_frame. image->mapped must be filled
 * first. */
void segments_add_dynamic(Image *image);
void segments_add_eh_frame(Image *image);

#endif
