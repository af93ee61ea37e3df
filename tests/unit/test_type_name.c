/* The spellings of C++ types. */
#include <criterion/criterion.h>

#include "gen/inspector/types/type_name.h"

Test(type_name, each_spelling_becomes_the_demanglers)
{
    static const char *const cases[][2] = {
        {"const char*", "char const*"},
        {" char  const * ", "char const*"},
        {"const char *const &", "char const*"},
        {"volatile const struct ::a::B *const*", "a::B const volatile* const*"},
        {"const Error &", "Error"},
        {"unsigned", "unsigned int"},
        {"long unsigned int long", "unsigned long long"},
        {"signed short int", "short"},
        {"char signed", "signed char"},
        {"double long", "long double"},
        {"std::size_t", "unsigned long"},
        {"std::nullptr_t", "decltype(nullptr)"},
        {"A<const char*,B<unsigned>>", "A<char const*, B<unsigned int> >"},
        {"A<const int &, -1>", "A<int const&, -1>"},
        {"void(*)(void)noexcept", "void (*)() noexcept"},
        {"const char*(*const)(const int*,...)", "char const* (*)(int const*, ...)"},
        {"const A::f(const int*)const::Local*", "A::f(int const*) const::Local const*"},
        {"const int A::*", "int const A::*"},
        {"void(A<int>::*)()const", "void (A<int>::*)() const"},
        {"(anonymous namespace)::E *", "(anonymous namespace)::E*"},
        {"Ada.IO_Exceptions.End_Error", "Ada.IO_Exceptions.End_Error"},
        {"const caf\u00e9 *", "caf\u00e9 const*"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        for (size_t j = 0; j < 2; j++) {
            g_auto(TypeName) name = type_name_parse(cases[i][j]);
            cr_assert_str_eq(name.spelling, cases[i][1]);
        }
    }
}

Test(type_name, pointers_are_listed_from_the_outermost)
{
    g_auto(TypeName) name = type_name_parse("const B<int *> *volatile A::*");
    const PointerLevel *levels = (const PointerLevel *)name.pointers->data;
    cr_assert_str_eq(name.leaf, "B<int*>");
    cr_assert_eq(name.pointers->len, 2);
    cr_assert_str_eq(levels[0].member_of, "A");
    cr_assert_eq(levels[0].qualifiers, QUALIFIER_VOLATILE);
    cr_assert_null(levels[1].member_of);
    cr_assert_eq(levels[1].qualifiers, QUALIFIER_CONST);
}

Test(type_name, different_types_stay_different)
{
    static const char *const cases[][2] = {
        {"A<int*>", "A<int*const>"}, {"A<int>", "A<int&>"}, {"A<int>", "A<const int>"},
        {"char", "signed char"},     {"f()::E", "g()::E"},  {"f()::E*", "f()::E const*"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(TypeName) left = type_name_parse(cases[i][0]);
        g_auto(TypeName) right = type_name_parse(cases[i][1]);
        cr_assert_str_neq(left.spelling, right.spelling);
    }
}

Test(type_name, an_abbreviation_lacks_what_source_code_omits)
{
    static const char *const cases[][2] = {
        {"std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >",
         "std::string"},
        {"std::vector<A<3u>, std::allocator<A<3u> > >", "std::vector<A<3>>"},
        {"std::ios_base::failure[abi:cxx11]", "std::ios_base::failure"},
        {"(anonymous namespace)::E", "E"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *abbreviation = type_name_abbreviate(cases[i][0]);
        cr_assert_str_eq(abbreviation, cases[i][1]);
    }
}

Test(type_name, any_sequence_of_tokens_is_parsed)
{
    static const char *const tokens[] = {"A",     "::",        "<",     ">",   "(", ")",
                                         "*",     "&",         ",",     "[",   "]", " const ",
                                         " int ", " noexcept", "[abi:", "void"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned i = 0; i < 20000; i++) {
        g_autoptr(GString) text = g_string_new(nullptr);
        for (unsigned j = 0; j < i % 16; j++)
            g_string_append(text, tokens[g_rand_int(random) % G_N_ELEMENTS(tokens)]);
        g_auto(TypeName) name = type_name_parse(text->str);
        cr_assert(name.pointers->len <= text->len && name.leaf, "%s", text->str);
    }
}
