/* Bad input gets its location, the line with a caret, status 1, and no output file. */
#include <string.h>

#include "tests/support/example.h"

TestSuite(errors, .init = enter_temporary_directory, .fini = remove_temporary_directory);

/* Each is line 4 of a file, and the error is where the "@" stands. */
static const struct {
    const char *line;
    const char *words;
} invalid_lines[] = {
#define BODY(statements) "void f(int n) { " statements " }"
    {BODY("zcx_defer { @return; }"), "'return' cannot jump out of a deferred statement"},
    {BODY("for (;;) zcx_try g(); zcx_finally @break;"), "'break' cannot jump out of a zcx_finally"},
    {BODY("for (;;) { zcx_errdefer @continue; }"), "'continue' cannot jump out of a deferred"},
    {BODY("zcx_defer @goto end; end:;"), "'goto' cannot jump out of a deferred"},
    {BODY("@goto in; zcx_try { in: g(); } zcx_finally g();"), "cannot jump into a zcx_try body"},
    {BODY("zcx_try @goto in; zcx_catch_all() { in: g(); }"), "cannot jump into a catch clause"},
    {BODY("@goto in; zcx_defer { in: g(); }"), "cannot jump into a deferred statement"},
    {BODY("@goto past; zcx_defer g(); past: g();"), "cannot jump into the scope of a defer"},
    {BODY("switch (n) { zcx_try { @case 1: g(); } zcx_catch_all() g(); }"),
     "a switch cannot jump into"},
    {BODY("switch (n) { case 0:; zcx_defer g(); @default: g(); }"), "into the scope of a defer"},
    {BODY("void *p = &&out; zcx_try @goto *p; zcx_catch_all() g(); out:;"),
     "a computed goto cannot"},
    {BODY("{ zcx_defer g(); @__asm__ goto(\"\" :::: out); } out:;"), "an asm goto cannot"},
    {BODY("zcx_try g(); zcx_catch(zcx_runtime_error) g(); @zcx_catch(mine) g();"),
     "hidden by the earlier"},
    {BODY("zcx_try g(); zcx_catch(mine) g(); @zcx_catch(mine) g();"), "hidden by the earlier"},
    {BODY("zcx_try g(); zcx_catch_all() g(); @zcx_catch(mine) g();"),
     "hidden by the zcx_catch_all"},
    {BODY("@zcx_rethrow();"), "outside a catch clause"},
    {BODY("zcx_try g(); zcx_catch_all() g(); zcx_finally @zcx_rethrow();"),
     "outside a catch clause"},
    {BODY("@zcx_try { g(); }"), "needs a zcx_catch, zcx_catch_all or zcx_finally"},
    {BODY("g(); @zcx_catch(mine) g();"), "has no zcx_try before it"},
    {BODY("zcx_try g(); zcx_finally g(); @zcx_catch(mine) g();"), "must be last"},
    {BODY("zcx_try g(); zcx_catch(@unknown) g();"), "'unknown' is not an exception type"},
    {BODY("zcx_try g(); @zcx_catch(mine e) g();"), "expected zcx_catch(type) or"},
    {BODY("zcx_try g(); @zcx_catch_all g();"), "expected zcx_catch_all() or"},
    {BODY("@zcx_defer"), "needs a statement"},
    {BODY("@zcx_defer int m = n;"), "not a declaration"},
    {BODY("n = 1 + @zcx_try 2;"), "cannot appear inside an expression"},
    {BODY("zcx_try @zcx_retry; zcx_finally g();"), "no catch clause around it"},
    {BODY("zcx_try g(); zcx_catch_all() { zcx_defer @zcx_retry; }"),
     "cannot jump out of a deferred"},
    {BODY("zcx_try @zcx_jump(out); zcx_when(other) g();"), "with a zcx_when of that name"},
    {BODY("zcx_try g(); zcx_when(out) @zcx_jump(out);"), "with a zcx_when of that name"},
    {BODY("zcx_try @zcx_jump(out, 1, 2); zcx_when(out, int a) g();"), "must be 1, not 2"},
    {BODY("zcx_try { zcx_defer @zcx_jump(out); } zcx_when(out) g();"),
     "cannot jump out of a deferred"},
    {BODY("zcx_try g(); zcx_when(out) g(); @zcx_when(out) g();"), "hidden by an earlier"},
    {BODY("zcx_try g(); @zcx_when(out, int) g();"), "expected zcx_when(name)"},
    {"zcx_noexcept void f(void) { @zcx_throw(mine); }",
     "mine would leave 'f', which is declared zcx_noexcept"},
    {"zcx_throws(mine) void f(void) { @zcx_throw(zcx_runtime_error); }",
     "does not list it in zcx_throws"},
    {"zcx_throws(mine) void h(void); zcx_noexcept void f(void) { @h(); }",
     "mine from the call of 'h' would leave 'f'"},
    {"zcx_throws(mine) void h(void); zcx_throws(zcx_logic_error) void f(void) { zcx_try @h(); "
     "zcx_catch_all() zcx_rethrow(); }",
     "mine from the call of 'h'"},
    {"zcx_noexcept void f(void) { zcx_try g(); zcx_catch(mine) @zcx_rethrow(); }",
     "mine would leave 'f'"},
    {"zcx_throws(mine) void f(void); @zcx_noexcept void f(void);", "disagrees with an earlier one"},
    {"zcx_throws(@unknown) void f(void);", "is not an exception type"},
    {"zcx_throws(mine) void h(void); zcx_noexcept void f(void) { (*@h)(); }", "the call of 'h'"},
    {BODY("__label__ out; void h(void) { @goto out; } { zcx_defer g(); h(); } out:;"),
     "from a nested function out of the scope of a defer"},
    {"@zcx_noexcept int number;", "only appear before a function"},
    {"@zcx_defer g();", "only appear inside a function"},
    {"__attribute__((nothrow)) void f(void) { @zcx_throw(mine); }", "declared nothrow"},
};

