/* Without a throw, no more instructions run than for the same code in C++. Callgrind counts them.
 */
#include <stdlib.h>
#include <string.h>

#include "tests/support/example.h"

TestSuite(zero_cost, .init = enter_temporary_directory, .fini = remove_temporary_directory);

static const char *const workloads[] = {
    "alone",          "using_the_exception",     "in_a_loop",    "nested",
    "with_a_cleanup", "with_cleanups_and_exits", "able_to_throw"};

static void write_caller(void)
{
    g_autoptr(GString) text = g_string_new("#include <valgrind/callgrind.h>\n"
                                           "int work(int n) { return n; }\n"
                                           "void release(int n) {}\n"
                                           "int main(void) {\n");
    for (size_t i = 0; i < G_N_ELEMENTS(workloads); i++)
        g_string_append_printf(text,
                               "int measured_%s(int); measured_%s(100); CALLGRIND_DUMP_STATS;\n",
                               workloads[i], workloads[i]);
    write_file("caller.c", g_string_append(text, "}\n")->str);
}

static void count_instructions(const char *program)
{
    run_checked("valgrind -q --tool=callgrind --toggle-collect='measured_*' "
                "--callgrind-out-file=%s.counts ./%s",
                program, program);
}

static long read_instruction_count(const char *program, size_t workload)
{
    const char *totals =
        strstr(read_file(format_text("%s.counts.%zu", program, workload + 1)), "\ntotals: ");
    return strtol(totals + strlen("\ntotals: "), nullptr, 10);
}

FOR_COMPILERS(zero_cost, no_more_instructions_than_cxx, {"gcc -O2"}, {"gcc -O3 -fPIC"}, {"gcc -Os"},
              {"clang-22 -O2"}, {"clang-22 -O3 -fPIC"}, {"clang-22 -Os"})
{
    const char *source = "\"$SOURCE/tests/language/programs/zero_cost.c\"";
    write_caller();
    run_checked("gcc -O2 -c caller.c && zcx-cc %s %s caller.o -o c", compiler->command, source);
    run_checked("%s -std=c++17 -x c++ %s -x none caller.o -lstdc++ -o cxx", compiler->command,
                source);
    count_instructions("c");
    count_instructions("cxx");
    for (size_t i = 0; i < G_N_ELEMENTS(workloads); i++) {
        cr_expect_gt(read_instruction_count("c", i), 0);
        cr_expect_leq(read_instruction_count("c", i), read_instruction_count("cxx", i),
                      "%s with %s: %ld instructions against %ld", workloads[i], compiler->command,
                      read_instruction_count("c", i), read_instruction_count("cxx", i));
    }
}

TEST_BOTH(zero_cost, a_throw_draws_no_stack_protector)
{
    write_file("a.c", "#include <zcx.h>\n"
                      "zcx_exception(small, zcx_error, int line, column;);\n"
                      "zcx_exception(large, zcx_error, const long offset, size;);\n"
                      "int check(int n) { if (n == 1) zcx_throw(small, .line = n);\n"
                      "  if (n == 2) zcx_throw(large, .size = n); return n; }\n");
    assert_lacks(run_checked("zcx-cc %s -O2 -fstack-protector-strong -c a.c && objdump -d a.o",
                             compiler->command),
                 "%fs:");
}
