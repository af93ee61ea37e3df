/* What examples/on_exception.c cannot show: errors, warnings and generated code. */
#include "tests/support/example.h"

TestSuite(on_exception, .init = enter_temporary_directory, .fini = remove_temporary_directory);

/* The first line of `definitions` is line 3 of a.c. */
static void write_source(const char *definitions)
{
    write_file("a.c",
               format_text("#include <zcx.h>\nint work(int); _Noreturn void fail(void);\n%s\n",
                           definitions));
}

TEST_BOTH(on_exception, invalid_uses_are_errors_at_their_line)
{
    static const struct {
        const char *definition, *message;
    } cases[] = {
        {"void f(void) { zcx_on_exception() {} }",
         "expected zcx_on_exception(type) or zcx_on_exception(type, name)"},
        {"void f(void) { zcx_on_exception(work) {} }", "'work' is not an exception type"},
        {"void f(void) { zcx_on_exception(zcx_error) }", "needs a statement after it"},
        {"void f(void) { zcx_on_exception(zcx_error) int n; }", "not a declaration"},
        {"void f(void) { zcx_on_exception(zcx_error) {} else work(0); }", "error"},
        {"void f(void) { zcx_on_exception(zcx_error) {} zcx_finally {} }", "has no zcx_try"},
        {"void f(void) { zcx_on_exception(zcx_error) {} zcx_rethrow(); }", "outside a catch"},
        {"void f(void) { zcx_on_exception(zcx_error, e) {} zcx_keep(e); }", "undeclared"},
        {"void f(void) { zcx_on_exception(zcx_error) work(later); int later = 1; }", "undeclared"},
        {"void f(void) { struct s; zcx_on_exception(zcx_error) {} struct s { enum { A } n; }; }",
         "before the zcx_on_exception too"},
        {"int f(void) { return ({ zcx_on_exception(zcx_error) work(0); work(1); }); }",
         "must end in a jump or a throw"},
        {"zcx_noexcept void f(void) { zcx_on_exception(zcx_fault) {} zcx_throw(zcx_logic_error); }",
         "zcx_logic_error would leave 'f'"},
        {"zcx_noexcept void f(void) { zcx_on_exception(zcx_fault) zcx_throw(zcx_fault); }",
         "zcx_fault would leave 'f'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_source(cases[i].definition);
        CommandResult outcome = run_shell("zcx-cc %s -c a.c", compiler->command);
        cr_assert_eq(outcome.status, 1, "%s", cases[i].definition);
        assert_contains(outcome.err, "a.c:3:");
        assert_contains(outcome.err, cases[i].message);
    }
}

TEST_BOTH_LEVELS(on_exception, only_a_handler_that_falls_off_a_non_void_function_draws_a_warning)
{
    write_source("int falls_off(void) { zcx_on_exception(zcx_error) work(0); return work(1); }\n"
                 "int assigns_later(void) { int step; zcx_on_exception(zcx_error) {\n"
                 "    work(step); fail(); } step = 1; return work(1); }\n"
                 "int leaves_block(void) { { zcx_on_exception(zcx_error) work(0); work(1); }\n"
                 "    return 0; }");
    assert_same(run_checked("zcx-cc %s -Wall -Wextra -c a.c 2>&1 | "
                            "sed -n 's/:[0-9]*: warning:.*\\[/ [/p'",
                            compiler->command),
                "a.c:3 [-Wreturn-type]\n");
}

TEST_BOTH(on_exception, has_the_instructions_of_the_equivalent_try)
{
    static const char *const bodies[] = {
        "zcx_try { for (; step < n; step++) work(step); return 0; }\n"
        "zcx_catch(zcx_system_error, e) return e->code + step;",
        "zcx_on_exception(zcx_system_error, e) return e->code + step;\n"
        "for (; step < n; step++) work(step); return 0;",
    };
    const char *instructions[G_N_ELEMENTS(bodies)];
    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++) {
        write_source(format_text("int f(int n) { int step = 0;\n%s }", bodies[i]));
        instructions[i] =
            run_checked("zcx-cc %s -O2 -c a.c && objdump -d --no-addresses --no-show-raw-insn a.o",
                        compiler->command);
    }
    assert_contains(instructions[0], "call");
    assert_same(instructions[1], instructions[0]);
}
