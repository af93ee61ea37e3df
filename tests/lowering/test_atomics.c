/* With gcc, zcx rewrites each operator on an atomic object. The C front end is the oracle. */
#include <string.h>

#include "tests/support/example.h"

TestSuite(atomics, .init = enter_temporary_directory, .fini = remove_temporary_directory);

/* Writes the disassembly of each function, less the lines that `filter` drops, to `path`. */
static void write_listing(const char *command, const char *options, const char *filter,
                          const char *path)
{
    run_checked("%s %s -w -fexceptions -ffunction-sections -fno-ipa-icf -c "
                "\"$SOURCE/tests/lowering/constructs/atomic_instructions.c\" -o a.o && "
                "objdump -dr --no-addresses --no-show-raw-insn a.o | "
                "sed 's/\\.L[A-Za-z_.]*[0-9]*//' | %s >%s",
                command, options, filter, path);
}

static void compare_listings(const char *options, const char *filter)
{
    write_listing("gcc", options, filter, "expected");
    write_listing("zcx-cc gcc", options, filter, "actual");
    assert_contains(read_file("expected"), "lock cmpxchg");
    assert_same(run_checked("diff -F '^<' -U 3 expected actual | head -60"), "");
}

Test(atomics, optimized_operators_compile_to_the_same_instructions)
{
    compare_listings("-O2", "cat");
}

/* Without the optimiser, the temporaries of the rewritten text take other stack slots. */
Test(atomics, unoptimized_operators_have_the_same_atomic_instructions_in_the_same_order)
{
    compare_listings("-O0", "grep -oE '^<.*|lock [a-z]*|xchg|mfence|\\bf[nl][a-z]*(env|clex|sw)|"
                            "..mxcsr|(__atomic|get)_[a-z_0-9]*'");
}

/* The retry loop of a floating-point update saves the environment of the units that are in use. */
Test(atomics, options_select_the_floating_point_environment)
{
    static const char *const options[] = {"-ffast-math", "-mfpmath=387 -std=c23", "-mno-80387",
                                          "-masm=intel"};
    write_file("a.c", "#include <zcx.h>\n_Atomic float total;\n"
                      "void add(float factor) { ANNOTATION total += factor * factor; }\n");
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        static const char listing[] = "-O2 -c a.c && objdump -d --no-show-raw-insn a.o";
        assert_same(run_checked("zcx-cc gcc %s '-DANNOTATION=zcx_try {} zcx_catch_all() {}' %s",
                                options[i], listing),
                    run_checked("zcx-cc gcc %s -DANNOTATION= %s", options[i], listing));
    }
}

static const char *list_warnings(const char *annotation)
{
    return run_checked(
        "zcx-cc gcc -std=c11 -O2 -Wall -Wextra -pedantic -Wconversion -Wshadow "
        "-Wcast-qual -Wdouble-promotion -Wbad-function-cast '-DANNOTATION=%s' -c a.c 2>&1",
        annotation);
}

Test(atomics, the_warnings_are_those_of_the_plain_compiler)
{
    write_file("a.c",
               "#include <zcx.h>\ntypedef struct { int low, high; } Pair;\n"
               "_Atomic short count; _Atomic float total; _Atomic Pair pair; int *_Atomic p;\n"
               "double f(long wide, Pair value) {\nANNOTATION\n"
               "_Atomic int unused;\ncount = wide;\ncount;\ntotal += 0.1;\npair = value;\n"
               "p = &(int){1}; p++; count++, count--; p = 0;\n"
               "return count == wide ? (double)count : total; }\n");
    const char *expected = list_warnings("");
    assert_contains(expected, "-Wconversion");
    assert_same(list_warnings("zcx_defer (void)0;"), expected);
}

TEST_BOTH_LEVELS(atomics, operands_may_hold_annotations_and_throw)
{
    write_file("a.c",
               "#include <stdatomic.h>\n#include <stdio.h>\n#include <zcx.h>\n"
               "zcx_exception(counted, zcx_error, atomic_int count;);\n"
               "atomic_int hits, counts[2]; _Atomic double total;\n"
               "int fail(void) { zcx_throw(counted, .count = hits); }\n"
               "#ifndef __clang__\n_Atomic struct pair { int low, high; } make_pair(void) { "
               "zcx_defer hits++; return "
               "(struct pair){}; }\n#endif\n"
               "int main(void) {\n"
               "  *({ zcx_defer hits++; &counts[1]; }) += ({ zcx_defer hits += 2; hits + 5; });\n"
               "  zcx_try total += fail(); zcx_catch(counted, e) total = ++e->count;\n"
               "  zcx_try zcx_jump(done, hits--); zcx_when(done, int value) counts[0] = value;\n"
               "  printf(\"%d %d %d %g\", hits, counts[0], counts[1], total); }\n");
    run_checked("zcx-cc %s" SANITIZERS " a.c -latomic", compiler->command);
    check_program("./a.out", "2 3 5 4");
}

Test(atomics, a_file_is_refused_if_the_front_end_does_not_answer_every_question)
{
    write_file("wrapper", "case \"$*\" in *-fmessage-length=0*-fsyntax-only*) exit 4;; esac\n"
                          "exec gcc \"$@\"\n");
    write_file("a.c", "#include <zcx.h>\nstruct { char tag; _Atomic _Complex float z; } s;\n"
                      "void f(void) { zcx_defer f(); }\n");
    assert_contains(run_shell("ZCX_CC='sh wrapper' zcx-cc -c a.c").err, "stopped before the end");
    cr_assert(!file_exists("a.o"));
}

Test(atomics, threads_of_an_openmp_loop_do_not_share_a_temporary)
{
    write_file("a.c",
               "#include <zcx.h>\n_Atomic double total;\n"
               "[[gnu::noipa]] int get_value(const int *pointer) { return *pointer; }\n"
               "int main(void) { zcx_defer (void)0;\n#pragma omp parallel for num_threads(4)\n"
               "for (int i = 0; i < 100000; i++) total += get_value(&(int){i});\n"
               "return total != 4999950000; }\n");
    run_checked("zcx-cc gcc -fopenmp a.c -latomic && ./a.out");
}
