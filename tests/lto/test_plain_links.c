/* A link gets the runtime only if it uses zcx. */
#include "tests/lto/support.h"

TestSuite(plain_links, .init = copy_programs, .fini = remove_temporary_directory);

TEST_BOTH(plain_links, the_output_is_the_plain_compilers)
{
    static const char *const inputs[] = {"hello.o", "-shared hello.o", "-static hello.o",
                                         "zcx_named.o", "hello.o unused.a"};
    write_file("hello.c", "int puts(const char *);\nint main(void) { puts(TEXT); }\n");
    run_build(
        compiler,
        "$CC -fPIC -DTEXT='\"hello\"' -c hello.c; $CC -DTEXT='\"zcx_\"' -c hello.c -o zcx_named.o; "
        "$CC -c check.c; ar rc unused.a check.o");
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++)
        run_checked("zcx-cc %s %s && mv a.out first && %s %s && cmp a.out first", compiler->command,
                    inputs[i], compiler->command, inputs[i]);
}

/* The driver does not read a linker script, so it predicts a plain link. */
Test(plain_links, the_runtime_is_added_for_inputs_that_only_the_linker_finds)
{
    write_file("inputs.ld", "INPUT(main.o check.o plain.o)\n");
    write_file("library.ld", "INPUT(check.o)\n");
    run_build(&(Compiler){"gcc -fPIC"},
              "$CC -c main.c check.c plain.c; $CC inputs.ld; $CC -shared library.ld -o check.so");
    check_program("./a.out", PROJECT_OUTPUT);
    assert_contains(run_checked("readelf -d check.so"), "[libzcx.so.0]");
}
