/* The runtime beside other unwinders and other languages' runtimes. */
#include "tests/support/example.h"

#define C_OPTIONS " -std=gnu23 -D_GNU_SOURCE -I\"$SOURCE\" "
#define PRELOAD_LIBUNWIND "LD_PRELOAD=libunwind.so.8"
#define TEST_TWO_BUILDS(name) FOR_COMPILERS(other_runtimes, name, {"gcc -O2"}, {"clang-22 -O0"})

static void set_up_test(void)
{
    enter_temporary_directory();
    run_checked("cp \"$SOURCE\"/tests/runtime/programs/*.[cS] .");
}

TestSuite(other_runtimes, .init = set_up_test, .fini = remove_temporary_directory);

/* Builds sampler.so, cxx.so and interop.o. */
static void build_libraries(const Compiler *compiler)
{
    run_checked("gcc -fPIC -shared sampler.c -lunwind -o sampler.so");
    run_checked("g++ -shared \"$BUILD/tests/cxx_plugin.o\" -o cxx.so");
    run_checked("zcx-cc %s" C_OPTIONS "-fPIC -c interop.c", compiler->command);
}

/* The timeout turns a deadlock into a failure. */
static void run_case(const char *environment, const char *name)
{
    run_checked("timeout -s KILL 60 env %s ./main %s", environment, name);
}

static void check_abort(const char *environment, const char *name, const char *expected_message)
{
    CommandResult outcome =
        run_shell("exec timeout -s KILL 60 env %s ./main %s", environment, name);
    cr_assert_eq(outcome.status, ABORTED, "%s %s: %d\n%s", environment, name, outcome.status,
                 outcome.err);
    assert_contains(outcome.err, expected_message);
}

TEST_TWO_BUILDS(a_program_works_with_libunwind_and_late_cxx)
{
    build_libraries(compiler);
    run_checked("zcx-cc %s" C_OPTIONS "-c other_runtimes.c", compiler->command);
    static const char *const libraries[] = {"-lunwind", "./sampler.so", ""};
    for (size_t i = 0; i < G_N_ELEMENTS(libraries); i++) {
        run_checked("zcx-cc %s other_runtimes.o interop.o -Wl,--push-state,--no-as-needed %s "
                    "-Wl,--pop-state -o main",
                    compiler->command, libraries[i]);
        run_case("", "test_interop");
        run_case("", "test_cancellation_in_libc");
    }
    run_case(PRELOAD_LIBUNWIND, "test_interop");
    run_case(PRELOAD_LIBUNWIND " ZCX_CACHE=0", "test_interop");
    run_checked("ZCX_TRACE=1 " PRELOAD_LIBUNWIND " ./main test_interop 2>trace");
    assert_contains(read_file("trace"), "enter the landing pad");

    run_case("", "test_cxx_catch_all");
    run_case("", "test_async");
    check_abort("", "test_cxx_catch_all_in_catch_block", "a zcx clause works\nterminate called");

    check_abort("", "test_private_unwinder", "zcx: unsupported unwinder at test_private_unwinder");
    run_case("", "test_throw_out_of_handler");
    check_abort(PRELOAD_LIBUNWIND, "test_throw_out_of_handler",
                "only libgcc's can throw out of a signal handler");

    const char *closed_descriptors = "test_descriptors 3<&- 4<&- 5<&- 6<&- 7<&- 8<&- 9<&-";
    run_case("", closed_descriptors);
    run_case(PRELOAD_LIBUNWIND, closed_descriptors);
}

TEST_TWO_BUILDS(a_plugin_works_in_each_load_order)
{
    build_libraries(compiler);
    run_checked("zcx-cc %s -shared interop.o -o interop.so", compiler->command);
    run_checked("g++ -shared \"$BUILD/tests/cxx_plugin.o\" -Wl,--no-as-needed -lunwind "
                "-o cxx_unwind.so");
    run_checked("gcc" C_OPTIONS "load_order.c -o main");
    static const char *const orders[] = {
        "./interop.so ./cxx.so",
        "+./cxx.so +./sampler.so ./interop.so",
        "+./sampler.so ./interop.so ./cxx.so",       /* both are bound to libunwind */
        "./sampler.so ./interop.so ./cxx_unwind.so", /* only C++ is */
        "./cxx_unwind.so ./interop.so",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++)
        run_case("", orders[i]);

    /* Without the driver, libunwind can come first, and libgcc_s itself is then bound to it. */
    run_checked("gcc -shared interop.o -Wl,--no-as-needed -lunwind \"$BUILD/lib/libzcx.so\" "
                "-Wl,-rpath,\"$BUILD/lib\" -o interop_unwind.so");
    run_case("", "./cxx_unwind.so ./interop_unwind.so");
    CommandResult outcome = run_shell("./main ./interop_unwind.so ./cxx.so");
    cr_assert_eq(outcome.status, 1);
    assert_contains(outcome.err, "zcx: unsupported unwinder at ");
    assert_contains(outcome.err, "libunwind.so.8");
    assert_contains(outcome.err, "it has interposed a function that libgcc's unwinder calls");
}

TEST_TWO_BUILDS(exceptions_and_panics_cross_rust_frames)
{
    run_checked("zcx-cc %s" C_OPTIONS "with_rust.c \"$BUILD/tests/rust_frames.so\" -o main",
                compiler->command);
    run_case("", "test_both_directions");
    run_case(PRELOAD_LIBUNWIND, "test_both_directions");
    check_abort("", "test_dropped_panic", "Rust panics must be rethrown");
    check_abort("", "test_catch_unwind", "Rust cannot catch foreign exceptions");
    check_abort("", "test_c_abi", "panic in a function that cannot unwind");
}

#ifdef __x86_64__
TEST_TWO_BUILDS(a_frame_without_a_table_needs_libgcc_only_in_a_jit)
{
    run_checked("zcx-cc %s" C_OPTIONS
                "foreign_frames.c slow_path_counter.c custom_frames.S -o main",
                compiler->command);
    run_case("", "test_search_ends_without_libgcc");
    check_abort(PRELOAD_LIBUNWIND, "test_jit", "only libgcc's finds the frames that a JIT");
}
#endif
