/* --explain against what compiled programs do, for every pair of a thrown type and a clause. */
#include <string.h>

#include "tests/inspector/support.h"

TestSuite(type_matching, .init = enter_temporary_directory, .fini = remove_temporary_directory);

constexpr unsigned CLASS_COUNT = 12;

/* Returns the line that matrix.cpp prints for `type`, according to --explain. */
static const char *predict_matches(const char *type, unsigned type_count)
{
    const char *explanation =
        run_checked("zcx-lsda --explain matrix.cpp:15 --throw '%s' program", type);
    assert_lacks(explanation, "note:");
    g_autofree char *row = g_strnfill(type_count, '?');
    g_auto(GStrv) frames = g_strsplit(explanation, "\nbool catches<", -1);
    for (char **frame = frames + 1; *frame; frame++) {
        uint64_t index = g_ascii_strtoull(*frame, nullptr, 10);
        cr_assert_lt(index, type_count);
        row[index] = strstr(*frame, "catch anything: matches") ? '0' : '1';
    }
    return format_text("%s", row);
}

static void compare_all_pairs(const char *compiler, const char *declarations,
                              const char *const *types)
{
    g_autoptr(GString) header = g_string_new(declarations);
    unsigned type_count = 0;
    g_string_append(header, "\n#define TYPES");
    for (; types[type_count]; type_count++)
        g_string_append_printf(header, " TYPE(%u, %s)", type_count, types[type_count]);
    write_file("types.h", g_string_append_c(header, '\n')->str);
    run_checked("%s -g1 -w -std=c++23 -I. " PROGRAMS "matrix.cpp -o program", compiler);
    g_auto(GStrv) rows = g_strsplit(run_checked("./program"), "\n", -1);
    cr_assert_eq(g_strv_length(rows), type_count + 1);
    for (unsigned i = 0; i < type_count; i++) {
        const char *predicted = predict_matches(types[i], type_count);
        for (unsigned j = 0; j < type_count; j++)
            cr_assert_eq(predicted[j], rows[i][j], "throw %s, catch %s: predicted %c, with:\n%s",
                         types[i], types[j], predicted[j], declarations);
    }
}

FOR_COMPILERS(type_matching, pointers_convert_as_in_a_program, {"g++"}, {"clang++-22"})
{
    static const char *const types[] = {"char *",
                                        "const char*",
                                        "volatile char *",
                                        "char **",
                                        "const char **",
                                        "const char *const *",
                                        "char *const *",
                                        "char const*const*const*",
                                        "char ***",
                                        "void *",
                                        "const void *",
                                        "void **",
                                        "std::nullptr_t",
                                        "int",
                                        "unsigned",
                                        "long int",
                                        "Colour",
                                        "Colour *",
                                        "Derived *",
                                        "const Base *",
                                        "Base *",
                                        "Derived **",
                                        "Base *const *",
                                        "const Derived *const *",
                                        "int Base::*",
                                        "const int Base::*",
                                        "int Derived::*",
                                        "void (*)()",
                                        "void (*)(void) noexcept",
                                        "void (**)()",
                                        "void (**)() noexcept",
                                        "int (*)(const char *)",
                                        "void (Base::*)()",

                                        "Derived Base::*",
                                        "Base Base::*",
                                        "const int (*)[3]",
                                        "int (*)[3]",
                                        "Box<const char *>",
                                        "const Box<Box<unsigned>> *",
                                        "Box<Box<unsigned int> >*",
                                        "Hidden *",
                                        "Hidden",
                                        "std::exception",
                                        "std::bad_cast *",
                                        "const std::exception *",
                                        "Failure",
                                        nullptr};
    compare_all_pairs(
        compiler->command,
        "enum Colour {}; struct Base {}; struct Derived : Base {};\n"
        "template <class> struct Box : Derived {}; struct Failure : std::bad_cast {};\n"
        "namespace { struct Hidden : Derived {}; }",
        types);
}

/* Each class has up to three bases, of any access, some of them virtual. */
static const char *generate_hierarchy(GRand *random)
{
    static const char *const specifiers[] = {"public",           "public",         "public",
                                             "virtual public",   "virtual public", "private",
                                             "virtual protected"};
    g_autoptr(GString) text = g_string_new(nullptr);
    for (unsigned i = 0; i < CLASS_COUNT; i++) {
        const char *separator = ":";
        g_string_append_printf(text, "struct C%u ", i);
        for (unsigned base = 0, count = 0; base < i && count < 3; base++) {
            if (g_rand_int(random) % i < 2) {
                g_string_append_printf(text, "%s %s ::C%u", separator,
                                       specifiers[g_rand_int(random) % G_N_ELEMENTS(specifiers)],
                                       base);
                separator = ",";
                count++;
            }
        }
        g_string_append(text, " { int member; };\n");
    }
    return format_text("%s", text->str);
}

