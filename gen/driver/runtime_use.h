/* Whether the output of a link needs the shared runtime, and a run path to find it. */
#ifndef ZCX_RUNTIME_USE_H
#define ZCX_RUNTIME_USE_H

#include <glib.h>

#define LOADER_CACHE_PATH "/etc/ld.so.cache"

/* Unknown for a file that is not dynamically linked, such as /dev/null. */
typedef enum { RUNTIME_UNKNOWN, RUNTIME_UNUSED, RUNTIME_USED } RuntimeUse;

RuntimeUse get_runtime_use(const char *path);

/* Do the linker's `messages` name a symbol of the runtime? */
bool mentions_runtime_symbol(const GString *messages);

/* Is `directory` built into the loader, or has ldconfig listed the runtime in it at `cache_path`?
 */
bool is_searched_by_loader(const char *directory, const char *cache_path);

#endif
