#include "gen/inspector/types/types.h"

#include <inttypes.h>
#include <string.h>
#include <zcx/abi.h>

#include "gen/inspector/elf/names.h"
#include "personality/lsda/fields.h"

/* The offset-to-top and the type_info pointer, which precede the address point of a vtable. */
constexpr uint64_t VTABLE_HEADER_SIZE = 16;

/* Ends the comparison of a corrupt file's cyclic parents. */
constexpr unsigned MAX_HIERARCHY_DEPTH = 100;

/* GNAT's System.Standard_Library.Exception_Data. */
typedef struct {
    uint8_t not_handled_by_others;
    char language;
    uint32_t name_size;
    uint64_t name;
} AdaException;

static char *read_zcx_name(const TypeCache *types, uint64_t address)
{
    struct __zcx_type type;
    if (!image_read(types->image, address, &type, sizeof type) ||
        type.format != __ZCX_TYPE_FORMAT || __builtin_popcount(type.alignment) != 1 || !type.size)
        return nullptr;
    const char *name = image_get_string(types->image, address + sizeof type);
    return name && (unsigned char)*name >= '$' ? name_escape(name) : nullptr;
}

static const char *get_zcx_name(const TypeCache *types, uint64_t address)
{
    const char *name = image_get_string(types->image, address + sizeof(struct __zcx_type));
    return name ? name : "";
}

const char *types_get_fields(const TypeCache *types, uint64_t address)
{
    size_t offset = sizeof(struct __zcx_type) + strlen(get_zcx_name(types, address)) + 1;
    const char *fields = image_get_string(types->image, address + offset);
    return fields ? fields : "";
}

bool types_are_equal(const TypeCache *types, uint64_t left, uint64_t right)
{
    for (unsigned depth = 0; left != right && depth < MAX_HIERARCHY_DEPTH; depth++) {
        struct __zcx_type left_type, right_type;
        if (!left || !right || !image_read(types->image, left, &left_type, sizeof left_type) ||
            !image_read(types->image, right, &right_type, sizeof right_type) ||
            left_type.size != right_type.size || left_type.alignment != right_type.alignment ||
            !g_str_equal(get_zcx_name(types, left), get_zcx_name(types, right)) ||
            !fields_are_equal(types_get_fields(types, left), types_get_fields(types, right)))
            return false;
        left = image_read_pointer(types->image, left + offsetof(struct __zcx_type, parent));
        right = image_read_pointer(types->image, right + offsetof(struct __zcx_type, parent));
    }
    return true;
}

const char *types_get_type_info_class(const TypeCache *types, uint64_t address)
{
    uint64_t vtable = image_read_pointer(types->image, address);
    const Symbol *symbol = symbols_find(types->symbols, vtable - VTABLE_HEADER_SIZE);
    if (symbol && g_str_has_prefix(symbol->name, "_ZTV"))
        return strstr(symbol->name, "N10__cxxabiv1");
    uint64_t class_type_info = image_read_pointer(types->image, vtable - sizeof(uint64_t));
    uint64_t name_address =
        image_read_pointer(types->image, class_type_info + offsetof(TypeInfo, name));
    const char *name = image_get_string(types->image, name_address);
    return class_type_info && name && g_str_has_prefix(name, "N10__cxxabiv1") ? name : nullptr;
}

/* gcc starts the name of such a type with '*'. clang does not, so libstdc++ compares its by name.
 */
bool types_is_internal(const TypeCache *types, uint64_t address)
{
    const char *name = image_get_string(
        types->image, image_read_pointer(types->image, address + offsetof(TypeInfo, name)));
    return name && *name == '*';
}

static char *read_cxx_name(const TypeCache *types, uint64_t address)
{
    const Symbol *symbol = symbols_find(types->symbols, address);
    if (symbol && g_str_has_prefix(symbol->name, "_ZTI"))
        return name_demangle_cxx_type(symbol->name + strlen("_ZTI"));
    if (!types_get_type_info_class(types, address))
        return nullptr;
    const char *name = image_get_string(
        types->image, image_read_pointer(types->image, address + offsetof(TypeInfo, name)));
    return name ? name_demangle_cxx_type(name) : nullptr;
}

static char *read_ada_name(const TypeCache *types, uint64_t address)
{
    AdaException data;
    if (!image_read(types->image, address, &data, sizeof data) || data.language != 'A')
        return nullptr;
    const char *name = image_get_string(types->image, data.name);
    if (!name || strlen(name) + 1 != data.name_size)
        return nullptr;
    g_autofree char *lower_case = g_ascii_strdown(name, -1);
    return name_escape(lower_case);
}

ExceptionType types_decode_descriptor(const TypeCache *types, uint64_t address)
{
    static const struct {
        char *(*read_name)(const TypeCache *, uint64_t);
        const Language *language;
    } descriptor_formats[] = {{read_zcx_name, &language_zcx},
                              {read_cxx_name, &language_cxx},
                              {read_ada_name, &language_ada}};
    for (size_t i = 0; i < G_N_ELEMENTS(descriptor_formats); i++) {
        char *name = descriptor_formats[i].read_name(types, address);
        if (name)
            return (ExceptionType){address, name, descriptor_formats[i].language, false};
    }
    return (ExceptionType){address, nullptr, &language_unknown, false};
}

/* A C++ or Ada descriptor's second word points at its name. */
bool types_may_be_descriptor(const TypeCache *types, const Section *section, size_t offset)
{
    TypeInfo words;
    if (section->size - offset < sizeof words)
        return false;
    memcpy(&words, section->bytes + offset, sizeof words);
    return (uint32_t)words.vtable == __ZCX_TYPE_FORMAT ||
           (words.vtable && words.name && words.name < types->image->free_address);
}

static void free_type(void *type)
{
    g_free(((ExceptionType *)type)->name);
    g_free(type);
}

TypeCache types_new(const Image *image, const SymbolIndex *symbols)
{
    return (TypeCache){image, symbols,
                       g_hash_table_new_full(g_int64_hash, g_int64_equal, nullptr, free_type)};
}

void types_free(TypeCache *types)
{
    g_hash_table_unref(types->by_address);
}

const ExceptionType *types_get(const TypeCache *types, uint64_t address)
{
    ExceptionType *cached = g_hash_table_lookup(types->by_address, &address);
    if (cached)
        return cached;
    const Symbol *symbol = symbols_find(types->symbols, address);
    if (!symbol && !image_find_section_at(types->image, address))
        return nullptr;
    ExceptionType type = types_decode_descriptor(types, address);
    if (!type.name && symbol) {
        type.catches_all = g_str_equal(symbol->name, "__gnat_others_value") ||
                           g_str_equal(symbol->name, "__gnat_all_others_value");
        type.name = name_demangle_symbol(symbol->name, true);
    } else if (!type.name) {
        type.name = g_strdup_printf("the type at %#" PRIx64,
                                    image_get_display_address(types->image, address));
    }
    cached = g_memdup2(&type, sizeof type);
    g_hash_table_insert(types->by_address, &cached->address, cached);
    return cached;
}
