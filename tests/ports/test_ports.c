/* Programs that used setjmp: Lua, CException, libpng and libjpeg, and ones that are half ported. */
#include "tests/support/example.h"
#include "tests/support/page.h"

static void set_up_test(void)
{
    enter_temporary_directory();
    run_checked("cp \"$SOURCE\"/tests/ports/programs/* \"$SOURCE\"/docs/examples/image* "
                "\"$SOURCE\"/docs/examples/png* \"$SOURCE\"/docs/examples/jpeg* .");
}

TestSuite(ports, .init = set_up_test, .fini = remove_temporary_directory);

#define STRICT " -Wall -Wextra -Wshadow -Wconversion -Werror"

static void check_example(const Compiler *compiler, const char *path, const char *options)
{
    run_checked("zcx-cc %s" STRICT " %s %s -o main", compiler->command, path, options);
    check_program("./main", read_expected_output(path));
}

TEST_BOTH_LEVELS(ports, lua_errors_and_yields_reach_their_protected_call)
{
    /* Modules are built by third parties, so this one is not given to zcx-cc. */
    write_file("lua_module.c", "int calls;\n"
                               "void module_call(void (*lua)(void)) { lua(); calls++; }\n");
    run_checked("%s -fPIC -shared lua_module.c -o lua_module.so", compiler->command);
    check_example(compiler, "lua_host.c", "-std=gnu23 -include zcx/lua.h -DLUA_5_4");
    check_example(compiler, "lua_host.c", "-std=gnu23 -include zcx/lua.h");
    assert_lacks(run_checked("nm main"), "luaD_rawrunprotected"); /* it is inlined */
}

TEST_BOTH_LEVELS(ports, cexception_keeps_its_interface_without_its_restrictions)
{
    check_example(compiler, "cexception.c", "-pedantic" SANITIZERS);
}

TEST_BOTH_LEVELS(ports, cexception_runs_its_hooks)
{
    check_example(compiler, "cexception_hooks.c", "-pedantic -I." SANITIZERS);
}

TEST_BOTH(ports, cexception_reports_a_throw_without_try_or_hook)
{
    write_file("thrower.c", "#include <zcx/CException.h>\nvoid fail(void) { Throw(1); }\n");
    write_file("main.c", "#include <zcx/CException.h>\n"
                         "void fail(void);\n"
                         "int main(void) {\n"
                         "    CEXCEPTION_T e;\n"
                         "    Try fail(); Catch(e) Throw(e);\n"
                         "    return 0;\n"
                         "}\n");
    run_checked("zcx-cc %s -std=c89 -pedantic" STRICT " main.c thrower.c -o main",
                compiler->command);
    CommandResult outcome = run_shell("exec ./main");
    cr_assert_eq(outcome.status, ABORTED);
    assert_contains(outcome.err, "uncaught zcx_cexception\n    thrown at main.c:5 in main\n");
}

TEST_BOTH_LEVELS(ports, longjmp_and_throw_cross_each_other)
{
    /* gcc does not count a longjmp as an end to a recursion. */
    check_example(compiler, "half_ported.c", "-Wno-infinite-recursion" SANITIZERS);
}

TEST_BOTH_LEVELS(ports, only_longjmp_crosses_a_frame_without_unwind_tables)
{
    write_file("generated.c",
               "int calls;\nvoid call_without_tables(void (*f)(void)) { f(); calls++; }\n");
    run_checked("%s -fno-asynchronous-unwind-tables -fPIC -shared generated.c -o generated.so",
                compiler->command);
    check_example(compiler, "no_tables.c", "./generated.so");
    CommandResult outcome = run_shell("exec ./main without-bridge");
    cr_assert_eq(outcome.status, ABORTED);
    assert_contains(outcome.err, "no unwind information");
}

/* ---- The guide's macros in the style of PostgreSQL ---- */

#define WITH_MACROS STRICT " -include errors.h"

static void build_plugin(const char *driver, const Compiler *compiler, const char *arguments)
{
    run_checked("%s %s" WITH_MACROS " -fPIC -shared %s -o plugin.so", driver, compiler->command,
                arguments);
}

TEST_BOTH_LEVELS(ports, a_host_and_a_plugin_catch_each_others_errors_whoever_compiled_them)
{
    extract_page_files("porting.md");
    const char *expected = read_expected_output("host.c");
    const char *arguments = WITH_MACROS " -rdynamic errors.c host.c ./plugin.so";
    build_plugin("", compiler, "plugin.c");
    run_checked("zcx-cc %s %s -o ported", compiler->command, arguments);
    run_checked("%s %s -o unported", compiler->command, arguments);
    assert_lacks(run_checked("nm -u ported"), "setjmp");
    check_program("./ported", expected);
    assert_same(run_checked("./unported"), expected);

    build_plugin("zcx-cc", compiler, "plugin.c");
    check_program("./ported", expected);
    assert_contains(run_shell("./unported").err, "undefined symbol: try_sentinel");

    build_plugin("zcx-cc", compiler, "-DDB_KEEP_SETJMP plugin.c");
    check_program("./ported", expected);
    assert_same(run_checked("./unported"), expected);
}

