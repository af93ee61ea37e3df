/* Builds an Image from an ELF file's section table, or from its segments if it has none. */
#ifndef ZCX_INSPECTOR_IMAGE_LOADER_H
#define ZCX_INSPECTOR_IMAGE_LOADER_H

#include "gen/inspector/elf/image.h"

/* Returns nullptr and sets `error` if `path` is not a supported ELF file. */
[[nodiscard]] Image *image_open(const char *path, GError **error);

/* The same for a file in memory. `copy` holds the same `size` bytes as `stored`, and takes the
 * relocations. */
[[nodiscard]] Image *image_new(const uint8_t *stored, uint8_t *copy, size_t size, GError **error);
void image_free(Image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Image, image_free)

#endif
