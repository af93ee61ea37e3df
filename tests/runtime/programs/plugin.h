/* What plugin.c exports, under the name "plugin". */
#ifndef ZCX_TEST_PLUGIN_H
#define ZCX_TEST_PLUGIN_H

#include <dlfcn.h>

#include "tests/runtime/programs/require.h"

typedef struct {
    long variant;
    void (*throw_failure)(long code);
    void (*throw_owning)(long code);
    long (*catch_code)(void (*function)(long), long argument);
    void (*call_function)(void (*function)(long), long argument);
    void (*rethrow_failure)(long code);
    /* Like catch_code, but calls `in_clause` before it reads the code. */
    long (*catch_and_call)(void (*function)(long), long argument, void (*in_clause)(long));
    void *(*keep_failure)(long code);
    long (*release_failure)(void *kept); /* returns its code, after a rethrow */
    void (*call_with_cleanup)(void (*function)(long), long argument, long *cleanup_count);
} Plugin;

static inline const Plugin *open_plugin(const char *path, void **handle)
{
    *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const Plugin *plugin = *handle ? dlsym(*handle, "plugin") : nullptr;
    require(plugin);
    return plugin;
}

#endif