static void build_faulting_host(const Compiler *compiler, const char *options)
{
    run_checked("zcx-cc %s -std=gnu23 %s" STRICT
                " -I. faulting_host.c errors.o ./plugin.so -o main",
                compiler->command, options);
}

TEST_BOTH_LEVELS(ports, an_error_from_a_signal_handler_is_caught_or_reported)
{
    extract_page_files("porting.md");
    write_file("divide.c", "int divide(int left, int right) { return left / right; }\n");
    build_plugin("", compiler, "divide.c");
    run_checked("zcx-cc %s" WITH_MACROS " -c errors.c", compiler->command);

    build_faulting_host(compiler, "");
    CommandResult outcome = run_shell("exec ./main");
    assert_same(outcome.out, "in the plugin: SIGFPE\n");
    cr_assert_eq(outcome.status, ABORTED);
    assert_contains(outcome.err, "no valid landing state");

    build_faulting_host(compiler, "-DDB_KEEP_SETJMP");
    assert_same(run_checked("./main"), read_expected_output("faulting_host.c"));
}

/* ---- Images ---- */

static void make_images(void)
{
    run_checked("pgmramp -lr 24 20 > red && pgmramp -ellipse 24 20 > green && "
                "pgmnoise -randomseed=1 24 20 > blue && rgb3toppm red green blue > colour.ppm && "
                "ppmtoppm < green > grey.ppm");
    run_checked("pnmtopng -force colour.ppm > plain.png && "
                "pnmtopng -interlace -alpha=red colour.ppm > interlaced.png && "
                "pamdepth 65535 green | pnmtopng -force > deep.png && "
                "pnmtojpeg colour.ppm > plain.jpg && "
                "pnmtojpeg -progressive colour.ppm > progressive.jpg");
}

static void link_with_readers(const char *program)
{
    run_checked("zcx-cc -std=gnu23" STRICT SANITIZERS
                " -I\"$SOURCE\" %s.c image.o png_reader.o jpeg_reader.o "
                "-lpng -ljpeg -o %s",
                program, program);
}

TEST_BOTH_LEVELS(ports, images_are_read_and_corrupt_ones_leak_nothing)
{
    make_images();
    g_setenv("ZCX_CC", compiler->command, true);
    run_checked("zcx-cc -std=gnu23" STRICT SANITIZERS " -c image.c png_reader.c jpeg_reader.c");
    link_with_readers("image_to_ppm");
    link_with_readers("corrupt_image");

    run_checked("(cat colour.ppm colour.ppm grey.ppm && jpegtopnm -quiet plain.jpg && "
                "jpegtopnm -quiet progressive.jpg) > expected.ppm && "
                "head -c 500 plain.png > truncated.png && head -c 700 plain.jpg > truncated.jpg");
    CommandResult outcome = run_shell(
        "./image_to_ppm plain.png truncated.png interlaced.png deep.png truncated.jpg red "
        "plain.jpg missing progressive.jpg > actual.ppm");
    cr_assert_eq(outcome.status, 1);
    assert_same(outcome.err, "truncated.png: libpng: Read Error, after 0 rows\n"
                             "truncated.jpg: libjpeg: Premature end of JPEG file, after 0 rows\n"
                             "red: neither PNG nor JPEG\n"
                             "missing: cannot open it\n");
    run_checked("cmp actual.ppm expected.ppm");

    static const char *const images[] = {"interlaced.png", "plain.jpg", "progressive.jpg"};
    for (size_t i = 0; i < G_N_ELEMENTS(images); i++)
        check_program(format_text("./corrupt_image < %s", images[i]),
                      read_expected_output("corrupt_image.c"));
}

TEST_BOTH(ports, the_guides_libpng_program_reads_a_width_and_reports_an_error)
{
    extract_page_files("porting.md");
    run_checked("zcx-cc %s -O2" STRICT SANITIZERS " png_width.c -lpng -o main", compiler->command);
    run_checked("pgmramp -lr 24 20 | pnmtopng > ramp.png");
    check_program("./main < ramp.png", "24 pixels wide\n");
    CommandResult outcome = run_shell("./main < png_width.c");
    assert_same(outcome.out, "Not a PNG file\n");
    assert_same(outcome.err, "");
}
