/* Tests use the product from outside: they write files and run commands in a temporary directory.
 * The commands find the built programs in PATH, the checkout in $SOURCE and its build in $BUILD. */
#ifndef ZCX_TEST_SHELL_H
#define ZCX_TEST_SHELL_H

#include <criterion/criterion.h>
#include <glib.h>
#include <signal.h>
#include <stdint.h>

/* The texts last until the test ends. A command killed by a signal has status 128 + its number. */
typedef struct {
    int status;
    const char *out;
    const char *err;
} CommandResult;

enum { ABORTED = 128 + SIGABRT };

/* Name these as a suite's .init and .fini. */
void enter_temporary_directory(void);
void remove_temporary_directory(void);

CommandResult run_shell(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Fails the test unless the command succeeds with nothing on standard error. Returns its output. */
const char *run_checked(const char *format, ...) G_GNUC_PRINTF(1, 2);

void write_file(const char *path, const char *text);
const char *read_file(const char *path);
bool file_exists(const char *path);

/* Formats a text that lasts until the test ends. */
const char *format_text(const char *format, ...) G_GNUC_PRINTF(1, 2);

void assert_contains(const char *text, const char *part);
void assert_lacks(const char *text, const char *part);
void assert_same(const char *actual, const char *expected);

#endif
