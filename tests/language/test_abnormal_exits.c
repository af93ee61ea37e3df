/* Exits that the compiler has no edge for: each is either handled correctly or reported. */
#include <string.h>

#include "tests/support/example.h"

TestSuite(abnormal_exits, .init = enter_temporary_directory, .fini = remove_temporary_directory);

static CommandResult build_and_run(const Compiler *compiler, const char *other_sources,
                                   const char *text)
{
    write_file("a.c", format_text("#include <pthread.h>\n#include <setjmp.h>\n#include <signal.h>\n"
                                  "#include <stdio.h>\n#include <string.h>\n#include <unistd.h>\n"
                                  "#include <zcx.h>\n%s\n",
                                  text));
    run_checked("zcx-cc %s -Wall -Wextra -Werror -pthread a.c %s && zcx-lsda --check a.out",
                compiler->command, other_sources);
    return run_shell("exec ./a.out");
}

static void assert_reported(CommandResult result, const char *reason)
{
    cr_assert_eq(result.status, ABORTED, "status %d, output %s", result.status, result.out);
    assert_contains(result.err, reason);
}

/* The statement stands between two calls that share a landing pad. */
static CommandResult throw_from_signal_handler(const Compiler *compiler, const char *statement)
{
    return build_and_run(
        compiler, "",
        format_text(
            "static void handle_signal(int number) { (void)number; zcx_throw(zcx_error); }\n"
            "static void do_nothing(void) {}\n"
            "void (*volatile work)(void) = do_nothing;\n"
            "const char *volatile unreadable = (const char *)8;\n"
            "volatile size_t length;\n"
            "[[gnu::noinline]] size_t measure(void) { return strlen(unreadable) + 1; }\n"
            "[[gnu::noinline]] size_t measure_and_work(void) { length = strlen(unreadable); "
            "work(); return 1; }\n"
            "[[gnu::nothrow]] size_t renamed(const char *) __asm__(\"str\" \"len\");\n"
            "int main(void) { int progress = 1; signal(SIGSEGV, handle_signal);\n"
            "  zcx_try { work(); progress = 2; %s; progress = 3; work(); }\n"
            "  zcx_catch_all() printf(\"%%d\", progress); }",
            statement));
}

TEST_BOTH_LEVELS(abnormal_exits, a_throw_during_a_nothrow_call_never_lands_with_stale_locals)
{
    assert_reported(throw_from_signal_handler(compiler, "length = strlen(unreadable)"),
                    "declared nothrow");
    assert_reported(throw_from_signal_handler(compiler, "length = renamed(unreadable)"),
                    "declared nothrow");
    assert_same(throw_from_signal_handler(compiler, "length = measure_and_work()").out, "2");
    /* Only an optimising compiler infers that `measure` cannot throw. */
    CommandResult inferred = throw_from_signal_handler(compiler, "length = measure()");
    if (!g_str_equal(inferred.out, "2"))
        assert_reported(inferred, "declared nothrow");
}

TEST_BOTH_LEVELS(abnormal_exits, a_throw_never_passes_a_cleanup_whose_landing_pad_was_dropped)
{
    write_file("main.c",
               "#include <signal.h>\n#include <stdio.h>\n#include <zcx.h>\n"
               "void measure(const char *text, void (*work)(void));\n"
               "static void fail(void) { zcx_throw(zcx_error); }\n"
               "static void do_nothing(void) {}\n"
               "static void handle_signal(int number) { (void)number; fail(); }\n"
               "int main(void) { signal(SIGSEGV, handle_signal);\n"
               "  zcx_try measure(\"\", fail); zcx_catch_all() fputs(\"caught \", stderr);\n"
               "  zcx_try measure((const char *)8, do_nothing); zcx_catch_all() return 1; }\n");
    CommandResult result = build_and_run(compiler, "main.c",
                                         "volatile size_t length;\n"
                                         "static void measure_locked(const char *text) { zcx_defer "
                                         "length = 0; length = strlen(text); }\n"
                                         "void measure(const char *text, void (*work)(void)) { "
                                         "work(); measure_locked(text); work(); }");
    assert_reported(result, "declared nothrow");
    cr_assert(g_str_has_prefix(result.err, "caught zcx: "), "%s", result.err);
}

/* A call that can throw must stay in its call site, however the assembly spells the callee. */
FOR_COMPILERS(abnormal_exits, a_function_that_throws_indirectly_is_not_inferred_nothrow,
              {"gcc -O2 -fPIC -fno-semantic-interposition"}, {"gcc -O2 -fno-plt -masm=intel"},
              {"gcc -O2 -mcmodel=large"}, {"clang-22 -O2 -fPIC -fno-semantic-interposition"},
              {"clang-22 -O2 -fno-plt -masm=intel"}, {"clang-22 -O2 -mcmodel=large"})
{
    write_file("strong.c", "void fail(void);\nvoid replaced(void) { fail(); }\n");
    assert_same(
        build_and_run(
            compiler, "strong.c",
            "volatile int is_failing = 1;\n"
            "[[gnu::noinline]] void fail(void) { if (is_failing) zcx_throw(zcx_error); }\n"
            "void (*volatile pointer)(void) = fail;\n"
            "[[gnu::noinline]] void tail_call(void) { fail(); }\n"
            "[[gnu::noinline]] void computed_call(void) { pointer(); }\n"
            "[[gnu::noinline]] void recurse(int depth) { if (depth) recurse(depth - 1); else "
            "tail_call(); is_failing = 1; }\n"
            "[[gnu::weak]] void replaced(void) {}\n"
            "void in_assembly(void);\n"
            "__asm__(\".text\\n.type in_assembly, @function\\nin_assembly:\\n.cfi_startproc\\n1: "
            "jmp fail@PLT\\n.cfi_endproc\");\n"
            "#define CATCH(call) zcx_try call; zcx_catch_all() count++;\n"
            "int main(void) { int count = 0; CATCH(tail_call()) CATCH(computed_call()) "
            "CATCH(recurse(3))\n"
            "  CATCH(replaced()) CATCH(in_assembly()) printf(\"%d\", count); }")
            .out,
        "5");
}

