/* The language examples and runtime programs, cross-built for AArch64 and run under qemu-user. */
#include "tests/support/example.h"

#define ARM_LIBRARIES "$BUILD/aarch64/root/usr/lib/aarch64-linux-gnu"
#define ARM_HEADERS "$BUILD/aarch64/root/usr/include/aarch64-linux-gnu"
#define ARM_ZCX_CC "\"$BUILD/aarch64/bin/zcx-cc\" %s -L\"" ARM_LIBRARIES "\" "
#define ARM_CLANG "clang-22 --target=aarch64-linux-gnu"
#define SIGNING " -mbranch-protection=standard"

/* The emulator's own pointer signing algorithm is much faster than the architecture's. */
#define QEMU                                                                              \
    "timeout -s KILL 60 qemu-aarch64 -cpu max,pauth-impdef=on -L /usr/aarch64-linux-gnu " \
    "-E LD_LIBRARY_PATH=\"" ARM_LIBRARIES ":/usr/aarch64-linux-gnu/lib\" "

TestSuite(aarch64, .init = enter_temporary_directory, .fini = remove_temporary_directory);

enum { REPEAT_COUNT = 100 };

static void build_program(const Compiler *compiler, const char *arguments)
{
    run_checked(ARM_ZCX_CC "-Wl,-rpath-link,\"" ARM_LIBRARIES "\" -D_GNU_SOURCE -I\"$SOURCE\" %s",
                compiler->command, arguments);
}

static void check_output(const char *environment, const char *command, const char *expected)
{
    const char *line = format_text("%s " QEMU "%s", environment, command);
    const char *actual = run_checked("%s", line);
    cr_assert(g_str_equal(actual, expected), "%s printed:\n%.400s", line, actual);
}

static void check_both_paths(const char *command, const char *expected)
{
    check_output("", command, expected);
    check_output("ZCX_CACHE=0", command, expected);
}

FOR_COMPILERS(aarch64, examples_print_their_expected_output, {ARM_CLANG " -O0 -g" SIGNING},
              {ARM_CLANG " -O2"}, {ARM_CLANG " -Os -g" SIGNING})
{
    run_checked(ARM_CLANG " -c \"$SOURCE/tests/support/programs/repeat.c\"");
    g_autoptr(GDir) directory = g_dir_open(SOURCE_ROOT "/tests/language/examples", 0, nullptr);
    unsigned count = 0;
    for (const char *name; (name = g_dir_read_name(directory)); count++) {
        const char *path = format_text(SOURCE_ROOT "/tests/language/examples/%s", name);
        build_program(compiler, format_text("'%s' repeat.o -Wl,--wrap=main -o example", path));
        g_autoptr(GString) repeated = g_string_new(nullptr);
        for (int i = 0; i < REPEAT_COUNT; i++)
            g_string_append(repeated, read_expected_output(path));
        check_output("", format_text("./example %d %s", REPEAT_COUNT, name), repeated->str);
        /* Without the caches, every repetition would take the same path. */
        check_output("ZCX_CACHE=0", format_text("./example 1 %s", name),
                     read_expected_output(path));
    }
    cr_assert_geq(count, 10);
}

static void build_runtime_program(const Compiler *compiler, const char *sources)
{
    run_checked("cp \"$SOURCE\"/tests/runtime/programs/*.[cS] .");
    build_program(compiler,
                  format_text("-std=gnu23 -idirafter \"" ARM_HEADERS "\" %s -o main", sources));
}

/* These also check that the throws stay on the fast path, and that d8 to d15 are restored. */
FOR_COMPILERS(aarch64, frames_of_every_layout, {ARM_CLANG " -O0"}, {ARM_CLANG " -O0" SIGNING},
              {ARM_CLANG " -O2 -fomit-frame-pointer"}, {ARM_CLANG " -O2" SIGNING},
              {ARM_CLANG " -O2 -mbranch-protection=pac-ret+b-key"})
{
    build_runtime_program(compiler, "frames.c slow_path_counter.c");
    check_both_paths("./main test_common_layouts", "");
    check_both_paths("./main test_rare_layouts", "");
    check_both_paths("./main test_changed_type_and_caller", "");
}

FOR_COMPILERS(aarch64, signals_fibers_and_a_growing_cache, {ARM_CLANG " -O2" SIGNING},
              {ARM_CLANG " -O2"})
{
    build_runtime_program(compiler, "signals.c slow_path_counter.c -lm");
    check_both_paths("./main test_timer_signals", "");
    check_both_paths("./main test_throw_out_of_handler", "");
    build_runtime_program(compiler, "fibers.c slow_path_counter.c");
    check_both_paths("./main test_single_thread", "");
    build_runtime_program(compiler,
                          "rule_cache.c call_sites.S slow_path_counter.c -DSITE_COUNT=3000");
    run_checked(QEMU "./main test_resize_with_readers");
    build_runtime_program(compiler, "lifetime.c -static");
    check_both_paths("./main", read_expected_output("lifetime.c"));
}

FOR_COMPILERS(aarch64, the_slow_path, {ARM_CLANG " -O2" SIGNING})
{
    build_runtime_program(compiler, "plugin.c -fPIC -shared -Wl,--build-id=none");
    run_checked("mv main 1.so");
    build_runtime_program(compiler, "slow_path.c slow_path_counter.c");
    check_both_paths("./main test_foreign_personality", "");
    check_both_paths("./main test_fork_waits_for_thrower", "");
    build_runtime_program(compiler, "faults.c");
    check_both_paths("./main test_frames_without_lsda", "");
}
