/* What a large build needs: one compiler run for most files, preprocessing on another machine, and
 * a compilation database. */
#include <string.h>

#include "tests/support/example.h"

static void write_headers(void)
{
    enter_temporary_directory();
    run_checked("mkdir include system");
    write_file("include/error.h",
               "#pragma once\n#include <zcx.h>\nzcx_exception(oops, zcx_error, int code;);\n"
               "/* zcx_try in a comment */\n#define TRY \\\n zcx_try\n#define GUARD TRY\n"
               "#define RAISE(number) zcx_throw(oops, .code = number)\n"
               "#define PURE __attribute__((pure))\nPURE int compute(int);\nvoid fail(void);\n");
    write_file("fail.c", "#include <error.h>\nconst char text[] = \"zcx_defer\";\n"
                         "void fail(void) { if (compute(1)) RAISE(CODE); }\n");
    write_file("main.c", "#include <error.h>\n#include <stdio.h>\n"
                         "int compute(int n) { return n; }\n"
                         "int main(void) { GUARD fail(); zcx_catch(oops, e)\n"
                         "printf(\"%d %s:%d\", e->code, zcx_file(e), zcx_line(e)); }\n");
}

TestSuite(large_builds, .init = write_headers, .fini = remove_temporary_directory);

#define OPTIONS " -Iinclude -DCODE=7 "

static const char *list_runs(const Compiler *compiler, const char *arguments)
{
    return run_checked("zcx-cc %s --zcx-verbose" OPTIONS "-c %s 2>&1", compiler->command,
                       arguments);
}

TEST_BOTH(large_builds, a_file_that_only_declares_or_throws_takes_one_run)
{
    write_file("keywords.c", "#include <zcx/keywords.h>\nvoid f(void) { throw(zcx_error); }\n");
    write_file("code.c", "int get_code(void) { return 1; }\n");
    static const char *const arguments[] = {"fail.c", "-Wall -Werror -MD fail.c code.c",
                                            "keywords.c", "-include zcx/lua.h code.c"};
    for (size_t i = 0; i < G_N_ELEMENTS(arguments); i++) {
        const char *runs = list_runs(compiler, arguments[i]);
        cr_assert_eq(strchr(runs, '\n'), strrchr(runs, '\n'), "%s", runs);
    }
    assert_contains(read_file("fail.d"), "include/error.h");
    assert_lacks(list_runs(compiler, "main.c"), "__ZCX_ASSUME");
}

/* In C89, several of these would be implicit declarations. */
TEST_BOTH(large_builds, an_annotation_that_the_scan_misses_still_reaches_the_generator)
{
    static const char *const statements[] = {"JOIN(zcx_, defer) (n++);",
                                             "JOIN(zcx_, errdefer) (n++);",
                                             "JOIN(zcx_, ensure)(n);",
                                             "JOIN(zcx_, on_exception)(zcx_error);",
                                             "(void)JOIN(zcx_, attempt)(n);",
                                             "} JOIN(zcx_, noexcept) g() {",
                                             "} JOIN(zcx_, throws)(zcx_error) int g() {"};
    for (size_t i = 0; i < G_N_ELEMENTS(statements); i++) {
        write_file("a.c", format_text("#include <zcx.h>\n#define JOIN(a, b) a##b\n"
                                      "void f(int n) { %s }\n",
                                      statements[i]));
        const char *runs = list_runs(compiler, "-std=gnu89 -w a.c");
        assert_contains(runs, "__ZCX_ASSUME_UNANNOTATED__");
        assert_contains(runs, "objective-c");
        assert_lacks(runs, "unavailable");
    }
}

TEST_BOTH(large_builds, a_file_that_only_throws_keeps_its_errors)
{
    static const char *const functions[] = {
        "int compute(int n) { RAISE(n); }", "[[gnu::const]] int f(int n) { RAISE(n); }",
        "__attribute__((cold, nothrow)) void f(void)\n{\nif (1) { RAISE(1); }\n}",
        "#include <stdlib.h>\nvoid *malloc(size_t size) { RAISE(1); }"};
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
        write_file("a.c", format_text("#include <error.h>\n%s\n", functions[i]));
        assert_contains(run_shell("zcx-cc %s -std=gnu23" OPTIONS "-c a.c", compiler->command).err,
                        "is declared nothrow, pure or const");
    }
    write_file("a.c", "#include <error.h>\nvoid f(void) { RAISE(missing); }\n");
    CommandResult outcome = run_shell("zcx-cc %s" OPTIONS "-c a.c", compiler->command);
    cr_assert_eq(outcome.status, 1);
    assert_same(outcome.err, run_shell("%s -D__ZCX__ -isystem \"$BUILD/include\"" OPTIONS "-c a.c",
                                       compiler->command)
                                 .err);
}

