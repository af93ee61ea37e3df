/* zcx-cc takes what cc takes. */
#include <string.h>

#include "tests/support/example.h"

static const char program[] = "#include <stdio.h>\n"
                              "#include \"error.h\"\n"
                              "int main(void)\n"
                              "{\n"
                              "    zcx_try\n"
                              "        fail();\n"
                              "    zcx_catch(oops, e)\n"
                              "        printf(\"caught %d\\n\", e->code);\n"
                              "    return 0;\n"
                              "}\n";

static void write_project(void)
{
    enter_temporary_directory();
    write_file("error.h",
               "#pragma once\n#include <zcx.h>\nzcx_exception(oops, zcx_error, int code;);\nvoid "
               "fail(void);\nint code(void);\n");
    write_file("main.c", program);
    write_file("fail.c",
               "#include \"error.h\"\nvoid fail(void) { zcx_throw(oops, .code = code()); }\n"
               "void unused(void) { zcx_defer code(); fail(); }\n");
    write_file("code.c", "int code(void) { return 7; }\n");
    run_checked("mkdir tmp");
    g_setenv("TMPDIR", format_text("%s/tmp", g_get_current_dir()), true);
}

TestSuite(driver, .init = write_project, .fini = remove_temporary_directory);

#define SOURCES " main.c fail.c code.c"

/* The script finds the compiler in $CC, and must leave a working a.out and no temporary file. */
static void check_build(const Compiler *compiler, const char *script)
{
    run_checked("rm -f a.out; CC='zcx-cc %s'; set -e; %s", compiler->command, script);
    check_program(format_text("./a.out # after %s", script), "caught 7\n");
    assert_same(run_checked("find . -name '*.zcx*'; ls tmp"), "");
}

TEST_BOTH(driver, every_kind_of_input_builds)
{
    static const char *const scripts[] = {
        "$CC" SOURCES,
        "$CC -c" SOURCES "; $CC main.o fail.o code.o",
        "$CC -E main.c >m.i; $CC -E fail.c -o f.i; $CC m.i f.i code.c",
        "$CC -S" SOURCES "; cp code.s c.S; $CC -Werror main.s fail.s c.S",
        "$CC -x c - -x none fail.c code.c <main.c",
        "cat main.c | $CC -xc -c - -om.o; $CC m.o fail.c code.c",
        "cp main.c m.txt; $CC -x c m.txt fail.c code.c",
        "mkfifo p.c; cat main.c >p.c & $CC -I. p.c fail.c code.c",
        "sed 2d main.c >m.c; $CC -include error.h m.c fail.c code.c",
        "printf '#define RUN zcx_try\\n#include \"error.h\"\\n#define OR zcx_catch\\n' >hidden.h;"
        "sed 's/error.h/hidden.h/; s/zcx_try/RUN/; s/zcx_catch/OR/' main.c >m.c; $CC m.c code.c "
        "-c; $CC m.o code.o fail.c",
        "printf '\"-DA=a b\" main.c\\r\\n@inner\\n' >outer; echo fail.c code.c >inner; $CC @outer",
        "$CC -c fail.c code.c; ar rc libf.a fail.o code.o; $CC main.c -L. -l f",
        "$CC -c fail.c code.c; $CC -r fail.o code.o -o both.o; $CC main.c both.o",
        "ZCX_CC=\"${CC#zcx-cc } -O1\" zcx-cc" SOURCES,
        "$CC --compile --language=c --include-directory . main.c --output m.o; $CC m.o fail.c "
        "code.c",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++)
        check_build(compiler, scripts[i]);
}