/* ZCX_TEST_SEED selects other hierarchies. */
FOR_COMPILERS(type_matching, generated_hierarchies_match_as_in_a_program, {"g++"},
              {"g++ -no-pie -static"}, {"clang++-22"})
{
    const char *seed = g_getenv("ZCX_TEST_SEED");
    g_autoptr(GRand) random =
        g_rand_new_with_seed(g_str_hash(format_text("%s%s", compiler->command, seed ? seed : "")));
    const char *types[2 * CLASS_COUNT + 1] = {};
    for (unsigned i = 0; i < CLASS_COUNT; i++) {
        types[i] = format_text("C%u", i);
        types[CLASS_COUNT + i] = format_text("%sC%u *", g_rand_boolean(random) ? "const " : "", i);
    }
    compare_all_pairs(compiler->command, generate_hierarchy(random), types);
}

/* In D and F, libstdc++ departs from the standard. */
Test(type_matching, libstdcxx_is_followed_where_it_overlooks_a_path)
{
    compare_all_pairs(
        "g++",
        "struct A {}; struct B : virtual A {}; struct C : A, private B {};\n"
        "struct G {}; struct H : G {}; struct I : G, virtual private B {};\n"
        "struct D : virtual B, H, I {}; struct E : virtual ::A {}; struct F : C, E {};",
        (const char *const[]){"A", "B", "D", "F", "F *", "A *", nullptr});
    assert_contains(run_checked("zcx-lsda --explain matrix.cpp:15 --throw D program"),
                    "catch B: does not match, as libstdc++ overlooks the public path");
    assert_contains(run_checked("zcx-lsda --explain matrix.cpp:15 --throw F program"),
                    "catch A: matches, as libstdc++ overlooks that the base class is ambiguous");
}

Test(type_matching, a_surprising_result_has_its_reason)
{
    write_file("a.cpp",
               "struct A {}; struct B : A {}; struct C : A {}; struct D : B, private C {};\n"
               "void work(); void f() { try { work(); } catch (A &) {} catch (C &) {}\n"
               "catch (B *) {} catch (const void *) {} } void g() { throw D(); }\n");
    run_checked("g++ -g -w -c a.cpp");
    const char *by_value = run_checked("zcx-lsda --explain a.cpp:2 --throw D a.o");
    assert_contains(by_value, "throw D, which is also B\n");
    assert_contains(by_value, "catch A: does not match, as the base class is ambiguous\n");
    assert_contains(by_value, "catch C: does not match, as the base class is not public\n");
    assert_contains(run_checked("zcx-lsda --explain a.cpp:2 --throw 'const D *' a.o"),
                    "catch B*: does not match, as the conversion would remove a qualifier\n"
                    "    catch void const*: matches, by pointer conversion\n");
}

Test(type_matching, classes_in_anonymous_namespaces_are_distinct)
{
    write_file("a.cpp", "namespace { struct E {}; } void work();\n"
                        "int main() { try { work(); } catch (E) { return 1; } catch (...) {} }\n");
    write_file("b.cpp", "namespace { struct E {}; } void work() { throw E(); }\n");
    run_checked("g++ -g a.cpp b.cpp && ./a.out");
    const char *explanation = run_checked("zcx-lsda --explain a.cpp:2 --throw E a.out");
    assert_contains(explanation, "note: 2 types have this name");
    assert_contains(explanation, "::E: matches\n");
    assert_contains(explanation,
                    "::E: does not match, as it is a different type of the same name\n");
}

Test(type_matching, ada_names_match_in_any_letter_case)
{
    run_checked("gcc -c " PROGRAMS "table.S -D_ZTIi=pack__oops -D_ZTIc=constraint_error "
                "-D__gxx_personality_v0=__gnat_personality_v0");
    static const char *const cases[][2] = {
        {"Pack.OOPS", "catch pack.oops: matches"},
        {"Standard.Constraint_Error", "catch constraint_error: matches"},
        {"Pack.Other", "catch pack.oops: does not match"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *explanation =
            run_checked("zcx-lsda --explain 0xe --throw %s table.o", cases[i][0]);
        assert_contains(explanation, cases[i][1]);
        assert_lacks(explanation, "note:");
    }
}