TEST_BOTH(large_builds, a_file_that_only_throws_uses_the_precompiled_header)
{
    bool is_gcc = g_str_equal(compiler->command, "gcc");
    write_file("all.h", "#include <error.h>\n");
    write_file("caller.c", "zcx_noexcept int g(void);\nint f(void) { return g(); }\n");
    run_checked("zcx-cc %s" OPTIONS "-x c-header all.h -o all.%s", compiler->command,
                is_gcc ? "h.gch" : "pch");
    const char *options =
        is_gcc ? "-H -include all.h"
               : "-Xclang -include-pch -Xclang all.pch -Xclang -include -Xclang all.h";
    assert_contains(list_runs(compiler, format_text("%s fail.c", options)),
                    is_gcc ? "! ./all.h.gch" : "all.pch");
    list_runs(compiler, format_text("%s caller.c", options));
    assert_lacks(list_runs(compiler, format_text("%s main.c", options)), "__ZCX_ASSUME");
}

/* The second step has neither the sources nor their headers, as on another machine. */
static void check_remote_build(const Compiler *compiler, const char *first_options,
                               const char *second_step)
{
    run_checked("rm -rf remote; mkdir remote; set -e; for name in main fail; do "
                "zcx-cc %s" OPTIONS "-E %s $name.c -o remote/$name.i; "
                "(cd remote; cp $name.i $name.c; zcx-cc %s -Wall -Werror -c %s -o $name.o); done; "
                "zcx-cc remote/*.o",
                compiler->command, first_options, compiler->command, second_step);
    check_program(format_text("./a.out # %s", second_step), "7 fail.c:3");
}

Test(large_builds, gcc_compiles_the_output_of_directives_only)
{
    const Compiler *gcc = &(Compiler){"gcc"};
    check_remote_build(gcc, "-fdirectives-only", "-fdirectives-only $name.i");
    check_remote_build(gcc, "-fdirectives-only",
                       "-fpreprocessed -fdirectives-only -x c - <$name.i");
    check_remote_build(gcc, "-fdirectives-only", "-fpreprocessed -fdirectives-only $name.c");
    check_remote_build(gcc, "-g3", "-fpreprocessed $name.c");
    run_checked("zcx-cc gcc" OPTIONS "-fdirectives-only main.c fail.c && ./a.out");
}

Test(large_builds, clang_compiles_the_output_of_rewrite_includes)
{
    const Compiler *clang = &(Compiler){"clang-22"};
    check_remote_build(clang, "-frewrite-includes", "-DCODE=7 $name.c");
    check_remote_build(clang, "-frewrite-includes", "-DCODE=7 -x c - <$name.i");
    check_remote_build(clang, "-frewrite-includes", "-DCODE=7 $name.i");
    check_remote_build(clang, "", "$name.c");
}

TEST_BOTH(large_builds, bear_records_the_users_command)
{
    write_file("Makefile", "CFLAGS = -Wall" OPTIONS "\na.out: main.o fail.o\n\t$(CC) $^\n");
    run_checked("ZCX_CC=%s bear -- make -s CC=zcx-cc", compiler->command);
    check_program("./a.out", "7 fail.c:3");
    const char *database = read_file("compile_commands.json");
    assert_contains(database, "-DCODE=7");
    assert_lacks(database, "__ZCX");
    assert_same(
        run_checked("grep '\"file\"' compile_commands.json | grep -o '[a-z-]*\\.*c*\",*$' | "
                    "tr -d '\",' | sort"),
        "fail.c\nmain.c\n");
    assert_contains(run_checked("clangd-22 --check=main.c --check-locations=false 2>&1"),
                    ", 0 errors");
}