TEST_BOTH(driver, the_usual_options_work)
{
    static const char *const options[] = {
        "-pipe -g3 -O2",
        "-O2 -flto",
        "-static",
        "-O2 -fuse-ld=gold",
        "-O2 -fuse-ld=lld -B/usr/lib/llvm-22/bin",
        "-masm=intel",
        "-O2 -fno-exceptions -fno-asynchronous-unwind-tables -fno-unwind-tables "
        "-fno-dwarf2-cfi-asm",
        "-static-libgcc",
        "-mcmodel=large",
        "-O2 -fno-plt -fvisibility=hidden -fPIC -fno-omit-frame-pointer",
        "-fsanitize=address,undefined",
        "-O2 -gdwarf-4 -fno-verbose-asm",
        "-std=c99 -pedantic-errors -Wfatal-errors",
        "-fexec-charset=UTF-8 -funsigned-char -fcommon -fno-builtin -fdata-sections",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        check_build(compiler, format_text("$CC %s" SOURCES, options[i]));
}

TEST_BOTH(driver, the_linker_can_drop_a_function_with_its_table)
{
    check_build(compiler, "$CC -O2 -ffunction-sections -Wl,--gc-sections" SOURCES);
    assert_lacks(run_checked("nm a.out"), "unused");
}

TEST_BOTH(driver, dependencies_are_as_the_compiler_writes_them)
{
    static const char *const options[] = {"-MMD -c",
                                          "-MD -MP -c -o 'tmp/x y.o'",
                                          "-MMD -MF deps.d -MT target -c",
                                          "-Wp,-MMD,deps.d -c",
                                          "-MMD -S",
                                          "-MM -o deps.d"};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        const char *rest = format_text(
            "%s main.c; find . -name '*.d' -print -exec cat {} ';' -delete", options[i]);
        const char *expected = run_checked(
            "%s -D__ZCX__ -D__ZCX_CHECK__ -isystem \"$BUILD/include\" %s", compiler->command, rest);
        assert_contains(expected, "error.h");
        assert_same(run_checked("zcx-cc %s %s", compiler->command, rest), expected);
    }
}

TEST_BOTH(driver, side_files_have_their_usual_names)
{
    check_build(compiler, "mkdir o; $CC -g -gsplit-dwarf -fstack-usage --coverage -c main.c -o "
                          "o/m.o; $CC --coverage o/m.o fail.c code.c");
    assert_same(run_checked("ls o"), "m.dwo\nm.gcda\nm.gcno\nm.o\nm.su\n");
    assert_contains(run_checked("strings o/m.o"), "o/m.dwo");
    cr_assert(!file_exists("-.dwo"));
    if (g_str_equal(compiler->command, "clang-22"))
        check_build(compiler, "$CC -fprofile-instr-generate -fcoverage-mapping -w" SOURCES);
    else
        assert_contains(run_checked("gcov -t o/m.o"), " 2:    8:");
    run_checked("zcx-cc %s -save-temps -c main.c && test -s main.i -a -s main.mi -a -s main.s",
                compiler->command);
}

TEST_BOTH(driver, precompiled_headers_work_as_cmake_uses_them)
{
    write_file("CMakeLists.txt", "cmake_minimum_required(VERSION 4.4)\nproject(p C)\n"
                                 "add_executable(a.out" SOURCES ")\n"
                                 "target_compile_options(a.out PRIVATE -Wall -Werror)\n"
                                 "target_precompile_headers(a.out PRIVATE <stdio.h> <zcx.h>)\n");
    check_build(compiler,
                format_text("export CC=zcx-cc ZCX_CC=%s; cmake .; make", compiler->command));

    write_file("inline.h",
               "#include \"error.h\"\nstatic inline void f(void) { zcx_defer fail(); }\n");
    run_checked("zcx-cc %s -w -fsyntax-only inline.h", compiler->command);
    assert_contains(run_shell("zcx-cc %s inline.h", compiler->command).err,
                    "cannot be precompiled");
}

TEST_BOTH(driver, syntax_only_checks_and_writes_nothing)
{
    const char *before = run_checked("ls");
    run_checked("zcx-cc %s -fsyntax-only" SOURCES, compiler->command);
    assert_same(run_checked("ls"), before);
    cr_assert_eq(
        run_shell("sed -i s/oops/wrong/ main.c; zcx-cc %s -fsyntax-only main.c", compiler->command)
            .status,
        1);
}

