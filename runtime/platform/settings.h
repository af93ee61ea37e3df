/* Settings from environment variables. They are read once, at start-up. */
#ifndef ZCX_SETTINGS_H
#define ZCX_SETTINGS_H

/* All false before the runtime's constructor has run, so that earlier throws use libgcc. */
typedef struct {
    bool bypasses_libgcc; /* the runtime may enter landing pads itself */
    bool uses_rule_cache; /* false with ZCX_CACHE=0 */
    bool logs_unwinding;  /* ZCX_TRACE=1 */
} Settings;

[[gnu::visibility("hidden")]] extern Settings settings;

/* Returns whether the variable `name` is other than "0". Returns `default_value` if it is unset or
 * empty, and in a set-uid program. */
bool settings_read_flag(const char *name, bool default_value);

#endif
