/* The usual tools still work. */
#include "tests/support/example.h"

static void write_program(void)
{
    enter_temporary_directory();
    write_file("a.c", "#include <zcx.h>\n"
                      "zcx_exception(oops, zcx_error, int code;);\n"
                      "static void fail(int code)\n"
                      "{\n"
                      "    zcx_throw(oops, .code = code);\n" /* 5 */
                      "}\n"
                      "int main(int count, char **words)\n"
                      "{\n"
                      "    int id = 1;\n"
                      "    zcx_try {\n" /* 10 */
                      "        zcx_defer\n"
                      "            id += 10;\n"
                      "        id++;\n"
                      "        fail(id);\n"
                      "    } zcx_catch(oops, e) {\n" /* 15 */
                      "        id += e->code;\n"
                      "    }\n"
                      "    if (count > 1)\n"
                      "        fail(id);\n"
                      "    return id != 14 || !words;\n" /* 20 */
                      "}\n");
}

TestSuite(tools, .init = write_program, .fini = remove_temporary_directory);

static const char *run_debugger(const Compiler *compiler, const char *commands)
{
    write_file("commands", commands);
    run_checked("zcx-cc %s -g a.c", compiler->command);
    return run_shell("gdb -q -batch -nx -x commands ./a.out 2>&1").out;
}

TEST_BOTH(tools, gdb_stops_at_each_throw_and_shows_the_locals)
{
    const char *session = run_debugger(
        compiler,
        "set breakpoint pending on\nbreak __zcx_throw\nbreak 12\nbreak 16\nrun\nbacktrace\n"
        "continue\nprint id\ncontinue\nprint id\nprint e->code\nshow language\n");
    assert_contains(session, "in fail (code=2) at a.c:5");
    assert_contains(session, "id += 10;\n$1 = 2\n");
    assert_contains(session, "id += e->code;\n$2 = 12\n$3 = 2\n");
    assert_contains(session, "currently c\"");
}

TEST_BOTH(tools, gdb_steps_over_a_throw_to_the_cleanup_and_the_clause)
{
    write_file("log", run_debugger(compiler, "break 9\nrun\nwhile 1\nnext\nend\n"));
    /* Lines that hold only an annotation or a brace may show or not. */
    assert_same(run_checked("grep -oE '^(9|12|13|14|16|18|20)\\b' log | uniq | xargs"),
                "9 13 14 12 16 18 20\n");
}

TEST_BOTH(tools, an_uncaught_exception_dies_with_the_throwing_stack)
{
    const char *session = run_debugger(compiler, "run uncaught\nbacktrace\n");
    assert_contains(session, "SIGABRT");
    assert_contains(session, "in fail (code=14) at a.c:5");
    assert_contains(session, "at a.c:19");
}

TEST_BOTH(tools, valgrind_is_clean)
{
    const char *path = SOURCE_ROOT "/tests/language/examples/causes.c";
    run_checked("gcc -c \"$SOURCE/tests/support/programs/repeat.c\" && zcx-cc %s -O2 '%s' repeat.o "
                "-Wl,--wrap=main",
                compiler->command, path);
    assert_contains(run_checked("valgrind -q --error-exitcode=1 --leak-check=full ./a.out 100"),
                    read_expected_output(path));
}

Test(tools, clangd_sees_no_error)
{
    run_checked(
        "cp \"$SOURCE/tests/language/programs/every_form.c\" . && echo \"-I$BUILD/include\" "
        ">compile_flags.txt");
    assert_contains(run_shell("clangd-22 --check=every_form.c --check-lines=1").err,
                    "All checks completed, 0 errors");
}
