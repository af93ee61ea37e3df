/* Any C keeps its meaning and its warnings. */
#include <string.h>

#include "tests/support/example.h"

TestSuite(dialect, .init = enter_temporary_directory, .fini = remove_temporary_directory);

#define STRICT                                                                    \
    " -Wall -Wextra -Wshadow -Wconversion -Wcast-qual -Wundef -Wredundant-decls " \
    "-Wstrict-prototypes -Wmissing-prototypes -pedantic -Werror"

TEST_BOTH(dialect, the_header_and_the_lowering_draw_no_warning_in_any_standard)
{
    static const char *const options[] = {"-std=c89",     "-std=gnu89 -O2", "-std=c99",
                                          "-std=c11 -O2", "-std=gnu17 -Os", "-std=c2x -O3"};
    const char *path = SOURCE_ROOT "/tests/language/programs/every_form.c";
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        run_checked("zcx-cc %s %s" STRICT " '%s'", compiler->command, options[i], path);
        check_program("./a.out", read_expected_output(path));
    }
}

static unsigned count_occurrences(const char *text, const char *part)
{
    unsigned count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

TEST_BOTH(dialect, each_user_warning_comes_once_at_its_line)
{
    write_file("a.c", "#include <zcx.h>\n"
                      "#define SAME(a, b) ((a) == (b))\n"
                      "int g(int);\n"
                      "static void never_called(void) {}\n"
                      "int f(int n, long wide)\n"
                      "{\n"
                      "    int unset;\n"
                      "    zcx_defer { int id; g(wide); }\n"
                      "    if (SAME(n, 1)) return 1;\n"
                      "    if (n == 2) return g(unset);\n"
                      "    zcx_try g(n); zcx_catch_all() return 3;\n"
                      "}\n");
    const char *warnings =
        run_shell("zcx-cc %s -O2 -Wall -Wconversion -c a.c", compiler->command).err;
    static const struct {
        const char *location;
        unsigned count;
    } expected[] = {{":4:", 1}, {":8:", 2}, {":10:", 1}, {":12:", 1}, {":", 5}};
    g_auto(GStrv) lines = g_strsplit(warnings, "\n", -1);
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        unsigned count = 0;
        for (char **line = lines; *line; line++)
            count += g_str_has_prefix(*line, format_text("a.c%s", expected[i].location)) &&
                     count_occurrences(*line, "warning: ");
        cr_assert_eq(count, expected[i].count, "at %s in:\n%s", expected[i].location, warnings);
    }
    cr_assert_eq(run_shell("zcx-cc %s -Werror=return-type -c a.c -o b.o", compiler->command).status,
                 1);
    cr_assert(!file_exists("b.o"));
}

TEST_BOTH(dialect, valid_edge_cases_draw_no_diagnostic)
{
    write_file(
        "a.c",
        "#include <zcx.h>\nzcx_throws(zcx_error) int g(int);\n"
        "static int valid(int n) { return n > 0; }\n"
        "zcx_noexcept int size(void) { return sizeof(g(1)) + _Generic(g(2), int: 1); }\n"
        "zcx_noexcept int hidden(int g(int)) { return g(1); }\n"
        "void empty(int n) { zcx_require(valid(n)); zcx_try g(n); zcx_catch_all(); zcx_finally; }\n"
        "int shared(int n) { zcx_defer { static int count; g(count++); } return g(n); }\n"
        "void computed(void) { zcx_defer { void *to[] = {&&a, &&b}; goto *to[g(0)];\n"
        "  a: g(1); b: g(2); } g(3); }\n"
        "int by_asm(void) { zcx_defer { __asm__ goto(\"\" :::: a); g(1); a: g(2); } return g(0); "
        "}\n");
    run_checked("zcx-cc %s --zcx-contracts=ignore -Wall -Wextra -c a.c", compiler->command);
}

