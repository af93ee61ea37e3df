/* Builds a Program from an Image: relocates it, and reads its symbols, FDEs and personality
 * routines. */
#ifndef ZCX_INSPECTOR_PROGRAM_LOADER_H
#define ZCX_INSPECTOR_PROGRAM_LOADER_H

#include "gen/inspector/elf/image_loader.h"
#include "gen/inspector/model/functions.h"

/* Takes ownership of `image`, which was read from `path`. */
[[nodiscard]] Program *program_new(Image *image, const char *path);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

#endif
