/* The runtime in a real process. The programs in tests/runtime/programs/ check themselves. */
#include "tests/support/example.h"

#define ZCX_CC_WITH(sanitizer) "\"$BUILD/" sanitizer "/bin/zcx-cc\""
#define SHARED_EXCEPTION_CASES \
    "test_cold_cache test_concurrent_rethrows test_concurrent_causes test_no_cause_cycle"
#define FRAME_CASES "test_common_layouts test_rare_layouts test_changed_type_and_caller"

static void set_up_test(void)
{
    enter_temporary_directory();
    run_checked("cp \"$SOURCE\"/tests/runtime/programs/*.[cS] .");
}

TestSuite(robustness, .init = set_up_test, .fini = remove_temporary_directory);

static const char *format_driver_command(const Compiler *compiler)
{
    return format_text("zcx-cc %s", compiler->command);
}

static void build_program(const char *compiler, const char *arguments)
{
    run_checked("%s -std=gnu23 -D_GNU_SOURCE -I\"$SOURCE\" -o main %s", compiler, arguments);
}

static void build_plugins(const char *compiler, const char *options)
{
    for (int variant = 1; variant <= 2; variant++)
        run_checked(
            "%s %s -std=gnu23 -D_GNU_SOURCE -I\"$SOURCE\" -fPIC -shared -fvisibility=hidden "
            "-DVARIANT=%d plugin.c -o %d.so",
            compiler, options, variant, variant);
}

/* The timeout turns a deadlock into a failure. */
static void run_cases_with(const char *environment, const char *cases)
{
    g_auto(GStrv) names = g_strsplit(cases, " ", -1);
    for (char **name = names; *name; name++)
        run_checked("%s timeout -s KILL 60 ./main %s", environment, *name);
}

static void run_on_both_paths(const char *cases)
{
    run_cases_with("", cases);
    run_cases_with("ZCX_CACHE=0", cases);
}

/* Runs the case `name`, which must abort. Returns its standard error. */
static const char *run_until_abort(const char *environment, const char *name)
{
    CommandResult outcome =
        run_shell("exec env %s timeout -s KILL 60 ./main %s", environment, name);
    cr_assert_eq(outcome.status, ABORTED, "%s %s: %d\n%s", environment, name, outcome.status,
                 outcome.err);
    return outcome.err;
}

TEST_BOTH_LEVELS(robustness, threads)
{
    build_program(format_driver_command(compiler), "threads.c");
    run_on_both_paths(SHARED_EXCEPTION_CASES
                      " test_exit_and_cancellation test_pending_cancellation test_fork");
    assert_contains(run_until_abort("", "test_uncaught_with_pending_cancellation"),
                    "uncaught failure");
    run_cases_with("", "test_short_lived_threads");
}

FOR_COMPILERS(robustness, thread_sanitizer_reports_no_error, {"zcx-cc gcc -O0"},
              {"zcx-cc clang-22 -O2"}, {ZCX_CC_WITH("tsan") " gcc -O2"})
{
    const char *command = format_text("%s -g -fsanitize=thread", compiler->command);
    /* The sanitizer's memory layout conflicts with some kernels' address randomization. */
    const char *without_aslr = "setarch -R";
    build_program(command, "threads.c");
    run_cases_with(without_aslr, SHARED_EXCEPTION_CASES);
    build_plugins(command, "");
    build_program(command, "libraries.c slow_path_counter.c");
    run_cases_with(without_aslr, "test_concurrent_first_throws");
}

FOR_COMPILERS(robustness, address_sanitizer_reports_no_error, {"zcx-cc gcc -O0"},
              {"zcx-cc clang-22 -O2"}, {ZCX_CC_WITH("asan") " gcc -O2"})
{
    const char *command = format_text("%s" SANITIZERS, compiler->command);
    build_program(command, "threads.c");
    run_cases_with("", SHARED_EXCEPTION_CASES);
    build_program(command, "frames.c slow_path_counter.c");
    run_on_both_paths(FRAME_CASES " test_stack_is_unpoisoned");
    build_plugins(command, "");
    build_program(command, "libraries.c slow_path_counter.c");
    run_cases_with("", "test_exception_outlives_library test_release_function_stays_loaded");
}

