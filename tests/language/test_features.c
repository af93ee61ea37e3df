/* The forms beyond the core that a printed example cannot show. */
#include <string.h>

#include "tests/support/example.h"

TestSuite(features, .init = enter_temporary_directory, .fini = remove_temporary_directory);

static void write_source(const char *text)
{
    write_file("a.c", format_text("#include <stdio.h>\n#include <zcx.h>\n%s\n", text));
}

static CommandResult build_and_abort(const char *command)
{
    run_checked("zcx-cc %s a.c", command);
    CommandResult outcome = run_shell("exec ./a.out");
    cr_assert_eq(outcome.status, ABORTED, "%s gave %d", command, outcome.status);
    return outcome;
}

/* The instructions of f, without their addresses. */
static const char *disassemble_function(const Compiler *compiler, const char *options,
                                        const char *text)
{
    write_source(text);
    return run_checked("zcx-cc %s -O2 %s -c a.c && objdump -d --no-addresses --no-show-raw-insn "
                       "--disassemble=f a.o | grep '^\t' | grep -v nop",
                       compiler->command, options);
}

TEST_BOTH_LEVELS(features,
                 an_exception_specification_is_enforced_before_any_cleanup_even_when_inlined)
{
    static const char *const specifiers[] = {"zcx_noexcept",
                                             "zcx_throws(zcx_logic_error, zcx_system_error)"};
    for (size_t i = 0; i < G_N_ELEMENTS(specifiers); i++) {
        write_source(format_text(
            "void fail(void) { zcx_defer fputs(\"cleanup\", stderr); zcx_throw(zcx_runtime_error); "
            "}\n"
            "%s static inline __attribute__((always_inline)) void specified(void) { fail(); }\n"
            "int main(void) { zcx_try specified(); zcx_catch_all() return 1; }",
            specifiers[i]));
        const char *report = build_and_abort(compiler->command).err;
        cr_assert(g_str_has_prefix(report, "zcx: uncaught zcx_runtime_error"), "%s", report);
        assert_contains(report, "may not leave specified");
        assert_contains(run_checked("zcx-lsda a.out main"),
                        i ? "allow only zcx_logic_error or zcx_system_error" : "allow nothing");
        run_checked("zcx-lsda --check a.out");
    }
}

TEST_BOTH(features, a_caller_of_a_noexcept_function_has_no_table)
{
    write_source("zcx_noexcept void g(void);\nvoid f(void) { zcx_defer g(); g(); }");
    assert_lacks(run_checked("zcx-cc %s -O2 -S -o - a.c", compiler->command), ".cfi_lsda");
    write_source("zcx_noexcept void g(void);\nzcx_throws(zcx_error) void h(void);\nvoid f(void) { "
                 "g(); h(); }");
    run_checked("zcx-cc %s -c a.c && zcx-cc %s -E a.c -o b.i && zcx-cc %s -c b.i",
                compiler->command, compiler->command, compiler->command);
}

TEST_BOTH(features, a_static_exception_is_the_code_of_a_goto)
{
    const char *with_goto =
        disassemble_function(compiler, "",
                             "int g(int);\nint f(int n) { int at;\n"
                             "for (int i = 0; i < n; i++) if (g(i)) { at = i; goto found; } "
                             "return 0;\nfound: return g(at) + 1; }");
    assert_same(
        disassemble_function(compiler, "",
                             "int g(int);\nint f(int n) {\n"
                             "zcx_try { for (int i = 0; i < n; i++) if (g(i)) zcx_jump(found, i); "
                             "return 0; }\nzcx_when(found, int at) return g(at) + 1; }"),
        with_goto);
    assert_lacks(run_checked("{ nm -u a.o; size -A a.o; } | grep -v personality"), "zcx");
    assert_lacks(run_checked("size -A a.o"), "except_table");
}

TEST_BOTH(features, contracts_have_four_modes)
{
    write_source("int main(int n, char **w) { zcx_try { zcx_ensure(n == 2); } "
                 "zcx_catch(zcx_contract_error) return 5; }");
    cr_assert_eq(run_shell("zcx-cc %s a.c && ./a.out", compiler->command).status, 5);
    run_checked("zcx-cc %s --zcx-contracts=ignore a.c && ./a.out", compiler->command);
    assert_contains(build_and_abort(format_text("%s --zcx-contracts=abort", compiler->command)).err,
                    "zcx_ensure(n == 2) failed");
    assert_contains(run_shell("zcx-cc --zcx-contracts=maybe a.c").err, "unknown option");

    const char *bare = disassemble_function(compiler, "", "int f(int n) { return n; }");
    assert_same(disassemble_function(
                    compiler, "--zcx-contracts=ignore",
                    "int g(void); int f(int n) { zcx_require(g()); zcx_ensure(g()); return n; }"),
                bare);
    assert_same(disassemble_function(compiler, "--zcx-contracts=assume",
                                     "int f(int n) { zcx_require(n > 0); return n > 0 ? n : 7; }"),
                bare);
}