Test(dialect, gcc_middle_end_messages_have_the_users_names_and_come_once)
{
    write_file("a.c", "#include <zcx.h>\n#pragma message \"hello\"\n"
                      "__attribute__((warn_unused_result)) int id(void);\n"
                      "void f(void) { zcx_defer id(); }\n");
    const char *messages = run_shell("LC_ALL=C.UTF-8 zcx-cc gcc -c a.c").err;
    /* The quotation marks depend on how gcc was built. */
    cr_assert(g_regex_match_simple("value of ('|\u2018)id('|\u2019)", messages, 0, 0), "%s",
              messages);
    cr_assert_eq(count_occurrences(messages, "message: hello"), 1, "%s", messages);
    assert_contains(run_shell("zcx-cc gcc -fdiagnostics-color -c a.c").err, "[Kid\x1b");
}

TEST_BOTH(dialect, files_as_people_save_them_build_alike)
{
    static const char *const variants[] = {"sed 's/$/\\r/' a.c",
                                           "printf '\\357\\273\\277'; cat a.c",
                                           "printf '/* caf\\351 */'; cat a.c",
                                           "sed 's/zcx_catch/zcx_ca\\\\\\ntch/' a.c",
                                           "printf %s \"$(cat a.c)\"",
                                           "sed 's/    /\\t\\f/' a.c"};
    write_file("a.c",
               "#include <stdio.h>\n#include <zcx.h>\nzcx_exception(größe, zcx_error, int 值;);\n"
               "zcx_throws(größe) void wirf_ü(void) { zcx_throw(größe, .值 = 3); }\n"
               "int main(void) {\n    zcx_try wirf_ü();\n    zcx_catch(größe, é) printf(\"%s %d "
               "%s\", zcx_name(é), é->值, zcx_file(é));\n}\n");
    static const char path[] = "a b/it's \"é\" $x\\n.c";
    g_autofree char *quoted = g_shell_quote(path);
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        run_checked("mkdir -p 'a b'; { %s; } >%s; zcx-cc %s -g -Wall %s", variants[i], quoted,
                    compiler->command, quoted);
        check_program("./a.out", format_text("größe 3 %s", path));
    }
    assert_contains(
        run_shell("echo 'zcx_defer;' >>%s; zcx-cc %s %s", quoted, compiler->command, quoted).err,
        format_text("%s:9:1: error", path));
}

TEST_BOTH_LEVELS(dialect, old_and_gnu_forms_keep_their_meaning)
{
    write_file(
        "a.c",
        "#include <complex.h>\n#include <stdarg.h>\n#include <stdio.h>\n#include <zcx.h>\n"
        "typedef int T, Vector __attribute__((vector_size(16)));\n"
        "int g(int n) { if (n < 0) zcx_throw(zcx_error); return n; }\n"
        "old(a, b) int a; char *b; { zcx_defer printf(b); return a; }\n"
        "int (*(row)(int T))[3] { static int z[3]; zcx_defer z[0] = T; return &z; }\n"
        "struct { int a; } unnamed(void) { zcx_defer g(1); __typeof__(unnamed()) r = {3}; return "
        "r; }\n"
        "Vector twice(Vector v) { zcx_defer g(1); return v + v; }\n"
        "double complex turn(void) { zcx_try return 5 * I; zcx_finally g(1); }\n"
        "int second(int n, ...) { va_list l; va_start(l, n); zcx_defer va_end(l);\n"
        "  zcx_try return g(va_arg(l, int)); zcx_catch_all() return va_arg(l, int); }\n"
        "int threaded(int n) { static void *t[] = {&&a, &&b}; zcx_defer g(2); goto *t[n];\n"
        "  a: n++; b: n++; zcx_try g(-1); zcx_catch_all() n += 10; return n; }\n"
        "int duff(int n) { int s = 0; switch (n % 2) { case 0: do { s++;\n"
        "  case 1 ... 2: { zcx_defer s += 10; s++; } } while ((n -= 2) > 0); } return s ?: 1; }\n"
        "int digraphs(void) <% int a<:2:> = <%1, 8%>; zcx_defer a<:1:> = 0; return a<:1:>; %>\n"
        "int main(void) { int n = old(1, \"old \");\n"
        "  printf(\"%d %d %d %d %g %d %d %d %d\", n, (*row(2))[0], unnamed().a, "
        "twice((Vector){2})[0],\n"
        "         __imag__ turn(), second(2, -1, 6), threaded(0), duff(4), digraphs()); }\n");
    run_checked("zcx-cc %s -std=gnu17 -w -Wno-implicit-int a.c", compiler->command);
    check_program("./a.out", "old 1 2 3 4 5 6 12 24 8");
}

