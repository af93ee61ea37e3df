#include "gen/inspector/types/thrown_type.h"

#include <string.h>

#include "gen/inspector/elf/names.h"

constexpr unsigned MAX_DECLARATIONS = 100;

/* The offset of __pointee in a __pbase_type_info. Itanium C++ ABI, 2.9.5. */
constexpr uint64_t POINTEE_OFFSET = sizeof(TypeInfo) + sizeof(uint64_t);

/* ---- Finding the descriptors ---- */

/* Ada ignores letter case, and the predefined exceptions are in the package Standard. */
static bool are_equal_in_ada(const char *spelling, const char *name)
{
    if (g_ascii_strncasecmp(spelling, "standard.", strlen("standard.")) == 0)
        spelling += strlen("standard.");
    return g_ascii_strcasecmp(spelling, name) == 0;
}

typedef struct {
    const TypeCache *types;
    const char *name;
    char *abbreviation;
    GArray *exact;       /* of descriptor addresses, one for each distinct type */
    GArray *abbreviated; /* the same, for the types that `name` abbreviates */
} DescriptorSearch;

static bool are_same_type(const TypeCache *types, const ExceptionType *left,
                          const ExceptionType *right)
{
    if (left->language != right->language || !g_str_equal(left->name, right->name))
        return false;
    if (left->language == &language_zcx)
        return types_are_equal(types, left->address, right->address);
    return left->address == right->address || !types_is_internal(types, left->address);
}

static void add_distinct_type(const TypeCache *types, GArray *addresses, uint64_t address)
{
    const ExceptionType *type = types_get(types, address);
    for (unsigned i = 0; i < addresses->len; i++)
        if (are_same_type(types, type, types_get(types, g_array_index(addresses, uint64_t, i))))
            return;
    if (addresses->len < MAX_DECLARATIONS)
        g_array_append_val(addresses, address);
}

static void test_descriptor(const DescriptorSearch *search, uint64_t address)
{
    ExceptionType type = types_decode_descriptor(search->types, address);
    g_autofree char *name = type.name;
    if (!name || !types_get(search->types, address))
        return;
    g_auto(TypeName) parsed = type_name_parse(name);
    g_autofree char *abbreviation = type_name_abbreviate(parsed.spelling);
    if (type.language == &language_ada ? are_equal_in_ada(search->name, name)
                                       : g_str_equal(parsed.spelling, search->name))
        add_distinct_type(search->types, search->exact, address);
    else if (g_str_equal(abbreviation, search->abbreviation))
        add_distinct_type(search->types, search->abbreviated, address);
}

/* A type that is thrown but never caught is in no LSDA, so this scans the data sections. */
static void scan_section(const DescriptorSearch *search, const Section *section)
{
    if (section_is_code(section) && !(section->header.sh_flags & SHF_WRITE))
        return;
    for (size_t offset = -section->header.sh_addr % 8; offset < section->size; offset += 8)
        if (types_may_be_descriptor(search->types, section, offset))
            test_descriptor(search, section->header.sh_addr + offset);
}

/* Returns the address of one descriptor for each distinct type that `name` denotes. */
static GArray *find_descriptors(const TypeCache *types, const char *name)
{
    g_autofree char *abbreviation = type_name_abbreviate(name);
    g_autoptr(GArray) exact = g_array_new(false, false, sizeof(uint64_t));
    g_autoptr(GArray) abbreviated = g_array_new(false, false, sizeof(uint64_t));
    DescriptorSearch search = {types, name, abbreviation, exact, abbreviated};
    for (unsigned i = 0; i < types->image->mapped->len; i++)
        scan_section(&search, g_ptr_array_index(types->image->mapped, i));
    /* An imported C++ type has only a symbol. */
    for (unsigned i = 0; i < types->symbols->sorted->len; i++) {
        const Symbol *symbol = &g_array_index(types->symbols->sorted, Symbol, i);
        if (g_str_has_prefix(symbol->name, "_ZTI") &&
            !types_get_type_info_class(types, symbol->address))
            test_descriptor(&search, symbol->address);
    }
    return g_array_ref(exact->len ? exact : abbreviated);
}

