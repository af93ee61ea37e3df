/* Random programs must do as the model does. ZCX_TEST_SEED picks other programs. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "tests/property/program.h"
#include "tests/support/example.h"
#include "tests/support/lto_compilers.h"

TestSuite(property, .init = enter_temporary_directory, .fini = remove_temporary_directory);

enum { PROGRAM_COUNT = 8, PATH_COUNT = 25, RUNS_PER_PATH = 160 };

/* Each path repeats until the thread has a trace of it, and then alternates with paths that start
 * alike.
 */
static GString *write_inputs(const Program *program, unsigned seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) inputs = g_string_new(nullptr);
    GString *expected = g_string_new(nullptr);
    for (int path = 0; path < PATH_COUNT; path++) {
        uint64_t usual = g_rand_int(random);
        usual = usual << 32 | g_rand_int(random);
        for (int i = 0; i < RUNS_PER_PATH; i++) {
            uint64_t input = usual ^ (i > RUNS_PER_PATH / 2 && i % 2
                                          ? UINT64_C(3) << g_rand_int_range(random, 0, 63)
                                          : 0);
            g_string_append_printf(inputs, "%" PRIu64 "\n", input);
            g_string_append_printf(expected, "%" PRIu64 "\n", program_interpret(program, input));
        }
    }
    write_file("inputs", inputs->str);
    return expected;
}

static void write_one_file(const char *text)
{
    write_file("program.c", text);
}

/* Gives each function a file of its own, with a copy of the declarations before the first. */
static void write_several_files(const char *text)
{
    g_autoptr(GRegex) start = g_regex_new(
        "^static (\\S+ Word f\\d+\\(Word v0\\)) \\{$|^(?=int main)", G_REGEX_MULTILINE, 0, nullptr);
    g_autofree char *marked = g_regex_replace(start, text, -1, 0, "@\\0", 0, nullptr);
    g_auto(GStrv) parts = g_strsplit(marked, "@", -1);
    cr_assert_eq(g_strv_length(parts), FUNCTION_COUNT + 2);
    g_autoptr(GString) header = g_string_new(parts[0]);
    g_string_replace(header, "void hash_word(", "static void hash_word(", 1);
    for (unsigned i = 0; i < FUNCTION_COUNT; i++)
        g_string_append_printf(header, "Word f%u(Word);\n", i);
    for (unsigned i = 1; parts[i]; i++)
        write_file(
            format_text("part%u.c", i),
            format_text("%s%s", header->str, parts[i] + (*parts[i] == 's' ? strlen("static") : 0)));
}

static void check_programs(const Compiler *compiler, unsigned count,
                           void (*write_sources)(const char *))
{
    const char *setting = g_getenv("ZCX_TEST_SEED");
    unsigned first = g_str_hash(compiler->command) +
                     (setting ? (unsigned)strtoul(setting, nullptr, 10) * count : 0);
    for (unsigned seed = first; seed != first + count; seed++) {
        Program program = program_generate(seed);
        g_autofree char *text = program_print(&program);
        write_sources(text);
        g_autoptr(GString) expected = write_inputs(&program, seed);
        run_checked("zcx-cc %s -std=gnu2y -w *.c -o program # seed %u", compiler->command, seed);
        check_program(format_text("./program <inputs # seed %u, %s", seed, compiler->command),
                      expected->str);
        if (write_sources == write_one_file && !g_strrstr(compiler->command, "-fsanitize"))
            check_program_under_interference("./program <inputs", expected->str);
        g_ptr_array_unref(program.statements);
        g_hash_table_unref(program.counts);
    }
}

FOR_COMPILERS(property, programs_match_the_model, {"gcc -O0"}, {"gcc -O2"}, {"gcc -O3 -fPIC"},
              {"gcc -Os -fno-pie -no-pie"}, {"gcc -O1 -fsanitize=address"}, {"clang-22 -O0"},
              {"clang-22 -O2"}, {"clang-22 -Os"}, {"clang-22 -O3"},
              {"clang-22 -O1 -fsanitize=address"})
{
    check_programs(compiler, PROGRAM_COUNT, write_one_file);
}

FOR_COMPILERS(property, split_programs_match_the_model_with_lto,
              {GCC_LTO " -fcommon -flto-partition=max"}, {CLANG_FULL_LTO " -fcommon"},
              {CLANG_THIN_LTO " -fcommon"})
{
    check_programs(compiler, 1, write_several_files);
}
