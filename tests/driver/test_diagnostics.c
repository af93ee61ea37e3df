/* An annotated file gets the plain compiler's diagnostics, no more and no fewer. */
#include <jansson.h>
#include <string.h>

#include "tests/support/example.h"

TestSuite(diagnostics, .init = enter_temporary_directory, .fini = remove_temporary_directory);

/* Each annotation has a line of its own, so the excerpts are the same without it. */
static const char to_plain_c[] = "sed -i 's/^zcx_defer.*//; s/^zcx_try/if (g(0))/; "
                                 "s/^zcx_catch_all.*/else/; s/^zcx_catch.*/else if (g(1))/'";

#define PROLOGUE "#include <zcx.h>\nint g(int);\n"
#define DEFER "zcx_defer (void)0;\n"

/* Warnings from the preprocessor, the parser and the optimiser, and some that macros or comments
 * suppress. */
static const char mixed_source[] =
    PROLOGUE "#include \"header.h\"\n"
             "#warning from the preprocessor\n"
             "#pragma message \"hello\"\n"
             "#define SAME(a, b) ((a) == (b))\n"
             "#define NEGATIVE(a) ((a) < 0u)\n"
             "static void never_called(void) {}\n"
             "int f(int n, long wide, int id)\n{\n"
             "    int unset;\n" DEFER "    if (SAME(n, n) && NEGATIVE(wide))\n"
             "        return wide;\n"
             "    switch (n) {\n"
             "    case 1:  g(1); /* fall through */\n"
             "    case 2:  g(2);\n"
             "    case 3:  return  g(unset);\n"
             "    }\n"
             "    if (n)\n        g(1);\n        g(2);\n}\n"
             "int *escape(void)\n{\n    int local = 0;\n" DEFER "    return &local;\n}\n"
             "int overflow(void)\n{\n    char buffer[4];\n" DEFER
             "    store(buffer);\n    return g(buffer[0]);\n}\n";

static void write_source(const char *source)
{
    write_file("header.h", "static inline void store(char *to)\n{\n    int unused;\n"
                           "    to[0] = 1;\n    to[10] = 1;\n}\n");
    write_file("a.c", source);
}

typedef struct {
    CommandResult actual, expected;
} Comparison;

static Comparison compile_both_ways(const Compiler *compiler, const char *source,
                                    const char *arguments)
{
    write_source(source);
    CommandResult actual = run_shell("zcx-cc %s %s", compiler->command, arguments);
    run_checked("%s a.c", to_plain_c);
    return (Comparison){actual,
                        run_shell("%s -D__ZCX__ -fexceptions -isystem \"$BUILD/include\" %s",
                                  compiler->command, arguments)};
}

/* Returns the diagnostics. */
static const char *assert_same_as_plain(const Compiler *compiler, const char *source,
                                        const char *options)
{
    Comparison result = compile_both_ways(compiler, source, format_text("%s -c a.c", options));
    cr_assert_str_eq(result.actual.err, result.expected.err, "%s %s gave:\n%s\nexpected:\n%s",
                     compiler->command, options, result.actual.err, result.expected.err);
    cr_assert_eq(result.actual.status, result.expected.status, "with %s", options);
    return result.actual.err;
}

static bool is_clang(const Compiler *compiler)
{
    return g_str_has_prefix(compiler->command, "clang");
}

