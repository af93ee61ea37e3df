/* The runtime in hosts that it does not control, and beside other libraries' types. */
#include "tests/support/example.h"

#define C_OPTIONS " -std=gnu23 -O2 -D_GNU_SOURCE -I\"$SOURCE\" "
#define STATIC_RUNTIME \
    "\"$BUILD/lib/libzcx.a\" -Wl,--no-as-needed -lgcc_s -lc -lunwind-generic -lunwind"

static void set_up_test(void)
{
    enter_temporary_directory();
    run_checked("cp \"$SOURCE\"/tests/runtime/programs/*.c .");
}

TestSuite(hosts, .init = set_up_test, .fini = remove_temporary_directory);

/* Builds VARIANT.o, and links it as VARIANT.so with the command `linker`. */
static void build_plugins(const char *linker)
{
    for (int variant = 1; variant <= 2; variant++)
        run_checked("N=%d; zcx-cc gcc" C_OPTIONS
                    "-fPIC -fvisibility=hidden -DVARIANT=$N -c plugin.c "
                    "-o $N.o && %s -shared -o $N.so",
                    variant, linker);
}

static void build_plain_host(void)
{
    run_checked("gcc" C_OPTIONS "hosts.c allocator.c -o main");
}

/* The timeout turns a deadlock into a failure. */
static void run_cases(const char *environment, const char *cases)
{
    g_auto(GStrv) names = g_strsplit(cases, " ", -1);
    for (char **name = names; *name; name++)
        run_checked("%s timeout -s KILL 60 ./main %s", environment, *name);
}

Test(hosts, the_shared_runtime_loads_in_any_host)
{
    build_plugins("zcx-cc gcc $N.o");
    build_plain_host();
    write_file("tls.c", "__thread char bytes[SIZE] __attribute__((tls_model(\"initial-exec\")));\n"
                        "char *get_bytes(void) { return bytes; }\n");
    run_checked("for size in 8 16 32 64 128 256 512 1024 2048 4096; do "
                "gcc -fPIC -shared -DSIZE=$size tls.c -o tls$size.so || exit; done; "
                "cp tls8.so tls_last.so");
    run_cases("", "test_no_static_tls test_many_keys test_host_keys test_state_is_freed");
    run_cases("ZCX_CACHE=0", "test_no_static_tls");
    run_cases("NEW_NAMESPACE=1", "test_host_keys test_state_is_freed test_two_runtimes "
                                 "test_kept_exception_outlives_runtime_plugin");
}

Test(hosts, a_plugin_may_contain_the_runtime)
{
    build_plugins("gcc -Wl,--build-id $N.o " STATIC_RUNTIME);
    build_plain_host();
    run_cases("", "test_unload_before_thread_exit test_many_keys test_two_runtimes "
                  "test_exception_outlives_runtime_plugin "
                  "test_kept_exception_outlives_runtime_plugin");
}

Test(hosts, a_throw_does_not_call_the_loader)
{
    build_plugins("zcx-cc gcc $N.o");
    write_file("locking.c",
               "void run_with_loader_locked(void);\n"
               "[[gnu::constructor]] static void load(void) { run_with_loader_locked(); }\n");
    run_checked("gcc -fPIC -shared locking.c -o locking.so && "
                "zcx-cc gcc" C_OPTIONS "-rdynamic libraries.c slow_path_counter.c -o main");
    run_cases("", "test_owning_throw_during_dlopen test_release_function_stays_loaded");
}

Test(hosts, every_byte_of_a_build_id_counts)
{
    static const char *const id_formats[] = {
        "0${N}112233445566778899aabbccddeeff00112233", /* the first byte differs */
        "00112233445566778${N}99aabbccddeeff00112233", /* the ninth */
        "00112233445566778899aabbccddeeff0011223${N}", /* the last */
    };
    build_plugins("zcx-cc gcc $N.o");
    run_checked("zcx-cc gcc" C_OPTIONS "libraries.c slow_path_counter.c -o main");
    for (size_t i = 0; i < G_N_ELEMENTS(id_formats); i++) {
        run_checked("for N in 1 2; do zcx-cc gcc -shared $N.o -Wl,--build-id=0x%s -o $N.so; done",
                    id_formats[i]);
        run_cases("", "test_reload_on_fast_path");
    }
}

Test(hosts, a_chain_of_causes_is_bounded)
{
    run_checked("zcx-cc gcc" C_OPTIONS "causes.c -o main");
    run_cases("", "test_kept_exception test_unshared_exception");
}

static const char *run_until_abort(const char *argument)
{
    CommandResult result = run_shell("exec ./main %s", argument);
    cr_assert_eq(result.status, ABORTED, "%s: %d\n%s", argument, result.status, result.err);
    return result.err;
}

TEST_BOTH(hosts, a_type_is_its_declaration)
{
    const char *other_compiler = g_str_equal(compiler->command, "gcc") ? "clang-22" : "gcc";
    run_checked("zcx-cc %s -std=gnu11 -O2 -DLIBRARY -fPIC -shared type_identity.c -o library.so && "
                "zcx-cc %s -std=gnu23 -O2 type_identity.c ./library.so -o main",
                other_compiler, compiler->command);
    check_program("./main", read_expected_output("type_identity.c"));

    const char *report = run_until_abort("clause");
    assert_contains(report, "zcx: uncaught early_end\n");
    assert_contains(report, "expects a different type of the same name, parse_error\n");
    assert_contains(report, "thrown:   parse_error {float line;} of size 8");
    assert_contains(report, "expected: parse_error {int line;} of size 8");
    report = run_until_abort("specification");
    assert_contains(report, "it may not leave allow_parse_error");
    assert_contains(report, "near miss");
    assert_lacks(run_until_abort("unrelated"), "near miss");
}

Test(hosts, explain_follows_the_rule_of_type_identity)
{
    run_checked("zcx-cc gcc -std=gnu11 -DLIBRARY -c type_identity.c -o library.o && "
                "zcx-cc gcc -std=gnu23 -g library.o type_identity.c -o main");
    const char *explain = "zcx-lsda --explain type_identity.c:$(grep -n -m1 '^ *function();' "
                          "type_identity.c | cut -d: -f1) main --throw";
    const char *text = run_checked("%s io_error", explain);
    assert_contains(text, "catch io_error: matches\n");
    assert_lacks(text, "note:");
    assert_contains(run_checked("%s early_end", explain),
                    "catch parse_error: does not match, as it is a different type");

    text = run_checked("%s parse_error", explain);
    const char *second =
        strstr(text, "2 types have this name; this one has the fields {int line;}");
    cr_assert_not_null(second, "%s", text);
    assert_contains(second, "catch parse_error: matches\n");
    assert_lacks(second, "a different type");
    assert_contains(text, "catch parse_error: does not match, as it is a different type");
}

#ifdef __x86_64__
TEST_BOTH(hosts, a_stored_object_of_another_standard_has_the_same_types)
{
    const char *path = SOURCE_ROOT "/tests/runtime/stored/spellings_main.c";
    run_checked("gcc -c \"$SOURCE/tests/runtime/stored/spellings.s\" && "
                "zcx-cc %s -std=gnu23 -O2 '%s' spellings.o -o main",
                compiler->command, path);
    check_program("./main", read_expected_output(path));
}
#endif
