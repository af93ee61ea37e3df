#include "gen/inspector/types/type_hierarchy.h"

#include <string.h>
#include <zcx/abi.h>

#include "gen/inspector/types/type_name.h"

/* What follows the TypeInfo in a __vmi_class_type_info: a header, then one entry for each base. */
typedef struct {
    uint32_t flags;
    uint32_t count;
} TypeInfoBases;

typedef struct {
    uint64_t type;
    uint64_t flags;
} TypeInfoBase;

enum : uint64_t { BASE_IS_VIRTUAL = 1, BASE_IS_PUBLIC = 2 };

constexpr uint32_t HAS_REPEATED_BASE = 1; /* in TypeInfoBases.flags */

/* An edge of the inheritance graph. Both ends are indices into Ancestry.types. */
typedef struct {
    unsigned derived;
    unsigned base;
    uint64_t flags;
} Derivation;

typedef struct {
    const TypeCache *types;
    Ancestry ancestry;
    GArray *derivations;
    bool searches_private_bases; /* the thrown class has a repeated base */
} InheritanceGraph;

constexpr unsigned MAX_DERIVATIONS = 1000;

/* The descriptors of standard types are in their libraries, so a file may hold only the name. Each
 * is listed with its parent, or "" for a root. */
static const char *const standard_types[][2] = {
    {"zcx_error", ""},
    {"zcx_foreign", ""},
    {"zcx_logic_error", "zcx_error"},
    {"zcx_runtime_error", "zcx_error"},
    {"std::exception", ""},
    {"std::bad_alloc", "std::exception"},
    {"std::bad_array_new_length", "std::bad_alloc"},
    {"std::bad_any_cast", "std::bad_cast"},
    {"std::bad_cast", "std::exception"},
    {"std::bad_optional_access", "std::exception"},
    {"std::bad_variant_access", "std::exception"},
    {"std::bad_exception", "std::exception"},
    {"std::bad_function_call", "std::exception"},
    {"std::bad_typeid", "std::exception"},
    {"std::bad_weak_ptr", "std::exception"},
    {"std::logic_error", "std::exception"},
    {"std::domain_error", "std::logic_error"},
    {"std::future_error", "std::logic_error"},
    {"std::invalid_argument", "std::logic_error"},
    {"std::length_error", "std::logic_error"},
    {"std::out_of_range", "std::logic_error"},
    {"std::runtime_error", "std::exception"},
    {"std::overflow_error", "std::runtime_error"},
    {"std::range_error", "std::runtime_error"},
    {"std::regex_error", "std::runtime_error"},
    {"std::system_error", "std::runtime_error"},
    {"std::underflow_error", "std::runtime_error"},
    {"std::format_error", "std::runtime_error"},
    {"std::ios_base::failure[abi:cxx11]", "std::system_error"},
    {"std::filesystem::__cxx11::filesystem_error", "std::system_error"},
    {"std::nested_exception", ""},
    {"std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >", ""},
};

static const char *find_standard_parent(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(standard_types); i++)
        if (g_str_equal(standard_types[i][0], name))
            return standard_types[i][1];
    return nullptr;
}

const char *find_standard_type(const char *abbreviation)
{
    for (size_t i = 0; i < G_N_ELEMENTS(standard_types); i++) {
        g_autofree char *candidate = type_name_abbreviate(standard_types[i][0]);
        if (g_str_equal(candidate, abbreviation))
            return standard_types[i][0];
    }
    return nullptr;
}

static Ancestor *get_ancestor(const Ancestry *ancestry, unsigned index)
{
    return &g_array_index(ancestry->types, Ancestor, index);
}

const Ancestor *ancestry_find(const Ancestry *ancestry, const TypeCache *types, const char *name,
                              uint64_t address)
{
    for (unsigned i = 0; i < ancestry->types->len; i++) {
        const Ancestor *ancestor = get_ancestor(ancestry, i);
        if (g_str_equal(ancestor->name, name) &&
            (ancestor->address == address || !ancestor->address ||
             !types_is_internal(types, address)))
            return ancestor;
    }
    return nullptr;
}