TEST_BOTH(driver, output_is_reproducible_and_parallel_builds_do_not_collide)
{
    run_checked("for i in 1 2 3 4; do zcx-cc %s -g -O2" SOURCES
                " -o out$i & done; wait; for i in 2 3 4; do cmp out1 out$i; done",
                compiler->command);
    const char *unit =
        run_checked("zcx-cc %s -g -c main.c && readelf -wi main.o | head -20", compiler->command);
    assert_contains(unit, "main.c");
    assert_lacks(unit, "Objective");
}

TEST_BOTH(driver, a_failed_source_does_not_stop_the_others_but_stops_the_link)
{
    write_file("bad.c", "#include <zcx.h>\nvoid f(void) { zcx_try; }\n");
    cr_assert_eq(run_shell("zcx-cc %s -c bad.c" SOURCES, compiler->command).status, 1);
    assert_same(run_checked("ls *.o"), "code.o\nfail.o\nmain.o\n");
    cr_assert_eq(run_shell("zcx-cc %s bad.c" SOURCES, compiler->command).status, 1);
    cr_assert(!file_exists("a.out"));
    assert_contains(run_shell("zcx-cc %s -S main.c -o main.c", compiler->command).err,
                    "same as the output");
    assert_same(read_file("main.c"), program);
}

TEST_BOTH(driver, a_full_disk_leaves_no_partial_file)
{
    assert_contains(run_shell("zcx-cc %s -S main.c -o /dev/full", compiler->command).err,
                    "No space left");
    /* The limit applies to files in memory too, so it is set only once they are written. */
    write_file(
        "limit",
        format_text(
            "case \"$*\" in *' assembler '*) ulimit -f 1; trap '' XFSZ;; esac; exec %s \"$@\"\n",
            compiler->command));
    cr_assert_neq(run_shell("ZCX_CC='sh limit' zcx-cc -g -c main.c").status, 0);
    assert_same(run_checked("find . -name 'main.*' -o -name '*.zcx*'"), "./main.c\n");
}

Test(driver, an_interrupt_leaves_no_file_and_no_process)
{
    write_file("slow", "case \"$*\" in *libzcx*) echo $$ >linker; kill -TERM $PPID; exec sleep "
                       "100;; esac; exec gcc \"$@\"\n");
    cr_assert_eq(run_shell("ZCX_CC='sh slow' zcx-cc" SOURCES).status, 128 + 15);
    assert_same(run_checked("ls tmp; test ! -d /proc/$(cat linker)"), "");
}

Test(driver, unknown_compiler_output_is_an_error)
{
    write_file("odd", "gcc \"$@\" || exit; case \"$*\" in *objective-c*)\n"
                      "sed -i 's/.uleb128 .LEHB/.strange .LEHB/' tmp/*;; esac\n");
    assert_contains(run_shell("ZCX_CC='sh odd' zcx-cc -c main.c").err,
                    "cannot read the compiler's exception table for main");
    cr_assert(!file_exists("main.o"));
}

Test(driver, options_that_would_break_unwinding_are_refused_by_name)
{
    assert_contains(run_shell("zcx-cc clang-22 -fsjlj-exceptions -c code.c").err,
                    "'-fsjlj-exceptions'");
    assert_contains(run_shell("zcx-cc clang-22 -fnon-call-exceptions -c main.c").err,
                    "'-fnon-call-exceptions'");
}

TEST_BOTH(driver, diagnostics_have_colours_on_a_terminal_only)
{
    write_file("plain.c", "int f(void) { int unused; return 0; }\n");
    write_file("late.c", "#include <zcx.h>\nvoid g(void);\nint f(void) { zcx_defer g(); }\n");
    for (const char *const *name = (const char *[]){"plain", "late", nullptr}; *name; name++) {
        const char *command = format_text("zcx-cc %s -Wall -c %s.c", compiler->command, *name);
        assert_contains(run_checked("TERM=xterm script -qec '%s' /dev/null", command), "\033[");
        assert_contains(run_shell("%s", command).err, "warning: ");
        assert_lacks(run_shell("%s", command).err, "\033[");
    }
}