TEST_BOTH_LEVELS(robustness, libraries)
{
    build_plugins(format_driver_command(compiler), "");
    build_program(compiler->command, "plain_host.c");
    run_on_both_paths("host");

    build_program(format_driver_command(compiler), "libraries.c slow_path_counter.c");
    run_on_both_paths(
        "test_reload_on_fast_path test_release_function_stays_loaded test_concurrent_first_throws");
    const char *report = run_checked("./main test_exception_outlives_library");
    assert_contains(report, "private_failure: variant 1\n    thrown at plugin.c:");
    assert_contains(report, " in throw_private\n");
    assert_contains(report, "0: a function of a library that has been unloaded\n");
    assert_contains(run_until_abort("", "test_conflicting_layouts"),
                    "a different type of the same name");

    build_plugins(format_driver_command(compiler), "-Wl,--build-id=none");
    assert_lacks(run_checked("readelf -n 1.so 2.so"), "Build ID");
    run_on_both_paths("test_reload_on_fast_path");
}

FOR_COMPILERS(robustness, the_slow_path_does_not_deadlock, {"gcc -O2"}, {"clang-22 -O0"})
{
    build_plugins(format_driver_command(compiler), "-Wl,--build-id=none");
    build_program(format_driver_command(compiler), "slow_path.c slow_path_counter.c");
    run_on_both_paths("test_fork_waits_for_thrower test_fork_during_libunwind_call "
                      "test_foreign_personality");
    const char *report = run_until_abort("", "test_with_loader_locked");
    assert_contains(report, "zcx: uncaught failure\n");
    assert_contains(report, ": call_function (./1.so+");
    assert_lacks(report, "the search stopped");
}

TEST_BOTH(robustness, types_that_differ_only_in_alignment_are_unrelated)
{
    const char *header = "#include <zcx.h>\ntypedef struct { _Alignas(N) char bytes[64]; } Bytes;\n"
                         "zcx_exception(twin, zcx_error, Bytes bytes; char rest[REST];);\n";
    write_file("one.c", format_text("enum { N = 1, REST = 63 };\n%s"
                                    "void throw_twin(void) { zcx_throw(twin); }\n",
                                    header));
    write_file("two.c", format_text("enum { N = 32, REST = 32 };\n%svoid throw_twin(void);\n"
                                    "int main(void) { zcx_try throw_twin(); zcx_catch(twin) {} }\n",
                                    header));
    build_program(format_driver_command(compiler), "one.c two.c");
    assert_contains(run_until_abort("", ""), "a different type of the same name");
}

TEST_BOTH_LEVELS(robustness, throws_work_from_start_to_exit_in_each_link_mode)
{
    static const char *const link_options[] = {"", "-no-pie", "-static"};
    for (size_t i = 0; i < G_N_ELEMENTS(link_options); i++) {
        build_program(format_driver_command(compiler),
                      format_text("lifetime.c %s", link_options[i]));
        check_program("./main", read_expected_output("lifetime.c"));
    }
}

TEST_BOTH_LEVELS(robustness, fibers)
{
    build_program(format_driver_command(compiler), "fibers.c slow_path_counter.c");
    run_on_both_paths("test_single_thread test_thread_migration");
}

TEST_BOTH_LEVELS(robustness, signals)
{
    build_program(format_driver_command(compiler), "signals.c slow_path_counter.c -lm");
    run_on_both_paths("test_timer_signals test_throw_out_of_handler test_throw_out_of_sigsuspend");
    run_cases_with("", "test_longjmp_out_of_throw");
}

FOR_COMPILERS(robustness, faults_in_edge_cases, {"gcc -O0"}, {"gcc -O2"})
{
    build_program(format_driver_command(compiler), "--zcx-faults faults.c");
    run_on_both_paths("test_invalid_function_pointer test_frames_without_lsda");
    run_cases_with("", "test_throw_near_stack_limit");
    assert_contains(run_until_abort("", "test_one_shot_handler"), "uncaught zcx_memory_fault");
}

TEST_BOTH_LEVELS(robustness, exhaustion)
{
    build_program(format_driver_command(compiler), "exhaustion.c allocator.c slow_path_counter.c");
    run_on_both_paths("test_no_free_descriptor test_small_stack test_million_frames "
                      "test_host_descriptors test_closed_streams");
    run_cases_with("", "test_long_cause_chain");
    long count = strtol(run_checked("./main test_allocations"), nullptr, 10);
    cr_assert_geq(count, 4);
    for (long number = 1; number <= count; number++)
        run_checked("./main test_allocations %ld %ld && ./main test_allocations %ld 1000000",
                    number, number, number);
}

