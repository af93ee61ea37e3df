/* Whether a module can be unloaded, and how to prevent that. */
#ifndef ZCX_MODULE_UNLOAD_H
#define ZCX_MODULE_UNLOAD_H

#include <stdint.h>

/* Returns false if `address` is in a module from start-up, or one linked with -z nodelete. */
bool module_can_unload(uintptr_t address);

/* Keeps dlclose from unloading the module that contains `address`. Preserves errno. It takes no
 * lock and leaves dlerror alone, except with a glibc whose link map has an unknown layout. */
void module_prevent_unload(uintptr_t address);

/* The same for the module that contains this runtime. Only the first call has any cost. */
void module_prevent_runtime_unload(void);

/* For a destructor: whether dlclose has called it, as opposed to exit. */
bool module_is_inside_dlclose(void);

#endif