TEST_BOTH_LEVELS(features, with_abort_there_are_no_tables_and_every_throw_aborts)
{
    write_source("void work(int n) { zcx_defer fputs(\"defer \", stderr); if (n) "
                 "zcx_throwf(zcx_error, \"fatal\"); }\n"
                 "int main(void) { zcx_try { work(zcx_would_catch(zcx_error)); work(1); } "
                 "zcx_catch_all() zcx_rethrow(); }");
    cr_assert(
        g_str_has_prefix(build_and_abort(format_text("%s --zcx-abort", compiler->command)).err,
                         "defer zcx: uncaught zcx_error: fatal"));
    assert_lacks(run_checked("size -A a.out"), "except_table");
    assert_lacks(run_checked("nm a.out"), "personality");
}

TEST_BOTH_LEVELS(features, a_backtrace_names_each_function)
{
    write_source("#define KEPT __attribute__((noinline)) static\nvolatile int on = 1;\n"
                 "KEPT int inner(void) { if (on) zcx_throw(zcx_error); return on; }\n"
                 "KEPT int outer(void) { return inner() + on; }\n"
                 "int main(int n, char **w) { if (n > 1) zcx_record_backtraces(1);\n"
                 "  for (int i = 0; i < 100; i++) zcx_try on = outer(); zcx_catch_all(e) if (i == "
                 "99) zcx_print(e, stdout); }");
    run_checked("zcx-cc %s a.c", compiler->command);
    assert_same(run_checked("./a.out"), "zcx_error\n    thrown at a.c:5 in inner\n");
    const char *printed = run_checked("./a.out record");
    cr_assert(g_regex_match_simple("0: inner\\S* \\(./a.out\\+0x\\w+\\)\n +1: outer.*\n +2: main",
                                   printed, 0, 0),
              "%s", printed);
    assert_same(run_checked("ZCX_BACKTRACE=1 ./a.out"), printed);
    assert_same(run_checked("ZCX_BACKTRACE=1 ZCX_CACHE=0 ./a.out"), printed);
}

FOR_COMPILERS(features, hardware_faults_throw, {"gcc -O0"}, {"gcc -O2"}, {"gcc -Os"})
{
    const char *path = SOURCE_ROOT "/tests/language/programs/faults.c";
    run_checked("zcx-cc %s --zcx-faults '%s' -o faults", compiler->command, path);
    check_program("./faults", read_expected_output(path));
    assert_contains(run_shell("zcx-cc clang-22 --zcx-faults '%s'", path).err, "clang cannot");
}

TEST_BOTH_LEVELS(features, a_signal_handlers_throw_does_not_land_between_calls)
{
    write_source(
        "#include <signal.h>\n#include <unistd.h>\nvolatile int on = 1;\n"
        "void on_alarm(int n) { zcx_throw(zcx_error); }\n"
        "__attribute__((noinline)) static void spin(void) { while (on) {} }\n"
        "int main(void) { signal(SIGALRM, on_alarm); ualarm(50000, 0);\n"
        "  zcx_try { fflush(stdout); spin(); fflush(stdout); } zcx_catch_all() return 1; }");
    assert_contains(build_and_abort(compiler->command).err, "no valid landing state");
}

TEST_BOTH(features, the_debug_log_shows_both_phases)
{
    write_file("plain.c", "void pass(void (*f)(void)) { f(); }\n");
    write_source("void pass(void (*)(void));\n"
                 "void fail(void) { zcx_defer fflush(stdout); zcx_throw(zcx_runtime_error); }\n"
                 "int main(void) { zcx_try pass(fail); zcx_catch(zcx_logic_error) return 1; "
                 "zcx_catch_all() return 0; }");
    assert_same(run_checked("zcx-cc %s a.c plain.c && ZCX_TRACE=1 ./a.out 2>&1 | sed 's/ (.*//; "
                            "s/selector [0-9]*/N/'",
                            compiler->command),
                "zcx: throw zcx_runtime_error from a.c:4\n"
                "zcx:   phase 1, search\n"
                "zcx:     fail\n"
                "zcx:       cleanup: noted for phase 2\n"
                "zcx:       no handler here: the search goes on\n"
                "zcx:     pass\n"
                "zcx:       no exception table: the exception passes\n"
                "zcx:     main\n"
                "zcx:       catch zcx_logic_error: does not match\n"
                "zcx:       catch zcx_error: matches\n"
                "zcx:       handler found: the search ends\n"
                "zcx:   phase 2, clean up\n"
                "zcx:     fail\n"
                "zcx:       enter the landing pad with N: the cleanup runs\n"
                "zcx:     fail\n"
                "zcx:       nothing to run: the exception passes\n"
                "zcx:     pass\n"
                "zcx:       no exception table: the exception passes\n"
                "zcx:     main\n"
                "zcx:       enter the landing pad with N: the handler runs\n");
}

FOR_COMPILERS(features, no_copy_overwrites_the_exception_in_a_landing_pad, {"clang-22 -O2"},
              {"clang-22 -O2 -flto -fuse-ld=lld"})
{
    const char *path = SOURCE_ROOT "/tests/language/programs/sunk_copy.c";
    run_checked("zcx-cc %s -std=gnu23 -w '%s'", compiler->command, path);
    check_program("./a.out", read_expected_output(path));
}
