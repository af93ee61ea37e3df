/* Modules: the executable and its shared libraries. */
#ifndef ZCX_MODULE_H
#define ZCX_MODULE_H

#include <link.h>
#include <stdint.h>

/* Only a module's first page is sure to be mapped. Linkers put the build ID there. */
static constexpr size_t FIRST_PAGE_SIZE = 4096;

/* Returns the program headers of the module at `image`, and sets *count, which is 0 on failure. */
const ElfW(Phdr) * module_get_segments(const char *image, size_t *count);

/* Returns null if no module contains `address`. */
const struct link_map *module_find_link_map(uintptr_t address);

/* Returns the first program header of `type` in the module that contains `address`, or null. */
const ElfW(Phdr) * module_find_segment(uintptr_t address, uint32_t type);

/* For a constructor, during which no module is loaded or unloaded. Until then, only the program's
 * nearer dependencies count as from start-up. */
void module_find_startup_modules(void);

/* Whether `address` is in the program, or in a library that is sure to have been loaded with it. */
bool module_is_from_startup(uintptr_t address);

/* Whether `address` is in a module that outlives the runtime's caches: one from start-up, or the
 * runtime's own. */
bool module_is_permanent(uintptr_t address);

/* Whether the modules that contain two addresses are in one link namespace. */
bool modules_share_namespace(uintptr_t left, uintptr_t right);

/* Returns false if dlmopen loaded the module that contains `address` into another namespace. */
bool module_is_in_base_namespace(uintptr_t address);

#endif
