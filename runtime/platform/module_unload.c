/* Every public way to keep a library loaded takes the loader's lock, which a throw must not. But
 * dlclose also keeps a library while its count of pending thread_local destructors is not 0, and
 * glibc updates that count atomically, without the lock (stdlib/cxa_thread_atexit_impl.c). So this
 * increments the count. */
#include "runtime/platform/module_unload.h"

#include <dlfcn.h>
#include <errno.h>

#include "runtime/platform/link_map.h"
#include "runtime/platform/module.h"
#include "runtime/platform/unwinder.h"

static void reopen_as_nodelete(const struct link_map *module)
{
    /* A direct reference to dlopen would cause a warning in every static link. */
    auto open_library = (typeof(dlopen) *)dlsym(RTLD_DEFAULT, "dlopen");
    if (open_library)
        open_library(module->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

bool module_can_unload(uintptr_t address)
{
    const struct link_map *module = module_find_link_map(address);
    if (!module || module_is_from_startup(address))
        return false;
    for (const ElfW(Dyn) *entry = module->l_ld; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_FLAGS_1 && entry->d_un.d_val & DF_1_NODELETE)
            return false;
    return true;
}

void module_prevent_unload(uintptr_t address)
{
    if (!module_can_unload(address))
        return;
    int saved_errno = errno;
    const struct link_map *module = module_find_link_map(address);
    LinkMapTail *tail = link_map_get_tail(module);
    if (tail)
        atomic_fetch_add(&tail->tls_dtor_count, 1);
    else
        reopen_as_nodelete(module);
    errno = saved_errno;
}

void module_prevent_runtime_unload(void)
{
    static atomic_bool is_done;
    if (!atomic_load_explicit(&is_done, memory_order_acquire)) {
        module_prevent_unload((uintptr_t)module_prevent_runtime_unload);
        atomic_store_explicit(&is_done, true, memory_order_release);
    }
}

static _Unwind_Reason_Code find_dlclose_frame(struct _Unwind_Context *context, void *is_found)
{
    if (unwinder_get_libgcc().get_region_start(context) != (uintptr_t)dlclose)
        return _URC_NO_REASON;
    *(bool *)is_found = true;
    return _URC_END_OF_STACK;
}

bool module_is_inside_dlclose(void)
{
    bool is_found = false;
    unwinder_get_libgcc().backtrace(find_dlclose_frame, &is_found);
    return is_found;
}