/* Returns the index of the type in graph->ancestry, after adding it if it is new. */
static unsigned add_type(InheritanceGraph *graph, const char *name, uint64_t address)
{
    GArray *known_types = graph->ancestry.types;
    g_auto(TypeName) parsed = type_name_parse(name);
    const Ancestor *known = ancestry_find(&graph->ancestry, graph->types, parsed.spelling, address);
    if (known)
        return (unsigned)(known - get_ancestor(&graph->ancestry, 0));
    g_array_append_vals(known_types,
                        &(Ancestor){.name = g_strdup(parsed.spelling), .address = address}, 1);
    return known_types->len - 1;
}

static void add_base(InheritanceGraph *graph, unsigned derived, const char *name, uint64_t address,
                     uint64_t flags)
{
    if (name && graph->derivations->len < MAX_DERIVATIONS)
        g_array_append_vals(graph->derivations,
                            &(Derivation){derived, add_type(graph, name, address), flags}, 1);
    else
        graph->ancestry.is_complete = false;
}

/* Adds the base that the pointer at `field_address` leads to, unless it is null. */
static void add_base_at(InheritanceGraph *graph, unsigned derived, uint64_t field_address,
                        uint64_t flags)
{
    uint64_t address = image_read_pointer(graph->types->image, field_address);
    const ExceptionType *type = address ? types_get(graph->types, address) : nullptr;
    if (address)
        add_base(graph, derived, type ? type->name : nullptr, address, flags);
}

/* Adds the direct bases of type `index`. Returns false if its descriptor is not in this file. */
static bool add_described_bases(InheritanceGraph *graph, unsigned index)
{
    uint64_t address = get_ancestor(&graph->ancestry, index)->address;
    const ExceptionType *type = address ? types_get(graph->types, address) : nullptr;
    if (!type)
        return false;
    if (type->language == &language_zcx)
        add_base_at(graph, index, address + offsetof(struct __zcx_type, parent), BASE_IS_PUBLIC);
    if (type->language != &language_cxx)
        return type->language != &language_unknown;
    const char *class_name = types_get_type_info_class(graph->types, address);
    uint64_t field_address = address + sizeof(TypeInfo);
    TypeInfoBases bases;
    TypeInfoBase base;
    if (class_name && strstr(class_name, "__si_class_type_info"))
        add_base_at(graph, index, field_address, BASE_IS_PUBLIC);
    if (class_name && strstr(class_name, "__vmi_class_type_info") &&
        image_read(graph->types->image, field_address, &bases, sizeof bases)) {
        field_address += sizeof bases;
        get_ancestor(&graph->ancestry, index)->has_repeated_base = bases.flags & HAS_REPEATED_BASE;
        graph->searches_private_bases |= bases.flags & HAS_REPEATED_BASE;
        for (uint32_t i = 0; i < MIN(bases.count, MAX_DERIVATIONS);
             i++, field_address += sizeof base)
            if (image_read(graph->types->image, field_address, &base, sizeof base))
                add_base_at(graph, index, field_address, base.flags);
    }
    return class_name != nullptr;
}

static void add_standard_base(InheritanceGraph *graph, unsigned index)
{
    const char *parent = find_standard_parent(get_ancestor(&graph->ancestry, index)->name);
    if (!parent || *parent)
        add_base(graph, index, parent, 0, BASE_IS_PUBLIC);
}

/* A class has one subobject for all derivations that are virtual, and one in each subobject that
 * derives from it otherwise. Returns whether `index`'s entry changed. */
static bool update_ancestor(const InheritanceGraph *graph, unsigned index)
{
    unsigned count = 0;
    bool is_virtual = false, is_public = false;
    for (unsigned i = 0; i < graph->derivations->len; i++) {
        Derivation edge = g_array_index(graph->derivations, Derivation, i);
        if (edge.base != index)
            continue;
        const Ancestor *derived = get_ancestor(&graph->ancestry, edge.derived);
        is_public |= derived->is_public && edge.flags & BASE_IS_PUBLIC;
        is_virtual |= (edge.flags & BASE_IS_VIRTUAL) != 0;
        count += edge.flags & BASE_IS_VIRTUAL ? 0 : derived->subobject_count;
    }
    count = MIN(count + is_virtual, 2);
    Ancestor *ancestor = get_ancestor(&graph->ancestry, index);
    bool has_changed = ancestor->subobject_count != count || ancestor->is_public != is_public;
    ancestor->subobject_count = count;
    ancestor->is_public = is_public;
    return has_changed;
}

