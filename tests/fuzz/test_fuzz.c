/* Short, seeded runs of the fuzzers in tests/fuzz/. */
#include "tests/inspector/support.h"

static void set_up_seeds(void)
{
    enter_temporary_directory();
    run_checked("mkdir seeds");
}

TestSuite(fuzz, .init = set_up_seeds, .fini = remove_temporary_directory);

static void run_fuzzer(const char *tool, unsigned runs)
{
    CommandResult outcome =
        run_shell("G_SLICE=always-malloc \"$BUILD\"/fuzz/%s -seed=1 -runs=%u -timeout=30 "
                  "-malloc_limit_mb=256 -verbosity=0 -print_final_stats=1 seeds",
                  tool, runs);
    cr_assert_eq(outcome.status, 0, "%s", outcome.err);
    assert_contains(outcome.err, format_text("number_of_executed_units: %u\n", runs));
}

Test(fuzz, the_lsda_reader)
{
    run_checked("g++ -c" SHAPES " && gcc -c " PROGRAMS "table.S && "
                "objcopy -O binary -j .gcc_except_table shapes.o seeds/compiled && "
                "objcopy -O binary -j .gcc_except_table table.o seeds/written");
    run_fuzzer("inspector", 50000);
}

Test(fuzz, the_inspector_on_whole_files)
{
    run_checked("gcc -c " PROGRAMS "table.S -o seeds/written && " AARCH64
                " -O2 -fPIC -s" LIBRARY SHAPES " -o seeds/library && zcx-cc -O1 -c " PROGRAMS
                "clauses.c -o seeds/zcx");
    run_fuzzer("inspector", 2000);
}

/* The system's headers are left out, or most changes would fall in them. */
TEST_BOTH(fuzz, the_lexer_the_parser_and_the_lowering)
{
    run_checked(
        "for path in \"$SOURCE\"/tests/language/examples/*.c; do zcx-cc %s -E \"$path\" | awk '"
        "BEGIN { print \"typedef struct File FILE; typedef unsigned long size_t;\" } "
        "/^# [0-9]/ { skips = $3 ~ /^\"\\/usr\\/(include|lib)/ } !skips && NF' "
        ">\"seeds/${path##*/}\"; done",
        compiler->command);
    run_fuzzer("generator", 3000);
}

FOR_COMPILERS(fuzz, the_assembly_reader, {"gcc -std=gnu11"},
              {"clang-22 -fobjc-runtime=gcc -Qunused-arguments"})
{
    run_checked("zcx-cc %s -save-temps -c " PROGRAMS "clauses.c && "
                "%s -O2 -w -fexceptions -fobjc-exceptions -S clauses.mi -o seeds/clauses",
                compiler->command, compiler->command);
    assert_contains(read_file("seeds/clauses"), "__zcx_Catch1");
    run_fuzzer("generator", 5000);
}