/* Returns `name` with its leaf spelled `leaf`. */
static TypeName replace_leaf(const TypeName *name, const char *leaf)
{
    if (!name->is_named || !g_str_has_prefix(name->spelling, name->leaf))
        return type_name_parse(name->spelling);
    g_autofree char *spelling = g_strconcat(leaf, name->spelling + strlen(name->leaf), nullptr);
    return type_name_parse(spelling);
}

static const Language *infer_language(const ThrownType *thrown)
{
    const char *leaf = thrown->name.leaf;
    if (thrown->name.pointers->len || !thrown->name.is_named || strpbrk(leaf, ":<"))
        return &language_cxx;
    if (g_str_equal(leaf, language_zcx.foreign_type))
        return &language_unknown;
    if (thrown->address)
        return types_get(thrown->types, thrown->address)->language;
    return thrown->ancestry.is_complete ? &language_zcx : &language_unknown;
}

static void add_thrown_type(GArray *thrown_types, const TypeCache *types, const TypeName *name,
                            uint64_t address)
{
    g_autofree char *abbreviation = type_name_abbreviate(name->leaf);
    const char *leaf = address ? types_get(types, address)->name : find_standard_type(abbreviation);
    ThrownType thrown = {
        .types = types, .name = replace_leaf(name, leaf ? leaf : name->leaf), .address = address};
    thrown.ancestry = ancestry_read(types, thrown.name.leaf, address);
    /* Only a class, and a pointer to one, converts to its bases. */
    thrown.ancestry.is_complete |= !thrown.name.is_named || thrown.name.pointers->len > 1;
    thrown.language = infer_language(&thrown);
    g_array_append_val(thrown_types, thrown);
}

static void clear_thrown_type(void *element)
{
    ThrownType *thrown = element;
    type_name_clear(&thrown->name);
    ancestry_clear(&thrown->ancestry);
}

GArray *thrown_types_find(const TypeCache *types, const char *spelling)
{
    GArray *thrown_types = g_array_new(false, false, sizeof(ThrownType));
    g_array_set_clear_func(thrown_types, clear_thrown_type);
    g_autofree char *escaped = name_escape(spelling);
    g_auto(TypeName) name = type_name_parse(escaped);
    g_autoptr(GArray) addresses = name.is_named ? find_descriptors(types, name.leaf) : nullptr;
    for (unsigned i = 0; addresses && i < addresses->len; i++)
        add_thrown_type(thrown_types, types, &name, g_array_index(addresses, uint64_t, i));
    if (!thrown_types->len)
        add_thrown_type(thrown_types, types, &name, 0);
    return thrown_types;
}

/* ---- Matching. C++23, [except.handle]. ---- */

static TypeMatch match_base_class(const ThrownType *thrown, const char *name, uint64_t address)
{
    static const char same_name[] = "as it is a different type of the same name";
    const Ancestor *base = ancestry_find(&thrown->ancestry, thrown->types, name, address);
    if (!base)
        return (TypeMatch){
            false, ancestry_find(&thrown->ancestry, thrown->types, name, 0) ? same_name : nullptr};
    if (thrown->language == &language_zcx && base->address &&
        !types_are_equal(thrown->types, base->address, address))
        return (TypeMatch){false, same_name};
    if (base->is_found_by_libstdcxx)
        return (TypeMatch){true, base->subobject_count > 1
                                     ? "as libstdc++ overlooks that the base class is ambiguous"
                                     : nullptr};
    if (base->subobject_count > 1)
        return (TypeMatch){false, "as the base class is ambiguous"};
    return (TypeMatch){false, base->is_public
                                  ? "as libstdc++ overlooks the public path to this virtual base"
                                  : "as the base class is not public"};
}

static const PointerLevel *get_level(const TypeName *name, unsigned index)
{
    return &g_array_index(name->pointers, PointerLevel, index);
}

/* Follows `level_count` pointers from the descriptor at `address`. */
static uint64_t find_leaf_descriptor(const TypeCache *types, uint64_t address, unsigned level_count)
{
    while (address && level_count--)
        address = image_read_pointer(types->image, address + POINTEE_OFFSET);
    return address;
}