TEST_BOTH_LEVELS(robustness, a_cached_throw_uses_no_system_call_malloc_or_lock)
{
    build_program(format_driver_command(compiler),
                  "cached_throw.c allocator.c slow_path_counter.c");
    run_cases_with("", "test_no_system_call_or_malloc test_no_lock");
}

FOR_COMPILERS(robustness, the_rule_cache_grows_and_evicts, {"gcc -O2"}, {"clang-22 -O0"})
{
    run_checked("gcc -c -DSITE_COUNT=150000 call_sites.S");
    build_program(format_driver_command(compiler), "rule_cache.c call_sites.o slow_path_counter.c");
    run_cases_with("", "test_growth test_resize_with_readers");
}

TEST_BOTH_LEVELS(robustness, frames_of_every_layout)
{
    const char *hardening = "-O2 -D_FORTIFY_SOURCE=2 -fstack-protector-all "
                            "-fstack-clash-protection -fcf-protection -Wl,-z,now,-z,relro";
    const char *const options[] = {"", "-fno-omit-frame-pointer", hardening};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        build_program(format_driver_command(compiler),
                      format_text("frames.c slow_path_counter.c %s", options[i]));
        run_on_both_paths(FRAME_CASES);
    }
}

TEST_BOTH(robustness, only_the_users_objects_claim_protections)
{
    build_program(format_driver_command(compiler), "-fcf-protection -c frames.c");
    assert_contains(run_checked("readelf -n main"), "IBT, SHSTK");
    const char *runtime =
        run_checked("readelf -nlW \"$BUILD/lib/libzcx.so\" \"$BUILD/lib/libzcx.a\"");
    assert_lacks(runtime, "SHSTK");
    assert_lacks(runtime, "IBT");
    assert_lacks(runtime, "RWE");
}

TEST_BOTH(robustness, a_short_soak)
{
    build_plugins(format_driver_command(compiler), "-O2");
    build_program(format_driver_command(compiler), "-O2 soak.c");
    run_cases_with("", "1");
}

#ifdef __x86_64__
FOR_COMPILERS(robustness, a_signal_at_every_instruction, {"gcc -O2"}, {"clang-22 -O0"})
{
    build_program(format_driver_command(compiler),
                  "signals.c slow_path_counter.c -lm -mno-red-zone");
    run_on_both_paths("test_signal_at_every_instruction");
}

static void build_foreign_frames(const Compiler *compiler)
{
    build_program(format_driver_command(compiler),
                  "-shared custom_frames.S && mv main custom_frames.so");
    build_program(format_driver_command(compiler),
                  "foreign_frames.c slow_path_counter.c ./custom_frames.so");
}

TEST_BOTH_LEVELS(robustness, assembly_frames_jit_frames_and_foreign_exceptions)
{
    build_foreign_frames(compiler);
    run_on_both_paths("test_assembly test_jit test_foreign_exception test_system_unwinder");
}

TEST_BOTH(robustness, a_missing_or_malformed_table_is_reported)
{
    static const char *const reasons[][2] = {
        {"call_without_cfi", "it has no unwind information"},
        {"call_with_invalid_pad", "the landing pad at offset 7 lies outside the function"},
        {"call_with_invalid_action", "the first action at offset 8 lies outside the action table"},
        {"call_with_invalid_index", "the type index at offset 9 lies outside the type table"},
        {"call_with_invalid_type", "the type entry at offset 11 points at no exception type"}};
    build_foreign_frames(compiler);
    for (size_t i = 0; i < G_N_ELEMENTS(reasons); i++) {
        const char *environment = format_text("CALLER_NAME=%s", reasons[i][0]);
        const char *report = run_until_abort(environment, "test_throw_fails");
        assert_contains(
            report, format_text("the search stopped at %s (./custom_frames.so+", reasons[i][0]));
        assert_contains(report, reasons[i][1]);
        if (i > 0)
            assert_contains(run_until_abort(environment, "test_panic_fails"), reasons[i][1]);
    }
}
#endif
