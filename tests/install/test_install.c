/* zcx as a user gets it: from a tarball or a git URL, installed, and under other build tools. */
#include <stdlib.h>
#include <string.h>

#include "tests/support/example.h"
#include "tests/support/page.h"

#define TARBALL "zcx-" ZCX_VERSION ".tar.gz"
#define SHARED_LIBRARY "libzcx.so." ZCX_VERSION

/* make cannot take a BUILD with a space in it, and the path of the checkout may have one. */
#define MAKE_IN_SOURCE \
    "make -s -C \"$SOURCE\" BUILD=\"$(realpath --relative-to=\"$SOURCE\" \"$BUILD\")\" "

static const char *expected_output;

static void set_up_test(void)
{
    enter_temporary_directory();
    static const char *const inherited[] = {"CC",      "CFLAGS", "CPPFLAGS",       "LDFLAGS",
                                            "DESTDIR", "PREFIX", "LD_LIBRARY_PATH"};
    for (size_t i = 0; i < G_N_ELEMENTS(inherited); i++)
        g_unsetenv(inherited[i]);
    /* Isolates git and ccache from the user's configuration and cache. */
    g_autofree char *scratch = g_get_current_dir();
    g_setenv("HOME", scratch, true);
    g_setenv("CCACHE_DIR", format_text("%s/cache", scratch), true);
    g_setenv("INSTALLED", format_text("%s/my tools", scratch), true);
    run_checked("cp -R \"$SOURCE\"/tests/install/probes \"$SOURCE\"/tests/install/project .");
    expected_output = read_expected_output("project/main.c");
}

TestSuite(install, .init = set_up_test, .fini = remove_temporary_directory);

/* Replaces the build tree with the installation in PATH. */
static void use_installation(void)
{
    const char *installed = g_getenv("INSTALLED");
    g_setenv("PATH",
             format_text("%s/bin%s", installed, g_getenv("PATH") + strlen(BUILD_ROOT "/bin")),
             true);
    g_setenv("PKG_CONFIG_PATH", format_text("%s/lib/pkgconfig", installed), true);
}

static void install_this_build(void)
{
    run_checked(MAKE_IN_SOURCE "install PREFIX=\"$INSTALLED\"");
    use_installation();
}

static void check_cmake_project(const char *options)
{
    run_checked("cmake -S project -B by_cmake %s && cmake --build by_cmake", options);
    check_program("by_cmake/main", expected_output);
}

static void check_projects_after_installing_from(const char *checkout, const char *compiler)
{
    /* Warnings in the product's own code are for `make lint` to find. */
    run_checked("make -s -C '%s' install CFLAGS='-O0 -w' PREFIX=\"$INSTALLED\" && rm -rf '%s'",
                checkout, checkout);
    use_installation();
    g_setenv("ZCX_CC", compiler, true);

    run_checked("make -C project");
    check_program("project/main", expected_output);
    assert_contains(run_checked("ldd project/main"), "/my tools/lib/libzcx.so.");

    check_cmake_project(format_text("-DCMAKE_C_COMPILER=%s -DCMAKE_BUILD_TYPE=Release", compiler));

    run_checked("CC=zcx-cc meson setup project by_meson && ninja -C by_meson");
    check_program("by_meson/main", expected_output);
}

Test(install, from_the_tarball)
{
    run_checked("make -s -C \"$SOURCE\" dist BUILD=\"$PWD\" && tar xf " TARBALL);
    run_checked("mv zcx-" ZCX_VERSION " 'unpacked tarball'");
    check_projects_after_installing_from("unpacked tarball", "gcc");
}

Test(install, from_a_git_url)
{
    /* Create a repository, since the source tree may have none, or may have uncommitted files. */
    run_checked("export GIT_DIR=\"$PWD/zcx.git\" && git init -q -b main --bare && "
                "cd \"$SOURCE\" && git --work-tree=. add . && git --work-tree=. "
                "-c user.name=test -c user.email=test@example.invalid commit -q -m zcx");
    run_checked("git clone -q \"file://$PWD/zcx.git\" checkout && rm -rf zcx.git");
    check_projects_after_installing_from("checkout", "clang-22");
}