static bool is_tried_as_plain(const char *arguments)
{
    const char *steps = run_checked("zcx-cc --zcx-verbose -c %s 2>&1", arguments);
    return strstr(steps, "__ZCX_ASSUME_PLAIN__") != nullptr;
}

Test(driver, no_run_is_wasted_on_a_file_whose_own_headers_bring_zcx)
{
    run_checked("mkdir lib && echo '#include \"../error.h\"' >lib/outer.h");
    write_file("lib/circle.h", "#pragma once\n#include \"../lib/circle.h\"\n");
    write_file("nested.c", "#include \"outer.h\"\n");
    write_file("circle.c", "#include \"lib/circle.h\"\n");
    cr_assert_not(is_tried_as_plain("-Ilib nested.c"));
    cr_assert_not(is_tried_as_plain("-iquote lib nested.c"));
    cr_assert_not(is_tried_as_plain("-include error.h code.c"));
    cr_assert_not(is_tried_as_plain("-include zcx.h code.c"));
    cr_assert(is_tried_as_plain("circle.c"));
}

TEST_BOTH(driver, annotations_work_where_the_text_gives_no_sign_of_them)
{
    write_file("guard.h", "#include \"error.h\"\n#define GUARD(call) zcx_attempt(call)\n");
    write_file("main.c", "#include <guard.h>\nint puts(const char *);\n"
                         "int main(void) { if (GUARD(fail())) puts(\"caught 7\"); }\n");
    cr_assert(is_tried_as_plain("-isystem . main.c"));
    check_build(compiler, "$CC -isystem . -c main.c && $CC main.o fail.c code.c");
}

TEST_BOTH(driver, options_in_the_compilers_name_count_as_on_the_command_line)
{
    static const char *const prefixes[] = {"", "env X=1 ", "nice -n 1 ", "sh -e wrapper "};
    write_file("wrapper", "exec \"$@\"\n");
    run_checked("mkdir 'my lib' && mv error.h 'my lib'");
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        /* -Werror fails if a step gets an option that belongs to another. */
        g_setenv("ZCX_CC",
                 format_text("%s%s -I 'my lib' -MMD -Werror --zcx-verbose", prefixes[i],
                             compiler->command),
                 true);
        assert_lacks(run_checked("zcx-cc -c main.c 2>&1"), "__ZCX_ASSUME_PLAIN__");
        assert_contains(run_checked("cat main.d; rm main.d"), "lib/error.h");
    }
    check_build(compiler, "ZCX_CC=\"${CC#zcx-cc } -static -I'my lib'\" zcx-cc" SOURCES);
    assert_lacks(run_checked("readelf -d a.out"), "libzcx");
    run_checked("zcx-cc env X=1 %s '-Imy lib' -c main.c", compiler->command);
    assert_contains(
        run_shell("zcx-cc '%s -m32' '-Imy lib' -nostdinc -c fail.c", compiler->command).err,
        "'-m32' cannot be used");
    assert_contains(
        run_shell("ZCX_CC='sh wrapper %s -Wl,--no-eh-frame-hdr' zcx-cc code.c", compiler->command)
            .err,
        "would keep exceptions from unwinding");
}

TEST_BOTH(driver, embedded_files_are_found_and_are_dependencies)
{
    write_file("a.c", "#include <stdio.h>\n#include <zcx.h>\n"
                      "static const char text[] = {\n#embed <text.bin> suffix(, 0)\n};\n"
                      "int main(void) { zcx_defer puts(text); }\n");
    run_checked("mkdir 'my data' && printf embedded >'my data/text.bin'");
    const char *option = g_str_equal(compiler->command, "gcc") ? "--embed-directory 'my data'"
                                                               : "--embed-dir='my data'";
    run_checked("zcx-cc %s -std=c23 -Wall -Werror %s -MMD a.c -o a", compiler->command, option);
    check_program("./a", "embedded\n");
    assert_contains(read_file("a.d"), "text.bin");
}

