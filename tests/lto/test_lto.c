/* Link-time optimisation of annotated files, and the links that must use their finished code. */
#include <stdlib.h>
#include <string.h>

#include "tests/lto/support.h"

TestSuite(lto, .init = copy_programs, .fini = remove_temporary_directory);

#define COMPILE "$CC -c main.c check.c plain.c; "
#define OBJECTS " main.o check.o plain.o"
#define TEST_GCC_AND_THIN(name) FOR_COMPILERS(lto, name, {GCC_LTO}, {CLANG_THIN_LTO})

static bool is_gcc(const Compiler *compiler)
{
    return g_str_has_prefix(compiler->command, "gcc");
}

static void check_link(const Compiler *compiler, const char *script, bool is_optimized)
{
    run_build(compiler, script);
    check_program(format_text("./a.out # after %s", script), PROJECT_OUTPUT);
    cr_assert_eq(is_inlined_across_files("a.out"), is_optimized, "after %s", script);
}

FOR_COMPILERS(lto, each_kind_of_input_is_optimized, {GCC_LTO}, {CLANG_FULL_LTO}, {CLANG_THIN_LTO})
{
    static const char *const scripts[] = {
        COMPILE "$CC" OBJECTS "; mv a.out first; $CC" OBJECTS "; cmp a.out first",
        "mkdir 'l (=#)'; $AR rc 'l (=#)/libcheck.a' check.o plain.o; $CC main.o -L'l (=#)' -lcheck",
        "$AR rcT thin.a main.o check.o; $CC -Wl,--whole-archive,thin.a,--no-whole-archive plain.c",
        "$CC -r" OBJECTS " -o all.o; cc all.o -L\"$BUILD/lib\" -lzcx -Wl,-rpath,\"$BUILD/lib\"",
    };
    g_setenv("AR", is_gcc(compiler) ? "gcc-ar" : "llvm-ar-22", true);
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++)
        check_link(compiler, scripts[i], true);
}

Test(lto, lld_takes_its_other_options)
{
    check_link(&(Compiler){CLANG_THIN_LTO},
               "$CC -ffat-lto-objects -Wl,--thinlto-cache-dir=cache main.c check.c plain.c", true);
}

Test(lto, gcc_takes_its_other_options)
{
    const Compiler compiler = {"gcc -O2 -g"};
    check_link(&compiler,
               "CC=\"$CC -flto -ffat-lto-objects\"; " COMPILE
               "$CC -flto=2 -flto-partition=max -pipe" OBJECTS,
               true);
    check_link(&compiler, "$CC -static" OBJECTS, true);
    check_link(&compiler, "$CC -flto -fuse-ld=gold" OBJECTS, true);
    check_link(&compiler, "$CC -fno-lto" OBJECTS, false);
}

TEST_GCC_AND_THIN(sanitizers_and_debug_options_work)
{
    run_build(compiler, "$CC -g3 -fsanitize=address -masm=intel main.c check.c plain.c");
    check_program("./a.out", PROJECT_OUTPUT);
}

TEST_GCC_AND_THIN(calls_across_files_are_still_wrapped)
{
    write_file("wrap.c", "void exit(int);\nint __wrap_parse_or_default(int) { exit(3); }\n");
    run_build(compiler, "$CC main.c check.c plain.c wrap.c -Wl,--wrap=parse_or_default");
    cr_assert_eq(run_shell("./a.out").status, 3);
}

/* Only the assembly's text mentions the function, so the optimiser drops it. */
Test(lto, a_link_that_fails_with_annotated_ir_is_repeated_without_it)
{
    CommandResult link = run_shell("sed -i 's/int sum = 0;/& __asm__(\".pushsection .data; .quad "
                                   "check_range; .popsection\");/' main.c && "
                                   "zcx-cc " GCC_LTO " main.c check.c plain.c");
    assert_contains(link.err, "get no link-time optimisation: with it, the link fails:");
    check_program("./a.out", PROJECT_OUTPUT);
}

