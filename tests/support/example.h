/* An example is a C file that ends with what it must print, in a comment that starts "Output:". */
#ifndef ZCX_TEST_EXAMPLE_H
#define ZCX_TEST_EXAMPLE_H

#include <criterion/criterion.h>
#include <criterion/parameterized.h>

#include "tests/support/shell.h"

/* One parameter of a test: a compiler, with any options. */
typedef struct {
    char command[120];
} Compiler;

#define FOR_COMPILERS(suite, name, ...)                                           \
    ParameterizedTestParameters(suite, name)                                      \
    {                                                                             \
        static Compiler compilers[] = {__VA_ARGS__};                              \
        return cr_make_param_array(Compiler, compilers, G_N_ELEMENTS(compilers)); \
    }                                                                             \
    ParameterizedTest(const Compiler *compiler, suite, name)

/* Each defines a test whose body finds its parameter in `compiler`. */
#define TEST_BOTH(suite, name) FOR_COMPILERS(suite, name, {"gcc"}, {"clang-22"})
#define TEST_BOTH_LEVELS(suite, name) \
    FOR_COMPILERS(suite, name, {"gcc -O0"}, {"gcc -O2"}, {"clang-22 -O0"}, {"clang-22 -O2"})

#define SANITIZERS " -g -fsanitize=address,undefined -fno-sanitize-recover=all"

const char *read_expected_output(const char *path);

/* The program must print this, on the cached path and on the slow path, and have valid tables. */
void check_program(const char *command, const char *expected);

/* The program must print this on a fiber, while a signal handler throws at arbitrary instructions.
 */
void check_program_under_interference(const char *command, const char *expected);

#endif
