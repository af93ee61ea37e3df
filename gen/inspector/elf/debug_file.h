/* Finds the separate debug file of a stripped file, in the directories that gdb searches. */
#ifndef ZCX_INSPECTOR_DEBUG_FILE_H
#define ZCX_INSPECTOR_DEBUG_FILE_H

#include "gen/inspector/elf/image_loader.h"

/* Opens the debug file for `image`, which was read from `path`. Returns nullptr if `image` has its
 * own .debug_line or no candidate matches: by build ID, or without one, by the checksum in
 * .gnu_debuglink. */
[[nodiscard]] Image *debug_file_open(const Image *image, const char *path);

#endif