TEST_BOTH(diagnostics, the_text_and_the_status_are_the_plain_compilers)
{
    static const char *const options[] = {
        "",
        "-O2 -Wall -Wextra -Wconversion -Wunused-macros",
        "-O2 -Wall -Wextra -Werror -fdiagnostics-color=always",
        "-Wall -Werror=return-type -fmessage-length=60",
        "-Wall -Werror=unused-variable -Wfatal-errors",
        "-std=c11 -pedantic-errors",
        "-Wall -fsyntax-only -Wno-unused-command-line-argument",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        assert_contains(assert_same_as_plain(compiler, mixed_source, options[i]), "a.c:");
    assert_same_as_plain(compiler, mixed_source,
                         is_clang(compiler) ? "-Weverything" : "-Wall -Werror -fmax-errors=2");
}

TEST_BOTH(diagnostics, the_blocks_of_the_lowered_text_hide_nothing)
{
    assert_contains(
        assert_same_as_plain(compiler, PROLOGUE "void f(int n)\n{\n" DEFER "    long n;\n}\n", ""),
        "error: ");
    assert_contains(assert_same_as_plain(
                        compiler, PROLOGUE "void f(void)\n{\n    g(0);\n" DEFER "    int n;\n}\n",
                        "-Wdeclaration-after-statement"),
                    "warning: ");
}

TEST_BOTH(diagnostics, macros_and_comments_still_suppress_warnings)
{
    static const char body[] = "#define SAME(a, b) ((a) == (b))\n"
                               "int f(int n)\n{\n" DEFER "    switch (n) {\n"
                               "    case 1: g(1); /* fall through */\n"
                               "    case 2: return SAME(n, n);\n"
                               "    }\n    return 0;\n}\n";
    const char *option = is_clang(compiler) ? "tautological-compare" : "implicit-fallthrough";
    const char *options[] = {"-O2 -Wall -Wextra -Werror", format_text("-Werror=%s", option)};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        assert_same(assert_same_as_plain(compiler, format_text(PROLOGUE "%s", body), options[i]),
                    "");
    write_source(format_text(PROLOGUE "#pragma GCC diagnostic error \"-W%s\"\n%s", option, body));
    run_checked("rm a.o; zcx-cc %s -Wextra -c a.c && nm a.o | grep -q 'T f'", compiler->command);
}

TEST_BOTH(diagnostics, control_flow_through_clauses_is_analysed)
{
    static const char source[] =
        PROLOGUE "int complete(int n)\n{\nzcx_try\n    return g(n);\n"
                 "zcx_catch(zcx_logic_error, e)\n    return 1;\n"
                 "zcx_catch_all()\n    return 2;\n}\n"
                 "int incomplete(int n)\n{\nzcx_try\n    return g(n);\n"
                 "zcx_catch(zcx_logic_error)\n    return 1;\n"
                 "zcx_catch_all(e)\n    g(n / 0);\n}\n"
                 "int assigned(int n)\n{\n    int value;\nzcx_try\n    value = g(n);\n"
                 "zcx_catch_all(e)\n    value = 0;\nreturn value;\n}\n";
    const char *messages = assert_same_as_plain(compiler, source, "-O2 -Wall");
    assert_contains(messages, "-Wreturn-type");
    assert_contains(messages, "by zero");
}

TEST_BOTH(diagnostics, a_warning_in_a_cleanup_comes_once_in_any_kind_of_source)
{
    write_file("a.c", PROLOGUE "int f(long wide)\n{\n    zcx_errdefer g(1 / 0);\n"
                               "    zcx_defer g(wide);\n"
                               "    if (g(1))\n        return 1;\n    return 2;\n}\n");
    static const char *const inputs[] = {"a.c", "-std=c89 -pedantic a.c", "a.i", "-x c - <a.c"};
    run_checked("zcx-cc %s -E a.c -o a.i", compiler->command);
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++)
        assert_same(
            run_checked("zcx-cc %s -Wall -Wconversion -c -o a.o %s 2>&1 | grep 'warning: ' | "
                        "cut -d: -f2 | sort | xargs",
                        compiler->command, inputs[i]),
            /* Without stand-ins, clang does not analyse an errdefer. */
            is_clang(compiler) && g_str_equal(inputs[i], "a.i") ? "6\n" : "5 6\n");
}

static const char every_macro[] =
    "#include <zcx.h>\n"
    "zcx_exception(parse_error, zcx_runtime_error);\n"
    "int g(int);\nint f(int);\nzcx_noexcept int safe(void);\n"
    "zcx_throws(parse_error) void fail(int);\n"
    "void fail(int n) { if (n) zcx_throw(parse_error); }\n"
    "int f(int n)\n{\n"
    "    zcx_defer g(1); zcx_errdefer g(2);\n"
    "    zcx_require(n > 0); zcx_ensure(n > 1);\n"
    "    zcx_release(zcx_attempt(zcx_check_errno(g(zcx_is_noexcept(safe)))));\n"
    "    if (zcx_would_catch(parse_error))\n"
    "        zcx_try g(1); zcx_catch(parse_error) zcx_retry;\n"
    "    zcx_try {\n"
    "        if (g(n)) zcx_jump(done, 1, \"text\");\n"
    "        if (g(n)) zcx_throwf(parse_error, \"%d\", n);\n"
    "        return g(n);\n"
    "    } zcx_when(done, int count, const char *text) {\n"
    "        return count + *text;\n"
    "    } zcx_catch(parse_error, e) {\n"
    "        zcx_rethrow();\n"
    "    } zcx_catch_all(e) {\n"
    "        return !zcx_as(e, parse_error);\n"
    "    } zcx_finally {\n"
    "        g(3);\n"
    "    }\n}\n";

static const char *get_all_warnings(const Compiler *compiler)
{
    return is_clang(compiler)
               ? "-Weverything -Werror"
               : "-Wall -Wextra -pedantic-errors -Wshadow -Wconversion -Wcast-qual -Wpadded "
                 "-Wzero-as-null-pointer-constant -Wjump-misses-init -Wswitch-default -Wc++-compat "
                 "-Wduplicated-cond -Wduplicated-branches -Wlogical-op -Wredundant-decls -Wundef "
                 "-Wbad-function-cast -Wc90-c99-compat -Wc11-c23-compat -Wc23-c2y-compat "
                 "-Wnull-dereference -Wcast-align=strict -Wuseless-cast -Wunused-macros -Werror";
}