TEST_GCC_AND_THIN(a_shared_library_with_cxx_has_the_users_names)
{
    run_checked("%s -fPIC -c mixed.cpp -Wno-unused-command-line-argument", compiler->command);
    run_build(compiler, "$CC -g -fPIC -shared check.c mixed.o -lstdc++ -o libcheck.so; "
                        "$CC main.c ./libcheck.so");
    check_program("./a.out", PROJECT_OUTPUT);
    run_checked("zcx-lsda --check libcheck.so");
    assert_lacks(run_checked("nm -D libcheck.so"), "__zcx_type");
    const char *answers = run_shell("gdb -batch -nx -ex start -ex 'break check.c:8' -ex continue "
                                    "-ex 'ptype struct Class' a.out")
                              .out;
    assert_contains(answers, "int id;");
    assert_contains(answers, "check_range (object=");
}

TEST_GCC_AND_THIN(other_links_use_the_finished_code)
{
    run_build(compiler, COMPILE);
    check_link(compiler,
               format_text("%s" OBJECTS
                           " -lstdc++ -L\"$BUILD/lib\" -lzcx -Wl,-rpath,\"$BUILD/lib\"",
                           compiler->command),
               false);
    /* The IR no longer stands for the whole object, or has other symbols. */
    check_link(compiler, "ld -r main.o check.o -o both.o; $CC both.o plain.o", false);
    check_link(compiler,
               "objcopy --redefine-sym parse_or_default=renamed main.o m.o; "
               "objcopy --redefine-sym parse_or_default=renamed check.o c.o; $CC m.o c.o plain.o",
               false);
    /* The first word of the section is the format's version. */
    check_link(compiler,
               "offset=$(objdump -h check.o | awk '$2 == \".zcx.lto\" { print $6 }'); "
               "printf '\\2' | dd of=check.o bs=1 seek=$((0x$offset)) conv=notrunc status=none; "
               "$CC" OBJECTS,
               false);
}

TEST_GCC_AND_THIN(ir_without_exceptions_keeps_annotated_ir_out)
{
    write_file("plain.c", "int id = 9;\n__attribute__((noinline))\n"
                          "int call_plain(int (*f)(int), int value) { return f(value) + 1; }\n");
    run_checked("%s -c plain.c -Wno-unused-command-line-argument", compiler->command);
    CommandResult link =
        run_shell("zcx-cc %s -std=gnu23 main.c check.c plain.o", compiler->command);
    assert_same(link.err, "zcx-cc: warning: files with annotations get no link-time optimisation: "
                          "plain.o was compiled with -flto but without -fexceptions\n");
    check_program("./a.out", "10 is out of range; sum 161, 18 released\n");
}

Test(lto, inlining_plain_code_into_a_try_keeps_its_meaning)
{
    static const char build[] = "zcx-cc " GCC_LTO " %s -c inlined_plain.c && "
                                "zcx-cc " GCC_LTO " %s -DCALLER inlined_plain.c inlined_plain.o";
    run_checked(build, "", "");
    check_program("./a.out", "1\n");
    assert_contains(
        run_shell(build, "-DWITH_ARRAY", "-DWITH_ARRAY").err,
        "main catches exceptions, and may have inlined a function with a variable-length array");
    check_program("./a.out", "1\n");
}

Test(lto, a_preserving_convention_keeps_annotated_ir_out)
{
    write_file("other.c", "__attribute__((preserve_most)) void (*hook)(void);\n"
                          "void call_hook(void) { hook(); }\n");
    assert_contains(run_shell("zcx-cc " CLANG_FULL_LTO
                              " -std=gnu23 -c other.c main.c check.c plain.c; "
                              "zcx-cc " CLANG_FULL_LTO OBJECTS " other.o")
                        .err,
                    "other.o has a call with the ms_abi, preserve_most");
    check_program("./a.out", PROJECT_OUTPUT);
}

