/* The rules that need a whole process to test. */
#include "tests/support/example.h"

TestSuite(runtime, .init = enter_temporary_directory, .fini = remove_temporary_directory);

static void build_program(const Compiler *compiler, const char *name)
{
    run_checked("cp \"$SOURCE/tests/runtime/programs/%s.c\" . && zcx-cc %s -g %s.c -o %s", name,
                compiler->command, name, name);
}

TEST_BOTH_LEVELS(runtime, an_uncaught_exception_is_reported_before_any_cleanup)
{
    build_program(compiler, "uncaught");
    CommandResult outcome = run_shell("exec ./uncaught");
    cr_assert_eq(outcome.status, ABORTED);
    assert_same(outcome.out, "");
    assert_same(
        outcome.err,
        "zcx: uncaught unhandled: number 7\n    thrown at uncaught.c:19 in throw_unhandled\n");
}

TEST_BOTH_LEVELS(runtime, the_uncaught_handler_may_exit_jump_or_return)
{
    build_program(compiler, "uncaught");
    cr_assert_eq(run_shell("./uncaught exit").status, 3);
    assert_same(run_checked("./uncaught longjmp"),
                "handler: number 7\nhandler: number 7\nhandler: number 7\n");
    CommandResult outcome = run_shell("exec ./uncaught return");
    cr_assert_eq(outcome.status, ABORTED);
    assert_same(outcome.out, "handler: number 7\n");
    assert_same(outcome.err, "");
    outcome = run_shell("exec ./uncaught throw");
    cr_assert_eq(outcome.status, ABORTED);
    assert_contains(outcome.err, "uncaught zcx_runtime_error: from the handler");
}

TEST_BOTH_LEVELS(runtime, an_exception_may_not_leave_the_cleanup_of_a_thread_exit)
{
    build_program(compiler, "uncaught");
    CommandResult outcome = run_shell("exec ./uncaught thread");
    cr_assert_eq(outcome.status, ABORTED);
    assert_same(outcome.out, "");
    assert_contains(outcome.err, "unhandled: too late");
}

TEST_BOTH_LEVELS(runtime, a_throw_works_when_malloc_fails)
{
    build_program(compiler, "no_memory");
    check_program("./no_memory", "");
}

TEST_BOTH_LEVELS(runtime, a_type_is_the_same_in_every_file_and_library)
{
    write_file("shared.h",
               "#include <stdio.h>\n#include <zcx.h>\n"
               "zcx_exception(base_error, zcx_error, int code;);\n"
               "zcx_exception(special, base_error);\n"
               "__attribute__((visibility(\"default\"))) void catch_in_library(void (*)(void));\n"
               "static inline void throw_special(int code) {\n"
               "    zcx_errdefer printf(\"leaving %d, \", code);\n"
               "    zcx_throw(special, .base.code = code);\n"
               "}\n");
    write_file("library.c", "#include \"shared.h\"\n"
                            "void catch_in_library(void (*callback)(void)) {\n"
                            "    zcx_try callback();\n"
                            "    zcx_catch(special, e) throw_special(e->base.code + 1);\n"
                            "}\n");
    write_file("plain.c", "#include <stdio.h>\n"
                          "static void print_plain(int *unused) { printf(\"plain, \"); }\n"
                          "void throw_in_file(void);\n"
                          "void call_with_cleanup(void) { int n "
                          "__attribute__((cleanup(print_plain))); throw_in_file(); }\n");
    write_file("file.c", "#include \"shared.h\"\nvoid throw_in_file(void) { throw_special(1); }\n");
    write_file("main.c",
               "#include \"shared.h\"\nvoid call_with_cleanup(void);\n"
               "int main(void) {\n"
               "    zcx_try catch_in_library(call_with_cleanup);\n"
               "    zcx_catch(base_error, e) printf(\"%s %d\\n\", zcx_name(e), e->code);\n"
               "}\n");
    run_checked("zcx-cc %s -fvisibility=hidden -fPIC -shared library.c -o libthrow.so",
                compiler->command);
    run_checked("zcx-cc %s main.c file.c plain.c ./libthrow.so -o main", compiler->command);
    check_program("./main", "leaving 1, plain, leaving 2, special 2\n");
}

TEST_BOTH_LEVELS(runtime, exceptions_pass_to_and_from_cxx)
{
    run_checked("g++ -O2 -c \"$SOURCE/tests/runtime/programs/cxx_frames.cpp\"");
    static const char *const paths[] = {SOURCE_ROOT "/tests/runtime/programs/with_cxx.c",
                                        SOURCE_ROOT "/tests/runtime/programs/catching_cxx.c"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        run_checked("zcx-cc %s" SANITIZERS " '%s' cxx_frames.o -lstdc++ -o main", compiler->command,
                    paths[i]);
        check_program("./main", read_expected_output(paths[i]));
    }
}

#ifdef __x86_64__
TEST_BOTH(runtime, stored_objects_and_libraries_of_format_1_work)
{
    const char *path = SOURCE_ROOT "/tests/runtime/stored/main.c";
    run_checked(
        "gcc -c \"$SOURCE/tests/runtime/stored/format1.s\" && gcc -shared format1.o -o format1.so");
    static const char *const inputs[] = {"format1.o", "./format1.so"};
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++) {
        run_checked("zcx-cc %s -std=gnu23 -O2 '%s' %s -o main", compiler->command, path, inputs[i]);
        check_program("./main", read_expected_output(path));
    }
}
#endif