TEST_BOTH(diagnostics, the_macros_draw_no_warning)
{
    write_file("a.c", every_macro);
    write_file("throw.c", "#include <zcx.h>\nzcx_exception(oops, zcx_error);\nvoid f(int);\n"
                          "void f(int n) { if (n) zcx_throw(oops); zcx_require(n < 1); }\n");
    static const char *const options[] = {"-O2", "-std=c89", "-std=c11 -I\"$BUILD/include\""};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        run_checked("zcx-cc %s %s %s -c a.c throw.c", compiler->command, get_all_warnings(compiler),
                    options[i]);
    /* As in an editor. */
    run_checked(
        "%s -Wall -Wextra -pedantic -Wno-dangling-else -I\"$BUILD/include\" -fsyntax-only a.c",
        compiler->command);
    run_checked("%s %s -I\"$BUILD/include\" -fsyntax-only throw.c", compiler->command,
                get_all_warnings(compiler));
}

TEST_BOTH(diagnostics, the_stand_ins_accept_every_valid_program)
{
    write_file("c89.c", PROLOGUE "int f(int n)\n{\n    int e = 1;\n"
                                 "    zcx_try g(n); zcx_catch_all(x) g(!x);\n"
                                 "    zcx_try g(n); zcx_catch_all(x) g(!x);\n"
                                 "    switch (n) {\n    case 0: g(e); /* fall through */\n"
                                 "    default: zcx_try g(n); zcx_catch_all(x) g(!x);\n    }\n"
                                 "    return e;\n}\n");
    run_checked("zcx-cc %s -std=c89 -pedantic-errors -Wall -Wextra -Wshadow -Werror -c c89.c",
                compiler->command);
    write_file("c2y.c", PROLOGUE "void f(int n)\n{\nouter:\n    while (g(n)) {\n"
                                 "        [[]] zcx_defer g(1);\n"
                                 "        zcx_try g(n);\n"
                                 "        zcx_catch_all(e) { if (g(!e)) continue outer; }\n"
                                 "        zcx_catch(zcx_foreign) break outer;\n    }\n}\n");
    run_checked("zcx-cc %s -std=c2y -Wall -Wextra -Werror -c c2y.c", compiler->command);
    run_checked("%s -std=c2y -Wall -I\"$BUILD/include\" -fsyntax-only c2y.c", compiler->command);
}

TEST_BOTH(diagnostics, a_clean_file_takes_no_extra_run)
{
    write_file("a.c", PROLOGUE "int f(int n)\n{\n    zcx_defer g(1);\n    zcx_try return g(n);\n"
                               "    zcx_catch(zcx_logic_error, e) return zcx_line(e);\n"
                               "    zcx_catch_all() return 2;\n    zcx_finally g(2);\n}\n");
    assert_same(run_checked("zcx-cc --zcx-verbose %s -O2 -Wall -Wextra -Werror -c a.c 2>&1 | "
                            "grep -c '^zcx-cc: %s'",
                            compiler->command, compiler->command),
                "4\n");
}

TEST_BOTH(diagnostics, an_alignment_is_not_taken_for_noexcept)
{
    write_file("a.c", PROLOGUE "__attribute__((aligned(512))) void a(void);\n"
                               "zcx_noexcept __attribute__((aligned(1024))) void b(void);\n"
                               "_Static_assert(!zcx_is_noexcept(a) && zcx_is_noexcept(b), \"\");\n"
                               "void f(void) { zcx_defer g(1); }\n");
    run_checked("zcx-cc %s -Wall -c a.c", compiler->command);
}

/* ---- SARIF ---- */

/* One "line level message" for each result. The text must be exactly one document. */
static const char *list_results(const char *text)
{
    json_error_t error;
    json_t *document = json_loads(text, 0, &error), *results = nullptr;
    cr_assert(json_unpack(document, "{s[{so}!]}", "runs", "results", &results) == 0, "%s in:\n%s",
              error.text, text);
    const char *list = "";
    for (size_t i = 0; i < json_array_size(results); i++) {
        const char *level, *message;
        int line;
        cr_assert(json_unpack(json_array_get(results, i), "{sss{ss}s[{s{s{si}}}]}", "level", &level,
                              "message", "text", &message, "locations", "physicalLocation",
                              "region", "startLine", &line) == 0);
        list = format_text("%s%d %s %s\n", list, line, level, message);
    }
    json_decref(document);
    return list;
}

