#include "runtime/exception/interned_type.h"

#include <string.h>

#include "runtime/exception/reusable_block.h"
#include "runtime/platform/fatal.h"
#include "runtime/platform/module.h"
#include "runtime/platform/module_identity.h"
#include "runtime/platform/module_unload.h"
#include "runtime/platform/sanitizer.h"

typedef struct TypeCopy {
    struct TypeCopy *next;
    Type type;
} TypeCopy;

/* A lock-free list. A copy is never freed, but every load of a library reuses it. */
static TypeCopy *_Atomic type_copies;

static void assign_serial(Type *type)
{
    /* Another copy of the runtime caches rules by this number too, so each counts from its own
     * address. An odd number is never 0. */
    static atomic_uint serial_count;
    unsigned serial =
        (unsigned)(uintptr_t)&serial_count + 2 * atomic_fetch_add(&serial_count, 1) + 1;
    unsigned expected = 0;
    __atomic_compare_exchange_n(&type->serial, &expected, serial, false, __ATOMIC_ACQ_REL,
                                __ATOMIC_ACQUIRE);
}

static Type *find_or_create_copy(Type *type)
{
    for (TypeCopy *copy = atomic_load(&type_copies); copy; copy = copy->next) {
        sanitizer_acquire(&copy->type);
        if (type_is_equal(&copy->type, type))
            return &copy->type;
    }

    Type *parent = type->parent ? type_intern(type->parent) : nullptr;
    const char *fields = type_get_fields(type);
    size_t text_size = (size_t)(fields - type_get_name(type)) + strlen(fields) + 1;
    TypeCopy *copy = allocator_allocate_block(sizeof *copy + text_size);
    if (!copy)
        fatal_abort_with_message("no memory is left to throw %s", type_get_name(type));
    copy->type = (Type){
        .format = type->format, .size = type->size, .alignment = type->alignment, .parent = parent};
    memcpy(&copy->type + 1, type_get_name(type), text_size);
    assign_serial(&copy->type);
    sanitizer_release(&copy->type);
    copy->next = atomic_load(&type_copies);
    while (!atomic_compare_exchange_weak(&type_copies, &copy->next, copy)) {
    }
    return &copy->type;
}

static bool has_release_function(const Type *type)
{
    while (type && !type->release)
        type = type->parent;
    return type != nullptr;
}

Type *type_intern(Type *type)
{
    Type *interned = __atomic_load_n(&type->interned, __ATOMIC_ACQUIRE);
    if (interned)
        return interned;
    if (type->format != __ZCX_TYPE_FORMAT)
        fatal_abort_with_message("this program needs a later zcx runtime (type format %u)",
                                 type->format);
    /* A release function is code, which cannot be copied, so its library must stay loaded. */
    bool is_permanent = module_is_permanent((uintptr_t)type);
    if (!is_permanent && has_release_function(type))
        module_prevent_unload((uintptr_t)type);
    interned = is_permanent || has_release_function(type) ? type : find_or_create_copy(type);
    assign_serial(interned);
    if (!is_permanent)
        __atomic_store_n(&type->module, module_get_identity((uintptr_t)type), __ATOMIC_RELAXED);
    bool is_small =
        sizeof(Exception) + type->size <= REUSABLE_CAPACITY && type->alignment <= BLOCK_ALIGNMENT;
    uint64_t traits = has_release_function(type) ? TRAIT_HAS_RELEASE
                      : is_permanent && is_small ? TRAIT_TRIVIAL
                                                 : 0;
    __atomic_fetch_or(&interned->traits, traits, __ATOMIC_RELEASE);
    __atomic_store_n(&type->interned, interned, __ATOMIC_RELEASE);
    return interned;
}