static CommandResult cancel_thread(const Compiler *compiler, const char *waiting_function)
{
    return build_and_run(
        compiler, "",
        format_text("volatile sig_atomic_t is_waiting;\n%s\n"
                    "static void *run(void *argument) { zcx_defer fputs(\"outer \", stderr); "
                    "wait_forever(); return argument; }\n"
                    "int main(void) { pthread_t thread; pthread_create(&thread, NULL, run, NULL);\n"
                    "  while (!is_waiting) usleep(100);\n"
                    "  pthread_cancel(thread); return pthread_join(thread, NULL); }",
                    waiting_function));
}

TEST_BOTH_LEVELS(abnormal_exits,
                 cancellation_never_skips_the_cleanups_of_a_noexcept_functions_callers)
{
    const char *function = "static void wait_forever(void) { zcx_defer fputs(\"inner \", stderr); "
                           "is_waiting = 1; for (;;) pause(); }";
    CommandResult result = cancel_thread(compiler, format_text("zcx_noexcept %s", function));
    assert_reported(result, "may not leave wait_forever");
    cr_assert(g_str_has_prefix(result.err, "inner zcx: a thread has exited"), "%s", result.err);
    result = cancel_thread(compiler, format_text("zcx_throws(zcx_error) %s", function));
    cr_assert_eq(result.status, 0);
    assert_same(result.err, "inner outer ");
}

TEST_BOTH_LEVELS(abnormal_exits, asynchronous_cancellation_between_calls_is_reported)
{
    assert_reported(
        cancel_thread(compiler,
                      "static void wait_forever(void) { zcx_defer fputs(\"inner \", stderr);\n"
                      "  pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL); for (;;) "
                      "is_waiting = 1; }"),
        "a signal interrupted it");
}

#define OWNING_TYPE                                                                      \
    "static int release_count;\n"                                                        \
    "static void count_release(void *exception) { (void)exception; release_count++; }\n" \
    "zcx_owning_exception(first_error, zcx_runtime_error, count_release, int code;);\n"

TEST_BOTH_LEVELS(abnormal_exits, a_cleanup_attribute_that_throws_does_not_leak_the_first_exception)
{
    CommandResult result = build_and_run(
        compiler, "",
        OWNING_TYPE
        "static void close_file(int *descriptor) { if (*descriptor) zcx_throw(zcx_logic_error); }\n"
        "static void work(int kind) { [[gnu::cleanup(close_file)]] int descriptor = kind & 1;\n"
        "  if (kind & 2) zcx_throw(first_error); }\n"
        "int main(void) { for (int kind = 0; kind < 4; kind++) {\n"
        "  zcx_try work(kind);\n"
        "  zcx_catch_all(e) printf(\"%s%s \", zcx_name(e), zcx_cause(e) ? \"+cause\" : \"\"); }\n"
        "  printf(\"%d\", release_count); }");
    if (g_str_has_prefix(compiler->command, "clang"))
        assert_reported(result, "no exception may leave a cleanup attribute");
    else
        assert_same(result.out, "zcx_logic_error first_error zcx_logic_error+cause 2");
}

TEST_BOTH_LEVELS(abnormal_exits, a_longjmp_from_a_clause_releases_its_exception)
{
    assert_same(
        build_and_run(
            compiler, "",
            OWNING_TYPE
            "static jmp_buf outside;\n"
            "[[gnu::noinline]] static void leave_two_clauses(void) {\n"
            "  zcx_try zcx_throw(first_error, .code = 3);\n"
            "  zcx_catch(first_error, outer) {\n"
            "    zcx_try zcx_throw(first_error, .code = 4);\n"
            "    zcx_catch(first_error, inner) longjmp(outside, outer->code + inner->code); } }\n"
            "[[gnu::noinline]] static void stay_in_clause(void) {\n"
            "  zcx_try zcx_throw(first_error, .code = 5);\n"
            "  zcx_catch(first_error, e) { static jmp_buf inside;\n"
            "    if (!setjmp(inside)) longjmp(inside, 1);\n"
            "    printf(\"%d %d \", e->code, release_count); } }\n"
            "int main(void) {\n"
            "  switch (setjmp(outside)) { case 0: leave_two_clauses(); return 1; case 7: "
            "stay_in_clause(); }\n"
            "  printf(\"%d\", release_count); }")
            .out,
        "5 2 3");
}
