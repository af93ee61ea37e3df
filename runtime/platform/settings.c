#include "runtime/platform/settings.h"

#include <stdlib.h>
#include <string.h>

#include "arch.h"

Settings settings;

bool settings_read_flag(const char *name, bool default_value)
{
    const char *value = secure_getenv(name);
    return value && *value ? strcmp(value, "0") != 0 : default_value;
}

[[gnu::constructor(101)]] static void read_settings(void)
{
    settings.logs_unwinding = settings_read_flag("ZCX_TRACE", false);
    /* The personality routine writes the log, and only libgcc calls it. */
    settings.bypasses_libgcc = !settings.logs_unwinding && !arch_has_shadow_stack();
    settings.uses_rule_cache = settings.bypasses_libgcc && settings_read_flag("ZCX_CACHE", true);
}
