/* Coverage and profile-guided optimisation of annotated files. */
#include <stdlib.h>
#include <string.h>

#include "tests/lto/support.h"

TestSuite(profiles, .init = copy_programs, .fini = remove_temporary_directory);

/* Each line of `listing` starts with its count, and some have the expected one in a comment. */
static void check_line_counts(const char *listing)
{
    g_auto(GStrv) lines = g_strsplit(listing, "\n", -1);
    unsigned checked_count = 0;
    for (char **line = lines; *line; line++) {
        const char *comment = strstr(*line, "/* count: ");
        if (comment)
            cr_expect_eq(strtol(*line, nullptr, 10), strtol(strchr(comment, ':') + 1, nullptr, 10),
                         "%s", *line);
        checked_count += comment != nullptr;
    }
    cr_assert_eq(checked_count, 9);
}

FOR_COMPILERS(profiles, coverage_is_right_when_calls_throw, {"gcc"}, {"gcc -flto"}, {"clang-22"},
              {"clang-22 -flto=thin -fuse-ld=lld"})
{
    run_build(compiler, "$CC --coverage -c counted.c; $CC --coverage counted.o");
    assert_same(run_checked("./a.out"), "3725 25 100\n");
    const char *listing =
        run_checked("%s -b -t counted.c", *compiler->command == 'g' ? "gcov" : "llvm-cov-22 gcov");
    check_line_counts(listing);
    assert_contains(listing, "function id called 100 ");
}

/* gcc checks that the counts satisfy each function's flow equations. */
FOR_COMPILERS(profiles, gcc_uses_its_profile, {"gcc -O2"}, {GCC_LTO})
{
    run_build(
        compiler,
        "$CC -fprofile-generate=data main.c check.c plain.c; ./a.out; "
        "$CC -fprofile-use=data -Werror=missing-profile -fdump-ipa-profile main.c check.c plain.c");
    check_program("./a.out", PROJECT_OUTPUT);
    /* It runs the loop's body 10 times, and the last call throws. */
    const char *dump = run_checked("cat a-main.*.profile");
    assert_contains(dump, "[count: 10]");
    assert_contains(dump, "[count: 9]");
}

FOR_COMPILERS(profiles, clang_uses_its_profiles, {"clang-22 -O2 -fprofile-generate"},
              {"clang-22 -O2 -fprofile-instr-generate"}, {CLANG_THIN_LTO " -fprofile-generate"})
{
    run_build(compiler, "$CC main.c check.c plain.c; LLVM_PROFILE_FILE=raw ./a.out; "
                        "llvm-profdata-22 merge raw -o merged; CC=\"${CC%%-fprofile*} -std=gnu23 "
                        "-fprofile-use=merged\"; "
                        "$CC -Werror -Wprofile-instr-missing main.c check.c plain.c; "
                        "$CC -w -S -fsave-optimization-record -fdiagnostics-show-hotness check.c");
    check_program("./a.out", PROJECT_OUTPUT);
    /* parse_or_default is entered 10 times, and one call leaves it by a throw. */
    assert_contains(read_file("check.opt.yaml"), "Hotness:         10\n");
}

Test(profiles, source_based_coverage_says_what_it_leaves_out)
{
    CommandResult build =
        run_shell("zcx-cc clang-22 -std=gnu23 -fprofile-instr-generate -fcoverage-mapping "
                  "main.c check.c plain.c");
    assert_contains(build.err, "check.c: -fcoverage-mapping leaves out a file with annotations");
    assert_contains(run_checked("./a.out && llvm-profdata-22 merge default.profraw -o merged && "
                                "llvm-cov-22 show a.out -instr-profile merged"),
                    "10|    return function(value);");
}