Test(install, an_unpacked_tarball_makes_the_same_tarball)
{
    g_setenv("SOURCE_DATE_EPOCH", "1000000000", true);
    run_checked("make -s -C \"$SOURCE\" dist BUILD=\"$PWD\" && umask 077 && tar xf " TARBALL
                " --no-same-permissions");
    run_checked("make -s -C zcx-" ZCX_VERSION " dist && cmp zcx-*/build/" TARBALL " " TARBALL);
    run_checked("cd zcx-" ZCX_VERSION " && test -f LICENSE -a -x .ci/run -a ! -e .git");
}

Test(install, a_staged_installation_works_after_moving_to_the_prefix)
{
    run_checked("umask 077 && " MAKE_IN_SOURCE
                "install DESTDIR=\"$PWD/a stage\" PREFIX=\"$INSTALLED\"");
    cr_assert_not(file_exists("my tools"));
    run_checked("mv \"a stage$INSTALLED\" .");
    assert_same(run_checked("find 'a stage' ! -type d"), "");
    assert_same(run_checked("find 'my tools' ! -perm -444"), "");
    assert_same(run_shell("grep -rl 'a stage' 'my tools'").out, "");

    use_installation();
    assert_same(run_checked("pkg-config --modversion zcx"), ZCX_VERSION "\n");
    run_checked("make -C project linked_by_cc static_by_cc");
    check_program("project/linked_by_cc", expected_output);
    check_program("project/static_by_cc", expected_output);
}

Test(install, uninstall_removes_what_install_added_and_nothing_else)
{
    const char *make_variables = "DESTDIR=\"$PWD/stage\" PREFIX=\"/Ann's #1 \\\"tools\\\" & co\"";
    run_checked(MAKE_IN_SOURCE "install %s && " MAKE_IN_SOURCE "install %s", make_variables,
                make_variables);
    assert_same(run_checked("eval set -- \"$(PKG_CONFIG_PATH=$(echo stage/*/lib/pkgconfig) "
                            "pkg-config --libs-only-L zcx)\" && echo \"$1\""),
                "-L/Ann's #1 \"tools\" & co/lib\n");
    run_checked("cd stage/* && touch lib/libother.so");
    run_checked(MAKE_IN_SOURCE "uninstall %s && " MAKE_IN_SOURCE "uninstall %s", make_variables,
                make_variables);
    assert_same(run_checked("cd stage/* && find . ! -type d -o -name '*zcx*'"),
                "./lib/libother.so\n");
}

Test(install, a_relative_prefix_is_rejected)
{
    CommandResult outcome = run_shell(MAKE_IN_SOURCE "install DESTDIR=\"$PWD/\" PREFIX=relative");
    cr_assert_neq(outcome.status, 0);
    assert_contains(outcome.err, "PREFIX must be an absolute path");
    cr_assert_not(file_exists("relative"));
}

Test(install, the_libraries_are_versioned_and_export_only_public_names)
{
    install_this_build();
    assert_same(run_checked("cd \"$INSTALLED/lib\" && readlink libzcx.so "
                            "$(objdump -p libzcx.so | awk '/SONAME/ { print $2 }')"),
                SHARED_LIBRARY "\n" SHARED_LIBRARY "\n");
    const char *list = "nm --extern-only --defined-only --format=just-symbols";
    run_checked("%s -D \"$INSTALLED/lib/libzcx.so\" | sort > shared", list);
    assert_same(run_checked("%s \"$INSTALLED/lib/libzcx.a\" | sort", list), read_file("shared"));
    assert_same(run_checked("grep -rhow '[_a-z0-9]*' \"$INSTALLED/include\" | sort -u | "
                            "comm -13 - shared"),
                "__zcx_personality_v0\n");
}

Test(install, the_manual_pages_are_valid_and_complete)
{
    install_this_build();
    assert_same(run_checked("find \"$INSTALLED/share/man\" -type f -printf '%%f\\n' | sort"),
                run_checked("ls \"$SOURCE/docs/man\""));
    assert_same(run_checked("mandoc -T lint -W warning \"$INSTALLED\"/share/man/man*/*"), "");

    run_checked("mandoc -T ascii \"$INSTALLED/share/man/man1/zcx-cc.1\" | sed 's/.\b//g' > page");
    assert_contains(read_file("page"), "zcx " ZCX_VERSION);
    assert_same(run_checked("for option in $(zcx-cc --zcx-help | grep -o -e '--zcx-[a-z-]*'); do "
                            "grep -q -e $option page || echo $option; done"),
                "");

    run_checked(
        "mandoc -T ascii \"$INSTALLED/share/man/man3/zcx.3\" | sed 's/.\b//g' | "
        "sed -n '/^EXAMPLES/,/^SEE ALSO/{/^ /p}' > example.c && zcx-cc example.c -o example");
    check_program("./example", "cleaning up\nno word on line 3\n");
}

