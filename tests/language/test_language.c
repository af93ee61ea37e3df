/* Builds each example in tests/language/examples/ in each way, and compares what it prints. */
#include "tests/support/example.h"
#include "tests/support/lto_compilers.h"

TestSuite(language, .init = enter_temporary_directory, .fini = remove_temporary_directory);

enum { REPEATS = 100 };

FOR_COMPILERS(language, examples_print_what_they_say, {"gcc -O0"}, {"gcc -O1 -fno-pie -no-pie"},
              {"gcc -O2 -g"}, {"gcc -O3 -fPIC"}, {"gcc -Os"}, {"gcc -O0" SANITIZERS},
              {"gcc -O2" SANITIZERS}, {"clang-22 -O0"}, {"clang-22 -O1 -fno-pie -no-pie"},
              {"clang-22 -O2 -g"}, {"clang-22 -O3 -fPIC"}, {"clang-22 -Os"},
              {"clang-22 -O0" SANITIZERS}, {"clang-22 -O2" SANITIZERS})
{
    run_checked("gcc -c \"$SOURCE/tests/support/programs/repeat.c\"");
    g_autoptr(GDir) directory = g_dir_open(SOURCE_ROOT "/tests/language/examples", 0, nullptr);
    unsigned count = 0;
    for (const char *name; (name = g_dir_read_name(directory)); count++) {
        const char *path = format_text(SOURCE_ROOT "/tests/language/examples/%s", name);
        const char *once = read_expected_output(path);
        run_checked("zcx-cc %s -Wall -Wextra -Werror '%s' repeat.o -Wl,--wrap=main -o example",
                    compiler->command, path);
        const char *actual = run_checked("./example");
        cr_assert_str_eq(actual, once, "%s with %s printed:\n%s", name, compiler->command, actual);
        g_autoptr(GString) repeated = g_string_new(nullptr);
        for (int i = 0; i < REPEATS; i++)
            g_string_append(repeated, once);
        check_program(format_text("./example %d %s", REPEATS, name), repeated->str);
    }
    cr_assert_geq(count, 10);
}

/* Each example is one file of a single program, and is called in a try of another file. */
FOR_COMPILERS(language, examples_print_the_same_with_lto, {GCC_LTO " -g -flto-partition=1to1"},
              {CLANG_THIN_LTO})
{
    g_autoptr(GDir) directory = g_dir_open(SOURCE_ROOT "/tests/language/examples", 0, nullptr);
    g_autoptr(GString) caller = g_string_new("#include <zcx.h>\nint main(void) {\n"),
                       expected = g_string_new(nullptr);
    unsigned count = 0;
    for (const char *name; (name = g_dir_read_name(directory)); count++) {
        const char *path = format_text(SOURCE_ROOT "/tests/language/examples/%s", name);
        g_autoptr(GString) text = g_string_new(read_file(path));
        g_string_replace(text, "int main(", format_text("int run_example_%u(", count), 1);
        write_file(name, text->str);
        g_string_append_printf(caller,
                               "int run_example_%u(void); zcx_try run_example_%u(); "
                               "zcx_catch(zcx_logic_error) return 1;\n",
                               count, count);
        g_string_append(expected, read_expected_output(path));
    }
    write_file("caller.c", g_string_append(caller, "}\n")->str);
    run_checked("zcx-cc %s -Wno-return-type *.c -o examples", compiler->command);
    check_program("./examples", expected->str);
}