/* Matches what the pointers lead to. Only a single pointer converts to a base; libstdc++ lets a
 * pointer to member do so too.
 */
static TypeMatch match_leaf(const ThrownType *thrown, const TypeName *clause, uint64_t address)
{
    const TypeName *name = &thrown->name;
    bool is_single = name->pointers->len == 1;
    if (clause->is_noexcept != name->is_noexcept && (clause->is_noexcept || !is_single))
        return (TypeMatch){};
    if (!name->is_named)
        return (TypeMatch){g_str_equal(name->leaf, clause->leaf), nullptr};
    if (is_single)
        return match_base_class(thrown, clause->leaf, address);
    const Ancestor *found = ancestry_find(&thrown->ancestry, thrown->types, clause->leaf, address);
    return (TypeMatch){found == &g_array_index(thrown->ancestry.types, Ancestor, 0), nullptr};
}

/* A conversion may add qualifiers, and below the first level only where every level above is const.
 * Returns why the first `level_count` levels of `from` do not convert, or nullptr. */
static const char *check_qualifiers(const TypeName *from, const TypeName *to, unsigned level_count)
{
    bool is_const_above = true;
    for (unsigned i = 0; i < level_count; i++) {
        unsigned source = get_level(from, i)->qualifiers, target = get_level(to, i)->qualifiers;
        if (source & ~target)
            return "as the conversion would remove a qualifier";
        if (source != target && !is_const_above)
            return "as a qualifier may be added only below const pointers";
        is_const_above &= (target & QUALIFIER_CONST) != 0;
    }
    return nullptr;
}

static bool have_similar_pointers(const TypeName *left, const TypeName *right)
{
    for (unsigned i = 0; i < left->pointers->len && i < right->pointers->len; i++)
        if (g_strcmp0(get_level(left, i)->member_of, get_level(right, i)->member_of) != 0)
            return false;
    return true;
}

static TypeMatch match_pointer(const ThrownType *thrown, const TypeName *clause, uint64_t address)
{
    const TypeName *name = &thrown->name;
    unsigned level_count = clause->pointers->len;
    if (g_str_equal(name->spelling, "decltype(nullptr)"))
        return (TypeMatch){true, "by conversion to a null pointer"};
    if (!name->pointers->len || !have_similar_pointers(name, clause))
        return (TypeMatch){};
    TypeMatch match = {};
    if (level_count == 1 && g_str_equal(clause->leaf, "void"))
        match.matches = name->pointers->len > 1 || !name->is_function;
    else if (level_count == name->pointers->len)
        match =
            match_leaf(thrown, clause, find_leaf_descriptor(thrown->types, address, level_count));
    if (!match.matches)
        return match;
    const char *problem = check_qualifiers(name, clause, level_count);
    if (problem)
        return (TypeMatch){false, problem};
    if (match.reason)
        return match;
    return (TypeMatch){
        true, g_str_equal(name->spelling, clause->spelling) ? nullptr : "by pointer conversion"};
}

bool thrown_type_is_foreign(const ThrownType *thrown, const Language *frame_language)
{
    if (thrown->language == &language_unknown)
        return g_str_equal(thrown->name.spelling, language_zcx.foreign_type);
    return frame_language->foreign_type && thrown->language != frame_language;
}

TypeMatch thrown_type_match(const ThrownType *thrown, const Language *frame_language,
                            const ExceptionType *clause)
{
    if (!clause || clause->catches_all)
        return (TypeMatch){true, nullptr};
    if (thrown_type_is_foreign(thrown, frame_language))
        return (TypeMatch){g_strcmp0(clause->name, frame_language->foreign_type) == 0, nullptr};
    if (frame_language == &language_ada || clause->language == &language_ada)
        return (TypeMatch){are_equal_in_ada(thrown->name.spelling, clause->name), nullptr};
    if (g_strcmp0(clause->name, frame_language->root_type) == 0)
        return (TypeMatch){true, nullptr};
    g_auto(TypeName) name = type_name_parse(clause->name);
    if (name.pointers->len)
        return match_pointer(thrown, &name, clause->address);
    return thrown->name.pointers->len ? (TypeMatch){}
                                      : match_base_class(thrown, name.spelling, clause->address);
}
