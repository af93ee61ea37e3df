#include "runtime/platform/unwinder.h"

#include <string.h>

#include "arch.h"
#include "runtime/platform/dynamic_symbol.h"
#include "runtime/platform/module.h"

/* Only libgcc defines this, so its address identifies that module. It is never called. */
extern void __register_frame_table(void *begin);

/* Applies X to each function member of Unwinder and its symbol. */
#define FOR_EACH_FUNCTION(X)                                  \
    X(raise_exception, _Unwind_RaiseException)                \
    X(resume, _Unwind_Resume)                                 \
    X(backtrace, _Unwind_Backtrace)                           \
    X(find_enclosing_function, _Unwind_FindEnclosingFunction) \
    X(get_ip_info, _Unwind_GetIPInfo)                         \
    X(get_cfa, _Unwind_GetCFA)                                \
    X(get_region_start, _Unwind_GetRegionStart)               \
    X(get_lsda, _Unwind_GetLanguageSpecificData)              \
    X(set_register, _Unwind_SetGR)                            \
    X(set_ip, _Unwind_SetIP)

static const struct link_map *find_libgcc_module(void)
{
    return module_find_link_map((uintptr_t)__register_frame_table);
}

/* By an accessor, since sanitizers interpose _Unwind_RaiseException. */
static const struct link_map *find_default_module(void)
{
    return module_find_link_map((uintptr_t)_Unwind_GetRegionStart);
}

static Unwinder create_default_unwinder(const struct link_map *default_module)
{
#define INITIALIZE_MEMBER(member, symbol) .member = (symbol),
    return (Unwinder){FOR_EACH_FUNCTION(INITIALIZE_MEMBER).is_libgcc =
                          default_module == find_libgcc_module()};
}

/* Returns false if `module` is not the default unwinder's and does not export every function. */
static bool load_unwinder(const struct link_map *module, Unwinder *unwinder)
{
    if (module == find_default_module()) {
        *unwinder = create_default_unwinder(module);
        return true;
    }
    bool is_complete = true;
#define LOAD_MEMBER(member, symbol)                                                           \
    unwinder->member = (typeof(unwinder->member))dynamic_symbol_find_export(module, #symbol); \
    is_complete &= unwinder->member != nullptr;
    FOR_EACH_FUNCTION(LOAD_MEMBER)
    unwinder->is_libgcc = module == find_libgcc_module();
    return is_complete;
}

Unwinder unwinder_get_default(void)
{
    return create_default_unwinder(find_default_module());
}

Unwinder unwinder_get_libgcc(void)
{
    Unwinder unwinder;
    return load_unwinder(find_libgcc_module(), &unwinder) ? unwinder : unwinder_get_default();
}

/* All copies of libgcc share one context layout. These accessors only load a member, so they are
 * safe on another unwinder's context, where the two values do not describe one function. */
static bool is_libgcc_context(const Unwinder *libgcc, struct _Unwind_Context *context)
{
    int is_interrupted = 0;
    uintptr_t address = libgcc->get_ip_info(context, &is_interrupted);
    uintptr_t function_start = libgcc->get_region_start(context);
    void *return_address = (void *)(is_interrupted ? address + 1 : address);
    return function_start &&
           (uintptr_t)libgcc->find_enclosing_function(return_address) == function_start;
}

bool unwinder_find_caller(uintptr_t return_address, struct _Unwind_Context *context,
                          Unwinder *unwinder)
{
    if (load_unwinder(module_find_link_map(return_address), unwinder))
        return true;
    *unwinder = unwinder_get_libgcc();
    return is_libgcc_context(unwinder, context);
}

typedef struct {
    const struct link_map *client;
    bool has_import;
    Unwinder unwinder;
} ImportSearch;

static bool load_imported_unwinder(void *argument, const char *name, const uintptr_t *slot)
{
    ImportSearch *search = argument;
    search->has_import = true;
    uintptr_t target = __atomic_load_n(slot, __ATOMIC_RELAXED);
    const struct link_map *provider = module_find_link_map(target);
    if (ARCH_CAN_CALL_LAZY_SLOT && provider == search->client &&
        strcmp(name, "_Unwind_DeleteException") == 0) {
        /* This binds the import. Without an exception_cleanup, the function does nothing. */
        ((typeof(_Unwind_DeleteException) *)target)(&(struct _Unwind_Exception){});
        provider = module_find_link_map(__atomic_load_n(slot, __ATOMIC_RELAXED));
    }
    return provider != search->client && load_unwinder(provider, &search->unwinder);
}

Unwinder unwinder_find_for_client(uintptr_t client_address)
{
    static atomic_size_t index_hint;
    ImportSearch search = {.client = module_find_link_map(client_address)};
    if (dynamic_symbol_visit_imports(search.client, "_Unwind_", &index_hint, load_imported_unwinder,
                                     &search))
        return search.unwinder;
    return search.has_import ? unwinder_get_default() : unwinder_get_libgcc();
}

static bool read_slot(void *target, const char *, const uintptr_t *slot)
{
    *(uintptr_t *)target = __atomic_load_n(slot, __ATOMIC_RELAXED);
    return true;
}

uintptr_t unwinder_find_libgcc_interposer(void)
{
    static atomic_size_t index_hint;
    const struct link_map *libgcc = find_libgcc_module();
    uintptr_t target = 0;
    dynamic_symbol_visit_imports(libgcc, "_Unwind_GetCFA", &index_hint, read_slot, &target);
    return module_find_link_map(target) == libgcc ? 0 : target;
}
