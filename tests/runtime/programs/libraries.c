/* Loads 1.so and 2.so, the variants of plugin.c. */
#include "tests/runtime/programs/common.h"
#include "tests/runtime/programs/plugin.h"

static const Plugin *plugin;

static void throw_via_plugin(long code)
{
    plugin->call_function(throw_failure, code);
}

static void test_reload_on_fast_path(void)
{
    uintptr_t last_address = 0;
    int reuse_count = 0;
    for (int i = 0; i < 8; i++) {
        void *handle;
        plugin = open_plugin(i % 2 ? "./2.so" : "./1.so", &handle);
        require(plugin->variant == 1 + i % 2);
        reuse_count += (uintptr_t)plugin->call_function == last_address;
        last_address = (uintptr_t)plugin->call_function;
        for (long code = 0; code < WARM_UP_COUNT; code++) {
            require(catch_code(plugin->throw_failure, code) == code);
            require(catch_code(throw_via_plugin, code) == code);
            require(plugin->catch_code(throw_failure, code) == code);
        }
        require(dlclose(handle) == 0);
    }
    require(reuse_count > 0); /* otherwise no cache entry was stale */
    require_fast_path_since(0);
}

static void throw_and_unload(long code)
{
    void *handle;
    plugin = open_plugin("./1.so", &handle);
    zcx_defer
        dlclose(handle);
    plugin->throw_failure(code);
}

static void test_exception_outlives_library(void)
{
    zcx_record_backtraces(true);
    zcx_error *kept = zcx_attempt(throw_and_unload(7));
    require(!dlopen("./1.so", RTLD_NOW | RTLD_NOLOAD));
    void *handle;
    open_plugin("./2.so", &handle);
    zcx_error *again = zcx_attempt(zcx_rethrow(kept));
    require(again == kept && zcx_as(kept, failure)->code == 7);
    zcx_print(kept, stdout);
    zcx_release(again);
    zcx_release(kept);
}

/* The plugin's type, but for the release function, which is no part of a type's identity. */
zcx_exception(owning_failure, failure, char *text; long *release_count;);

static void test_release_function_stays_loaded(void)
{
    void *handle;
    long release_count = 0;
    plugin = open_plugin("./1.so", &handle);
    require(!dlopen("./missing.so", RTLD_NOW));
    zcx_error *kept = zcx_attempt(plugin->throw_owning(7));
    require(dlerror()); /* the throw has not cleared it */
    owning_failure *owner = zcx_as(kept, owning_failure);
    owner->release_count = &release_count;
    require(dlclose(handle) == 0 && owner->base.code == 7 && strcmp(owner->text, "owned") == 0);
    require(release_count == 0);
    zcx_release(kept);
    require(release_count == 1);
}

static void *throw_owning_failure(void *unused)
{
    require(catch_code(plugin->throw_owning, 7) == 7);
    return unused;
}

/* The constructor of locking.so calls this, so dlopen holds the loader's lock. */
__attribute__((visibility("default"))) void run_with_loader_locked(void);

void run_with_loader_locked(void)
{
    run_threads(throw_owning_failure, 1);
}

static void test_owning_throw_during_dlopen(void)
{
    void *handle;
    plugin = open_plugin("./1.so", &handle);
    require(dlopen("./locking.so", RTLD_NOW));
}

/* The plugin has a type of this name, and of the same size. */
zcx_exception(private_failure, failure, double real;);

static void test_conflicting_layouts(void)
{
    void *handle;
    plugin = open_plugin("./1.so", &handle);
    zcx_try {
        plugin->throw_failure(1);
    }
    zcx_catch(private_failure) {
    }
}

static void *throw_through_plugin(void *unused)
{
    for (long code = 0; code < WARM_UP_COUNT; code++)
        require(catch_code(plugin->throw_failure, code) == code);
    return unused;
}

static void test_concurrent_first_throws(void)
{
    void *handle;
    plugin = open_plugin("./1.so", &handle);
    run_threads(throw_through_plugin, 16);
}

RUN_CASES(CASE(test_reload_on_fast_path), CASE(test_exception_outlives_library),
          CASE(test_release_function_stays_loaded), CASE(test_conflicting_layouts),
          CASE(test_concurrent_first_throws), CASE(test_owning_throw_during_dlopen))