static CommandResult compile_line(const Compiler *compiler, const char *line)
{
    write_file("bad.c", format_text("#include <zcx.h>\nzcx_exception(mine, zcx_runtime_error, int "
                                    "code;);\nvoid g(void);\n%s\n",
                                    line));
    CommandResult outcome = run_shell("zcx-cc %s -c bad.c", compiler->command);
    cr_assert_eq(outcome.status, 1, "%s\ngave status %d\n%s", line, outcome.status, outcome.err);
    assert_same(run_checked("ls"), "bad.c\n");
    return outcome;
}

TEST_BOTH(errors, misplaced_annotations_are_shown_with_a_caret)
{
    for (size_t i = 0; i < G_N_ELEMENTS(invalid_lines); i++) {
        int column = (int)strcspn(invalid_lines[i].line, "@");
        const char *line = format_text("%.*s%s", column, invalid_lines[i].line,
                                       invalid_lines[i].line + column + 1);
        const char *message = compile_line(compiler, line).err;
        assert_contains(message, format_text("bad.c:4:%d: error: ", column + 1));
        assert_contains(message, invalid_lines[i].words);
        assert_contains(message, format_text("    4 | %s\n      | %*s^\n", line, column, ""));
    }
}

TEST_BOTH(errors, the_compilers_own_errors_do_not_mention_the_lowering)
{
    static const char *const lines[] = {
        BODY("zcx_try { missing++; } zcx_finally g();"),
        BODY("zcx_try g(); zcx_catch(mine, id) id->missing++;"),
        BODY("zcx_defer n = ;"),
        BODY("zcx_defer g(); g() g();"),
        BODY("zcx_defer g(); {"),
        BODY("zcx_defer g(); zcx_throw(mine, .missing = 1);"),
        "int *f(void) { zcx_defer g(); return 1.5; }",
        BODY("zcx_try zcx_jump(out, 1.5); zcx_when(out, char *p) g();"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        const char *message = compile_line(compiler, lines[i]).err;
        assert_contains(message, "bad.c:4:");
        static const char *const traces[] = {"@try", "@catch",          "bjective",
                                             "objc", "__zcx_temporary", "<stdin>"};
        for (size_t j = 0; j < G_N_ELEMENTS(traces); j++)
            assert_lacks(message, traces[j]);
    }
}

TEST_BOTH(errors, a_message_is_checked_against_its_format)
{
    write_file("a.c", "#include <zcx.h>\nvoid f(void) { zcx_throwf(zcx_error, \"%s\", 1); }\n");
    assert_contains(run_shell("zcx-cc %s -Wall -c a.c", compiler->command).err, "-Wformat");
}

TEST_BOTH(errors, a_jumps_values_are_checked_as_arguments_are)
{
    write_file("a.c",
               "#include <zcx.h>\n"
               "int f(void) { zcx_try zcx_jump(out, \"text\"); zcx_when(out, int n) return n; }\n");
    assert_contains(run_shell("zcx-cc %s -c a.c", compiler->command).err, "-Wint-conversion");
}

TEST_BOTH(errors, a_plain_compiler_names_the_driver_but_an_editor_sees_no_error)
{
    static const char *const bodies[] = {
        BODY("zcx_try g(); zcx_catch(zcx_error, e) zcx_rethrow(e);"),
        BODY("zcx_defer g();"),
        BODY("zcx_throw(zcx_error);"),
        BODY("zcx_try g(); zcx_finally g();"),
        "zcx_noexcept " BODY("g();"),
        "zcx_throws(zcx_error) " BODY("g();")};
    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++) {
        write_file("a.c", format_text("#include <zcx.h>\nvoid g(void);\n%s\n", bodies[i]));
        run_checked("%s -Wall -I\"$BUILD/include\" -fsyntax-only a.c", compiler->command);
        CommandResult outcome = run_shell("%s -O2 -I\"$BUILD/include\" -c a.c", compiler->command);
        cr_assert_neq(outcome.status, 0);
        assert_contains(outcome.err, "zcx-cc");
    }
}

Test(errors, nesting_past_the_limit_is_refused)
{
    g_autofree char *opening = g_strnfill(200000, '{'), *closing = g_strnfill(200000, '}');
    const char *line = format_text(BODY("zcx_defer g(); %s%s"), opening, closing);
    assert_contains(compile_line(&(Compiler){"gcc"}, line).err,
                    "nested more than 1000 levels deep");
}

Test(errors, a_missing_compiler_is_named)
{
    write_file("a.c", "int a;\n");
    assert_contains(run_shell("ZCX_CC=no-such-cc zcx-cc -c a.c").err,
                    "cannot run the compiler 'no-such-cc'");
    assert_contains(run_shell("zcx-cc gcc-99 -c a.c").err, "cannot run the compiler 'gcc-99'");
    assert_contains(run_shell("ZCX_CC=zcx-cc zcx-cc -c a.c").err, "is zcx-cc itself");
}
