/* Reads a loaded module's dynamic symbols. Unlike dlsym, this takes no lock, leaves dlerror
 * unchanged, and sees modules that were loaded with RTLD_LOCAL. */
#ifndef ZCX_DYNAMIC_SYMBOL_H
#define ZCX_DYNAMIC_SYMBOL_H

#include <link.h>
#include <stdatomic.h>
#include <stdint.h>

/* Returns the address of the function `name` that `module` exports, or 0. `module` may be null. */
uintptr_t dynamic_symbol_find_export(const struct link_map *module, const char *name);

/* Whether `module` has an entry with `tag`, which is DT_NEEDED or DT_SONAME, and the value `name`.
 */
bool dynamic_section_has_name(const struct link_map *module, ElfW(Sxword) tag, const char *name);

/* `slot` is the GOT entry for `name`. Under lazy binding, it points into the importing module until
 * the first call. Returns true to stop. */
typedef bool ImportVisitor(void *argument, const char *name, const uintptr_t *slot);

/* Visits, in no fixed order, the functions that `module` calls through its GOT and whose names
 * start with `prefix`. Returns true if `visit` stopped. `module` may be null. A module has
 * thousands of relocations, so *index_hint, which may have any value, keeps the index of the last
 * stop. */
bool dynamic_symbol_visit_imports(const struct link_map *module, const char *prefix,
                                  atomic_size_t *index_hint, ImportVisitor *visit, void *argument);

#endif