static const char *get_sarif_options(const Compiler *compiler)
{
    return is_clang(compiler) ? "-fdiagnostics-format=sarif -Wno-sarif-format-unstable"
                              : "-fdiagnostics-format=sarif-stderr";
}

/* clang prints its count of diagnostics after the document. */
static const char *list_stderr_results(const char *text)
{
    return list_results(format_text("%.*s", (int)(strrchr(text, '}') + 1 - text), text));
}

TEST_BOTH(diagnostics, sarif_on_standard_error_is_one_document_with_the_merged_results)
{
    /* The stand-ins draw a warning on the second function. */
    const char *sources[] = {mixed_source,
                             PROLOGUE "void f(int n)\n{\n    int unused;\n" DEFER "}\n"
                                      "int h(int n)\n{\n    int value;\n    if (n) {\nzcx_try\n"
                                      "        value = g(n);\nzcx_catch_all()\n        return 0;\n"
                                      "return value;\n    }\n    return 1;\n}\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
        Comparison result = compile_both_ways(
            compiler, sources[i], format_text("-O2 -Wall %s -c a.c", get_sarif_options(compiler)));
        assert_contains(list_stderr_results(result.actual.err), "unused");
        assert_same(list_stderr_results(result.actual.err),
                    list_stderr_results(result.expected.err));
    }
}

TEST_BOTH(diagnostics, sarif_has_the_generators_errors_and_the_lowered_texts_warnings)
{
    static const char path[] = "\"\u00e9, b\".c";
    write_file(path, PROLOGUE "void f(void) { zcx_defer return; }\n");
    CommandResult outcome =
        run_shell("zcx-cc %s %s -c '%s'", compiler->command, get_sarif_options(compiler), path);
    cr_assert_eq(outcome.status, 1);
    assert_contains(list_results(outcome.err), "3 error 'return' cannot jump out of");

    write_file(path, PROLOGUE "int f(long n) { int unused;\n"
                              "    zcx_try zcx_jump(out, n); zcx_when(out, char c) return c; }\n");
    const char *results =
        list_results(run_shell("zcx-cc %s %s -Wall -Wconversion -c '%s'", compiler->command,
                               get_sarif_options(compiler), path)
                         .err);
    assert_contains(results, "3 warning unused variable");
    assert_contains(results, "4 warning ");
    assert_lacks(results, "__zcx_");
}

Test(diagnostics, gccs_files_have_their_usual_names)
{
    static const char *const arguments[] = {
        "-fdiagnostics-format=sarif-file -c -o out/b.o",
        "-fdiagnostics-add-output=sarif -shared -fPIC -o out/lib.so",
        "-fdiagnostics-set-output=sarif:version=2.1,file=out/log.sarif -shared -fPIC -o lib.so",
        "-fdiagnostics-add-output=sarif -fdiagnostics-add-output=experimental-html -S -dumpdir "
        "out/",
    };
    static const char source[] =
        PROLOGUE "int f(int n)\n{\n    int unused;\n" DEFER "    return n;\n}\n";
    for (size_t i = 0; i < G_N_ELEMENTS(arguments); i++) {
        const char *rest =
            format_text("-Wall %s a.c; ls out; cat out/*.sarif >log; rm out/*", arguments[i]);
        write_source(source);
        CommandResult actual = run_shell("mkdir -p out; zcx-cc gcc %s", rest);
        const char *results = list_results(read_file("log"));
        CommandResult expected = run_shell("%s a.c; gcc -I\"$BUILD/include\" %s", to_plain_c, rest);
        assert_same(actual.out, expected.out);
        assert_same(actual.err, expected.err);
        assert_same(results, list_results(read_file("log")));
    }
}

Test(diagnostics, a_header_that_hides_zcx_does_not_break_a_sarif_file)
{
    write_file("hidden.h", "#include <zcx.h>\n#define LATER zcx_defer\n");
    write_file("a.c", "#include <hidden.h>\nvoid f(void) { LATER return; }\n");
    cr_assert_eq(run_shell("zcx-cc gcc -I. -fdiagnostics-format=sarif-file -c a.c").status, 1);
    assert_contains(list_results(read_file("a.c.sarif")), "2 error 'return' cannot jump");
}

Test(diagnostics, clang_serializes_the_diagnostics_of_the_users_text)
{
    write_source(mixed_source);
    cr_assert_eq(run_shell("zcx-cc clang-22 -Wall --serialize-diagnostics a.dia -c a.c").status, 0);
    assert_contains(run_checked("strings a.dia"), "from the preprocessor");
}

Test(diagnostics, other_output_of_the_compiler_is_kept)
{
    write_source(mixed_source);
    const char *messages = run_shell("zcx-cc gcc -O2 -Wall -fopt-info-inline -c a.c").err;
    assert_contains(messages, "Inlining store");
}