Test(dialect, nested_functions_and_openmp_work_with_gcc)
{
    write_file(
        "a.c",
        "#include <zcx.h>\nint main(void) { int sum = 0;\n"
        "int odd(int n) { zcx_try { if (n % 2) zcx_throw(zcx_error); } zcx_catch_all() return n; "
        "return 0; }\n"
        "#pragma omp parallel for reduction(+ : sum)\n"
        "for (int id = 0; id < 10; id++) { zcx_defer sum += odd(id); }\nreturn sum != 25; }\n");
    run_checked("zcx-cc gcc -O2 -fopenmp a.c && ./a.out");
}

Test(dialect, with_gcc_designators_that_cannot_be_regrouped_are_refused)
{
    static const char *const lists[] = {"[0][1][0] = 1, 2", "[0] = {{1}}, [0][1][1] = 2",
                                        "[A ... 1][0] = {(long)&(int){1}}, [B][1] = {2}"};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        write_file("a.c", format_text("#include <zcx.h>\nenum { A, B = A };\nlong grid[2][2][2] = "
                                      "{%s};\nvoid f(void) { zcx_defer f(); }\n",
                                      lists[i]));
        CommandResult outcome = run_shell("zcx-cc gcc -c a.c");
        cr_assert_eq(outcome.status, 1);
        assert_contains(outcome.err, "a.c:3:");
        assert_contains(outcome.err, "write this list as");
    }
}

/* With an annotated function added, the others must be the plain compiler's, to the instruction. */
static void check_same_code(const Compiler *compiler, const char *options, const char *text)
{
    /* Both go through assembly text, for which clang picks other encodings. Local names may differ.
     */
    static const char listing[] =
        "-w -ffunction-sections -fdata-sections -S a.c && clang-22 -c a.s && objdump -dr "
        "--no-addresses --no-show-raw-insn a.o | "
        "awk '/^Disassembly/ { shown = !/added/ } shown' | sed 's/\\.L[A-Za-z_.]*[0-9]*//; "
        "s/\\.[0-9]*\\b//g; s/str[.0-9]*[-+]0x.*//'";
    write_file("a.c", text);
    const char *expected =
        run_checked("%s -fexceptions %s %s", compiler->command, options, listing);
    cr_assert_gt(strlen(expected), 1000);
    write_file("a.c", format_text("%s\n#include <zcx.h>\nvoid elsewhere(void);\nvoid added(void) { "
                                  "zcx_defer elsewhere(); elsewhere(); }\n",
                                  text));
    write_file("expected", expected);
    run_checked("zcx-cc %s %s %s >actual", compiler->command, options, listing);
    assert_same(run_checked("diff -B expected actual | head -20; zcx-lsda --check a.o >/dev/null"),
                "");
}

FOR_COMPILERS(dialect, third_party_code_compiles_to_the_same_instructions, {"gcc"}, {"clang-22"})
{
    check_same_code(compiler, "-O0 -no-integrated-cpp -I/usr/share/duktape",
                    "#include <duktape.c>");
    check_same_code(compiler, "-O1",
                    "#define STB_IMAGE_IMPLEMENTATION\n#include <stb/stb_image.h>");
    check_same_code(compiler, "-O0 -no-integrated-cpp",
                    "#define STB_TRUETYPE_IMPLEMENTATION\n#define STB_SPRINTF_IMPLEMENTATION\n"
                    "#include <stb/stb_truetype.h>\n#include <stb/stb_sprintf.h>");
    for (int seed = 1; seed <= 3; seed++)
        check_same_code(compiler, "-O1 -I/usr/include/csmith",
                        run_checked("csmith --seed %d", seed));
}