TEST_BOTH(driver, dialect_options_reach_the_lowered_text)
{
    static const struct {
        const char *compilers, *option, *declarations, *value;
    } cases[] = {
        {"gcc", "-fplan9-extensions", "typedef struct { int a; } A; struct { A; } b = {{7}};",
         "b.A.a"},
        {"gcc clang-22", "-fms-extensions -w",
         "struct a { int a; }; struct { struct a; } b = {{7}};", "b.a"},
        {"gcc clang-22", "-std=gnu17 -fno-asm", "int asm = 7;", "asm"},
        {"gcc clang-22", "-ansi", "int inline = 7;", "inline"},
        {"gcc clang-22", "-fgnu89-inline", "inline int h(void) { return 7; }", "h()"},
        {"gcc", "-fpermissive -w", "int *p = 7;", "(int)(long)p"},
        {"gcc clang-22", "-fmacro-prefix-map=a.c=abcdef", "", "(int)sizeof __FILE__"},
        {"gcc", "-O2 -fhardened", "", "_FORTIFY_SOURCE > 1 ? 7 : 0"},
        {"clang-22", "-fobjc-arc", "", "7"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        if (!strstr(cases[i].compilers, compiler->command))
            continue;
        write_file("a.c",
                   format_text("#include <zcx.h>\n%s\n"
                               "int main(void) { int n = 0; { zcx_defer n = %s; } return n; }\n",
                               cases[i].declarations, cases[i].value));
        run_checked("zcx-cc %s %s a.c", compiler->command, cases[i].option);
        cr_assert_eq(run_shell("./a.out").status, 7, "with %s", cases[i].option);
    }
}

/* The real compilers, with the version macros of older releases. */
Test(driver, an_old_compiler_gets_one_message)
{
    static const char message[] =
        "zcx-cc: error: zcx needs GCC 16 or clang 22, but the compiler is %s; ZCX_CC names the one "
        "to use\n";
    CommandResult outcome =
        run_shell("zcx-cc gcc -U__GNUC__ -D__GNUC__=15 -U__GNUC_MINOR__ -D__GNUC_MINOR__=3"
                  " code.c main.c fail.c");
    cr_assert_eq(outcome.status, 1);
    assert_same(outcome.err, format_text(message, "GCC 15.3"));
    static const char old_clang[] =
        "clang-22 -U__clang_major__ -D__clang_major__=21 -U__clang_minor__ -D__clang_minor__=1";
    assert_same(run_shell("zcx-cc %s -c" SOURCES, old_clang).err,
                format_text(message, "clang 21.1"));
    run_checked("%s -Wall -I\"$BUILD/include\" -fsyntax-only main.c", old_clang);
}

Test(driver, a_missing_objective_c_front_end_is_named)
{
    /* Its interpreter is missing, so starting it fails as if the program were. */
    write_file("cc1obj", "#!/missing\n");
    assert_contains(run_shell("chmod +x cc1obj; zcx-cc gcc -B./ -c main.c").err, "gobjc-16");
}

Test(driver, it_describes_itself_and_its_steps)
{
    assert_same(run_checked("zcx-cc --zcx-version"), "zcx " ZCX_VERSION "\n");
    assert_contains(run_checked("zcx-cc --zcx-help"), "ZCX_CC");
    assert_same(run_checked("zcx-cc --version"), run_checked("cc --version"));
    assert_contains(run_checked("echo __ZCX__ | zcx-cc -E -P -"), "1");
    const char *steps = run_shell("zcx-cc --zcx-verbose -c main.c").err;
    assert_contains(steps, "-x objective-c-cpp-output");
    assert_contains(steps, "@catch");
}
