/* Sections with SHF_COMPRESSED. System V gABI, "Section Compression". */
#ifndef ZCX_INSPECTOR_COMPRESSION_H
#define ZCX_INSPECTOR_COMPRESSION_H

#include "gen/inspector/elf/image.h"

/* Replaces the contents of `section` if it is compressed, with zlib or zstd. Returns false if the
 * format is another or the data is corrupt. */
[[nodiscard]] bool image_decompress_section(const Image *image, Section *section);

#endif