Test(install, cmake_checks_the_version)
{
    static const struct {
        const char *request;
        bool is_satisfied;
    } cases[] = {
        {ZCX_VERSION " EXACT", true},
        {ZCX_VERSION ".1", false},
        {"999", false},
        {"0.0.1 EXACT", false},
        {"0.0.1..." ZCX_VERSION, true},
        {"0.0.1...<" ZCX_VERSION, false},
    };
    install_this_build();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_file("CMakeLists.txt",
                   format_text("cmake_minimum_required(VERSION 4.4)\n"
                               "project(request NONE)\nfind_package(zcx %s REQUIRED)\n",
                               cases[i].request));
        cr_assert_eq(run_shell("cmake -B request").status == 0, cases[i].is_satisfied, "%s",
                     cases[i].request);
    }
}

Test(install, an_older_cmake_gets_one_message)
{
    install_this_build();
    write_file("CMakeLists.txt", "cmake_minimum_required(VERSION 4.4)\nproject(older NONE)\n"
                                 "set(CMAKE_VERSION 4.3.9)\nfind_package(zcx REQUIRED)\n");
    CommandResult outcome = run_shell("cmake -B older");
    cr_assert_neq(outcome.status, 0);
    assert_contains(outcome.err, "zcx needs CMake 4.4 or later, and this is CMake 4.3.9.");
    cr_assert_eq(strstr(outcome.err, "CMake Error"), g_strrstr(outcome.err, "CMake Error"));
}

FOR_COMPILERS(install, make_with_an_older_compiler_gives_one_message,
              {"gcc -U__GNUC__ -D__GNUC__=15"}, {"clang-22 -U__clang_major__ -D__clang_major__=21"},
              {"no-such-compiler"})
{
    CommandResult outcome = run_shell(
        "make -s -C \"$SOURCE\" BUILD=\"$PWD/older\" CC='%s' 2>errors", compiler->command);
    cr_assert_neq(outcome.status, 0);
    assert_same(run_checked("grep -v '^make: ' errors"),
                format_text("zcx needs GCC 16 or clang 22, or later, and CC=%s is neither.\n",
                            compiler->command));
    cr_assert(!file_exists("older/objects"));
}

Test(install, cmake_takes_zcx_cc_as_the_compiler_too)
{
    install_this_build();
    check_cmake_project("-G Ninja -DCMAKE_C_COMPILER=zcx-cc");
}

static long get_cache_hit_count(void)
{
    return strtol(run_checked("ccache --print-stats | awk '/^(direct|preprocessed)_cache_hit/ "
                              "{ hits += $2 } END { print hits }'"),
                  nullptr, 10);
}

Test(install, cmake_keeps_another_launcher)
{
    install_this_build();
    check_cmake_project("-DCMAKE_C_COMPILER_LAUNCHER=ccache");
    cr_assert(file_exists("cache"));
}

/* ---- Libraries whose users have no zcx-cc ---- */

/* The shell splits the output of pkg-config at spaces. */
static void install_without_spaces(void)
{
    g_autofree char *directory = g_get_current_dir();
    g_setenv("INSTALLED", format_text("%s/prefix", directory), true);
    install_this_build();
    g_setenv("PKG_CONFIG_PATH", format_text("%s:prefix/lib/pkgconfig", directory), true);
    g_setenv("LD_LIBRARY_PATH", format_text("%s:%s/prefix/lib", directory, directory), true);
}

TEST_BOTH(install, the_static_flags_give_a_shared_library_no_second_unwinder)
{
    install_without_spaces();
    run_checked("cp \"$SOURCE\"/tests/install/thread_exit/* . && "
                "zcx-cc %s -std=gnu23 -fPIC -c library.c attribute.c",
                compiler->command);
    static const char *const runtimes[] = {"", "-l:libzcx.a"};
    for (size_t i = 0; i < G_N_ELEMENTS(runtimes); i++) {
        run_checked("%s -shared *.o %s $(pkg-config --static --libs zcx) -o library.so",
                    compiler->command, runtimes[i]);
        assert_lacks(run_checked("nm --defined-only library.so"), "_Unwind_");
        run_checked("%s -std=gnu23 -fexceptions host.c ./library.so -o host", compiler->command);
        assert_same(run_checked("./host"), read_expected_output("host.c"));
    }
}