Test(lto, file_scope_assembly_keeps_its_symbols)
{
    check_link(&(Compiler){GCC_LTO},
               "echo '__asm__(\".pushsection .data; .quad check_range; .popsection\");' >>check.c; "
               "$CC main.c check.c plain.c",
               false);
}

static long count_instructions(const char *program)
{
    run_checked("valgrind -q --tool=callgrind --toggle-collect='*sum_values*' "
                "--callgrind-out-file=counts ./%s",
                program);
    return strtol(strstr(read_file("counts"), "\ntotals: ") + strlen("\ntotals: "), nullptr, 10);
}

FOR_COMPILERS(lto, a_loop_takes_no_more_instructions_than_cxx, {GCC_LTO}, {CLANG_THIN_LTO})
{
    run_build(compiler, "$CC -DCALLEE -c hot_loop.c; $CC hot_loop.c hot_loop.o");
    run_checked("CXX='%s -w -x c++'; $CXX -DCALLEE -c hot_loop.c && $CXX hot_loop.c -x none "
                "hot_loop.o -lstdc++ -o cxx",
                compiler->command);
    long count = count_instructions("a.out"), cxx_count = count_instructions("cxx");
    cr_assert_gt(count, 1000);
    cr_assert_leq(count, cxx_count, "%ld instructions against %ld", count, cxx_count);
}

Test(lto, cmake_optimizes_the_targets_that_enable_zcx)
{
    write_file("CMakeLists.txt", "cmake_minimum_required(VERSION 4.4)\nproject(p C)\n"
                                 "find_package(zcx REQUIRED)\n"
                                 "set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)\n"
                                 "add_library(check check.c plain.c)\nadd_executable(main main.c)\n"
                                 "target_link_libraries(main check)\nzcx_enable(check main)\n");
    run_checked("CC=gcc cmake -G Ninja -B out -DCMAKE_BUILD_TYPE=Release "
                "-DCMAKE_PREFIX_PATH=\"$BUILD\" && ninja -C out");
    check_program("out/main", PROJECT_OUTPUT);
    cr_assert(is_inlined_across_files("out/main"));
}

Test(lto, meson_optimizes_with_b_lto)
{
    write_file("meson.build", "project('p', 'c')\nexecutable('main', 'main.c', "
                              "link_with: static_library('check', 'check.c', 'plain.c'))\n");
    run_checked("CC=zcx-cc meson setup out -Db_lto=true -Dbuildtype=release && ninja -C out");
    check_program("out/main", PROJECT_OUTPUT);
    cr_assert(is_inlined_across_files("out/main"));
}

Test(lto, lld_lists_the_users_inputs_as_dependencies)
{
    run_build(&(Compiler){CLANG_THIN_LTO}, COMPILE "$CC" OBJECTS " -Wl,--dependency-file=link.d");
    assert_lacks(read_file("link.d"), "/tmp/zcx");
    assert_lacks(read_file("link.d"), "/dev/");
    run_checked("make -sq -f link.d && touch -d tomorrow check.o && ! make -sq -f link.d a.out "
                "--eval 'a.out: ; true' 2>/dev/null");
}

/* The optimiser may have inferred that `load` never throws, and dropped the cleanup's landing pad.
 */
TEST_GCC_AND_THIN(a_signal_handlers_throw_out_of_a_merged_function_is_reported)
{
    write_file("load.c", "__attribute__((noinline)) int load(volatile int *p) { return *p; }\n");
    write_file(
        "signal.c",
        "#include <signal.h>\n#include <stdio.h>\n#include <zcx.h>\nint load(volatile int *);\n"
        "static void handle_signal(int number) { zcx_throw(zcx_error); }\n"
        "int main(void) { signal(SIGSEGV, handle_signal);\n"
        "  zcx_try { zcx_defer puts(\"defer\"); load((int *)8); } zcx_catch_all() {} }\n");
    run_checked("zcx-cc %s -w load.c signal.c", compiler->command);
    CommandResult result = run_shell("exec ./a.out");
    cr_assert_eq(result.status, ABORTED);
    assert_contains(result.err, "the search stopped at load");
}
