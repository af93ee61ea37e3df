/* Matching of type descriptors. Each module has its own copies, so identity is structural. */
#include <criterion/criterion.h>
#include <stdio.h>

#include "personality/lsda/fields.h"
#include "personality/lsda/type.h"

typedef struct {
    Type type;
    char text[64];
} Descriptor;

static Type *create_type(const char *name, Type *parent, const char *fields)
{
    static Descriptor descriptors[16];
    static size_t descriptor_count;
    cr_assert_lt(descriptor_count, sizeof descriptors / sizeof *descriptors);
    Descriptor *descriptor = &descriptors[descriptor_count++];
    descriptor->type =
        (Type){.format = __ZCX_TYPE_FORMAT, .size = 8, .alignment = 4, .parent = parent};
    snprintf(descriptor->text, sizeof descriptor->text, "%s%c%s", name, '\0', fields);
    return &descriptor->type;
}

/* Returns a new copy of the hierarchy root <- parse_error. */
static Type *create_parse_error(const char *fields)
{
    return create_type("parse_error", create_type("root", nullptr, ""), fields);
}

Test(type_matching, the_name_and_fields_follow_the_descriptor)
{
    const Type *type = create_parse_error("int line;");
    cr_assert_str_eq(type_get_name(type), "parse_error");
    cr_assert_str_eq(type_get_fields(type), "int line;");
}

Test(type_matching, a_type_matches_itself_and_its_ancestors_only)
{
    Type *parent = create_parse_error("int line;");
    Type *child = create_type("early_end", parent, "");
    Type *sibling = create_type("bad_token", parent, "");
    cr_assert_eq(type_match_ancestor(child, child), TYPE_MATCHES);
    cr_assert_eq(type_match_ancestor(child, parent), TYPE_MATCHES);
    cr_assert_eq(type_match_ancestor(child, parent->parent), TYPE_MATCHES);
    cr_assert_eq(type_match_ancestor(parent, child), TYPE_UNRELATED);
    cr_assert_eq(type_match_ancestor(child, sibling), TYPE_UNRELATED);
    cr_assert_eq(type_match_ancestor(child, create_type("other_root", nullptr, "")),
                 TYPE_UNRELATED);
}

Test(type_matching, copies_of_one_declaration_match)
{
    Type *thrown = create_type("early_end", create_parse_error("int line;"), "");
    cr_assert_eq(type_match_ancestor(thrown, create_parse_error("int line;")), TYPE_MATCHES);
}

Test(type_matching, spaces_in_the_fields_are_ignored)
{
    cr_assert(type_is_equal(create_parse_error("char *text; int line;"),
                            create_parse_error("char* text;int line ;")));
}

Test(type_matching, other_fields_under_one_name_are_a_near_miss)
{
    const Type *thrown = create_parse_error("int line;");
    cr_assert_eq(type_match_ancestor(thrown, create_parse_error("int column;")), TYPE_NEAR_MISS);
    cr_assert_eq(type_match_ancestor(thrown, create_parse_error("int line; char c;")),
                 TYPE_NEAR_MISS);
    cr_assert_eq(type_match_ancestor(thrown, create_parse_error("")), TYPE_NEAR_MISS);
}

Test(type_matching, another_size_or_alignment_is_a_near_miss)
{
    const Type *thrown = create_parse_error("Value value;");
    Type *larger = create_parse_error("Value value;");
    Type *overaligned = create_parse_error("Value value;");
    larger->size *= 2;
    overaligned->alignment *= 2;
    cr_assert_eq(type_match_ancestor(thrown, larger), TYPE_NEAR_MISS);
    cr_assert_eq(type_match_ancestor(thrown, overaligned), TYPE_NEAR_MISS);
}

Test(type_matching, other_ancestors_are_a_near_miss)
{
    const Type *thrown = create_parse_error("");
    const Type *reparented = create_type("parse_error", create_type("other", nullptr, ""), "");
    const Type *parentless = create_type("parse_error", nullptr, "");
    cr_assert_eq(type_match_ancestor(thrown, reparented), TYPE_NEAR_MISS);
    cr_assert_eq(type_match_ancestor(thrown, parentless), TYPE_NEAR_MISS);
    cr_assert_eq(type_match_ancestor(parentless, thrown), TYPE_NEAR_MISS);
}

Test(type_matching, spellings_that_macros_and_standards_change_are_equal)
{
    static const char *const pairs[][2] = {
        {"_Bool retry;", "bool retry;"},
        {"_Alignas(16) char c;", "alignas (16) char c;"},
        {"alignas(16) char c;", "char c __attribute__((aligned(16)));"},
        {"[[deprecated(\"]] )\")]] int old;", "int old;"},
        {"int a; _Static_assert(1, \"(\"); int b;", "int a; static_assert(true); int b;"},
        {"double _Complex z;", "complex double z;"},
        {"__typeof__(0) a; char b[_Alignof(int)];", "typeof(0) a; char b[__alignof__(int)];"},
        {"__extension__ long long n;", "signed long long int n;"},
        {"long unsigned int size;", "size_t size;"},
        {"uint32_t mask : 3;", "unsigned mask : 3u;"},
        {"const char *restrict _Nonnull text;", "char __const *text;"},
        {"char a[0x7fffffff >> 24], b[010], c[1];",
         "char a[2'147'483'647L >> 0b11000], b[8], c[true];"},
    };
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        cr_assert(fields_are_equal(pairs[i][0], pairs[i][1]) &&
                      fields_are_equal(pairs[i][1], pairs[i][0]),
                  "%s", pairs[i][0]);
}

Test(type_matching, other_names_types_and_bounds_are_not_equal)
{
    static const char *const pairs[][2] = {
        {"int line;", "float line;"},
        {"int line;", "unsigned line;"},
        {"int line;", "int lines;"},
        {"long n;", "long long n;"},
        {"char c;", "signed char c;"},
        {"bool b;", "char b;"},
        {"double d;", "long double d;"},
        {"const char *text;", "char *const text;"},
        {"struct ab c;", "struct a bc;"},
        {"int a; int b;", "int b; int a;"},
        {"char a[4], b[8];", "char a[8], b[4];"},
        {"char a[10];", "char a[010];"},
        {"int a : 1;", "int a : 2;"},
        {"int a; __attribute__((", "int b; \""},
    };
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        cr_assert(!fields_are_equal(pairs[i][0], pairs[i][1]) &&
                      !fields_are_equal(pairs[i][1], pairs[i][0]),
                  "%s", pairs[i][0]);
}