TEST_BOTH(install, the_library_example_serves_plain_c_and_cxx)
{
    install_without_spaces();
    extract_page_files("libraries.md");
    run_checked("ZCX_CC=%s sh -e commands.sh", compiler->command);
    static const char *const programs[] = {"./with_shared", "./with_archive", "./with_static",
                                           "LD_LIBRARY_PATH=. ./with_standalone"};
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++)
        assert_same(run_checked("%s", programs[i]), "width is 80\nline 2: 'height' has no value\n");
    assert_lacks(run_checked("ldd with_standalone"), "libzcx");
    assert_same(run_checked("./from_cxx"),
                "line 1: 'height' has no value\nwidth=wide: not a number\n");

    /* A caller that was built for another version of kv_syntax_error still catches its parent. */
    write_file("older.c", "#include \"older.h\"\n"
                          "int main(void) {\n"
                          "    zcx_on_exception(kv_error) return 1;\n"
                          "    zcx_on_exception(kv_syntax_error) return 2;\n"
                          "    kv_parse_or_throw(\"height\", 0);\n"
                          "}\n");
    assert_same(run_checked("for field in line row; do "
                            "sed \"s/int line;/int $field;/\" kv_throwing.h > older.h && "
                            "zcx-cc %s older.c -L. -lkv && ./a.out; echo $?; done",
                            compiler->command),
                "2\n1\n");
}

/* ---- Configure checks give the same results with zcx-cc as with the real compiler ---- */

static void check_probes(const Compiler *compiler, const char *configure)
{
    g_setenv("ZCX_CC", compiler->command, true);
    run_checked("mkdir real && cd real && CC=%s %s", compiler->command, configure);
    run_checked("mkdir driver && cd driver && CC=zcx-cc %s", configure);
    assert_same(read_file("driver/results.h"), read_file("real/results.h"));
    assert_contains(read_file("driver/results.h"), "#define HAVE_QSORT 1\n");
    assert_lacks(read_file("driver/results.h"), "#define HAVE_NO_SUCH_FUNCTION 1\n");
}

TEST_BOTH(install, autoconf_accepts_the_driver)
{
    run_checked("cd probes && autoconf && autoheader");
    check_probes(compiler, "../probes/configure");
}

TEST_BOTH(install, cmake_accepts_the_driver)
{
    check_probes(compiler, "cmake -G Ninja ../probes");
}

TEST_BOTH(install, meson_accepts_the_driver)
{
    check_probes(compiler, "meson setup ../probes");
}

/* ---- ccache ---- */

static void rebuild_with(const char *driver)
{
    run_checked("make -B -C project CC='%s'", driver);
    check_program("project/main", expected_output);
}

TEST_BOTH(install, ccache_as_launcher_caches_annotated_files)
{
    g_setenv("ZCX_CC", compiler->command, true);
    rebuild_with("ccache zcx-cc");
    cr_assert_eq(get_cache_hit_count(), 0);
    rebuild_with("ccache zcx-cc");
    cr_assert_eq(get_cache_hit_count(), 2);
}

Test(install, ccache_as_launcher_distinguishes_the_real_compilers)
{
    g_setenv("CCACHE_COMPILERCHECK", "%compiler% --version; %compiler% --zcx-version", true);
    rebuild_with("ZCX_CC=gcc ccache zcx-cc");
    rebuild_with("ZCX_CC=clang-22 ccache zcx-cc");
    assert_contains(run_checked("readelf -p .comment project/main.o"), "clang");
    rebuild_with("ZCX_CC=gcc ccache zcx-cc");
    cr_assert_eq(get_cache_hit_count(), 2);
}

TEST_BOTH(install, ccache_in_zcx_cc_caches_plain_files)
{
    g_setenv("ZCX_CC", format_text("ccache %s", compiler->command), true);
    write_file("plain.c", "int plain(void) { return 1; }\n");
    for (long round = 0; round < 2; round++) {
        rebuild_with("zcx-cc");
        run_checked("ccache --zero-stats && zcx-cc -c plain.c");
        cr_assert_eq(get_cache_hit_count(), round);
    }
}