typedef enum {
    UPCAST_UNVISITED,
    UPCAST_ABSENT,
    UPCAST_PRIVATE,
    UPCAST_PUBLIC,
    UPCAST_AMBIGUOUS
} UpcastStatus;

typedef struct {
    UpcastStatus status;
    unsigned virtual_base; /* the index of the one that contains the subobject, or 0 for none */
} Upcast;

/* Models libstdc++'s search for the base `target` in class `index`. It goes from the last base to
 * the first, and leaves a class at the first path that is not public. So it can miss a public path
 * to the same virtual base, and also a second subobject. `results` caches the result for each
 * class. */
static Upcast search_as_libstdcxx(const InheritanceGraph *graph, unsigned index, unsigned target,
                                  Upcast *results)
{
    Upcast *result = &results[index];
    if (result->status != UPCAST_UNVISITED)
        return *result;
    result->status = index == target ? UPCAST_PUBLIC : UPCAST_ABSENT;
    for (unsigned i = graph->derivations->len; index != target && i-- > 0;) {
        Derivation edge = g_array_index(graph->derivations, Derivation, i);
        if (edge.derived != index ||
            !(edge.flags & BASE_IS_PUBLIC || graph->searches_private_bases))
            continue;
        Upcast path = search_as_libstdcxx(graph, edge.base, target, results);
        if (path.status == UPCAST_ABSENT)
            continue;
        if (path.status == UPCAST_PUBLIC && !(edge.flags & BASE_IS_PUBLIC))
            path.status = UPCAST_PRIVATE;
        if (!path.virtual_base && edge.flags & BASE_IS_VIRTUAL)
            path.virtual_base = edge.base;
        if (result->status == UPCAST_ABSENT)
            *result = path;
        else if (path.status == UPCAST_AMBIGUOUS || !path.virtual_base ||
                 path.virtual_base != result->virtual_base)
            result->status = UPCAST_AMBIGUOUS;
        if (result->status != UPCAST_PUBLIC ||
            !get_ancestor(&graph->ancestry, index)->has_repeated_base)
            break;
    }
    return *result;
}

static void clear_ancestor(void *ancestor)
{
    g_free(((Ancestor *)ancestor)->name);
}

Ancestry ancestry_read(const TypeCache *types, const char *name, uint64_t address)
{
    g_autoptr(GArray) derivations = g_array_new(false, false, sizeof(Derivation));
    InheritanceGraph graph = {
        types, {g_array_new(false, false, sizeof(Ancestor)), true}, derivations, false};
    g_array_set_clear_func(graph.ancestry.types, clear_ancestor);
    add_type(&graph, name, address);
    Ancestor *self = get_ancestor(&graph.ancestry, 0);
    self->subobject_count = 1;
    self->is_public = true;
    for (unsigned i = 0; i < graph.ancestry.types->len; i++)
        if (!add_described_bases(&graph, i))
            add_standard_base(&graph, i);
    /* The values only grow, and are bounded, so this ends even in a corrupt file's cycle. */
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (unsigned i = 1; i < graph.ancestry.types->len; i++)
            has_changed |= update_ancestor(&graph, i);
    }
    for (unsigned i = 0; i < graph.ancestry.types->len; i++) {
        g_autofree Upcast *results = g_new0(Upcast, graph.ancestry.types->len);
        get_ancestor(&graph.ancestry, i)->is_found_by_libstdcxx =
            search_as_libstdcxx(&graph, 0, i, results).status == UPCAST_PUBLIC;
    }
    return graph.ancestry;
}

void ancestry_clear(Ancestry *ancestry)
{
    g_array_unref(ancestry->types);
}
