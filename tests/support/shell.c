#include "tests/support/shell.h"

#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static GPtrArray *texts;
static const char *temporary_directory;

static const char *retain_text(char *text)
{
    if (!texts)
        texts = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(texts, text);
    return text;
}

#define FORMAT_ARGUMENTS(format)                                                  \
    ({                                                                            \
        va_list arguments;                                                        \
        va_start(arguments, format);                                              \
        const char *formatted = retain_text(g_strdup_vprintf(format, arguments)); \
        va_end(arguments);                                                        \
        formatted;                                                                \
    })

const char *format_text(const char *format, ...)
{
    return FORMAT_ARGUMENTS(format);
}

void enter_temporary_directory(void)
{
    temporary_directory = retain_text(g_dir_make_tmp("zcx-test-XXXXXX", nullptr));
    cr_assert(temporary_directory && chdir(temporary_directory) == 0);
    g_setenv("PATH", format_text(BUILD_ROOT "/bin:%s", g_getenv("PATH")), true);
    g_setenv("SOURCE", SOURCE_ROOT, true);
    g_setenv("BUILD", BUILD_ROOT, true);
    g_setenv("LC_ALL", "C", true);
    static const char *const inherited[] = {"ZCX_CC",    "ZCX_CACHE", "ZCX_TRACE", "ZCX_BACKTRACE",
                                            "MAKEFLAGS", "MAKELEVEL", "BXFI_MAP"};
    for (size_t i = 0; i < G_N_ELEMENTS(inherited); i++)
        g_unsetenv(inherited[i]);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, RLIM_INFINITY});
}

void remove_temporary_directory(void)
{
    run_shell("cd / && rm -rf %s", retain_text(g_shell_quote(temporary_directory)));
    g_clear_pointer(&texts, g_ptr_array_unref);
}

CommandResult run_shell(const char *format, ...)
{
    const char *shell_arguments[] = {"/bin/sh", "-c", FORMAT_ARGUMENTS(format), nullptr};
    char *out, *err;
    int status;
    cr_assert(g_spawn_sync(nullptr, (char **)(uintptr_t)shell_arguments, nullptr, G_SPAWN_DEFAULT,
                           nullptr, nullptr, &out, &err, &status, nullptr));
    return (CommandResult){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                           retain_text(out), retain_text(err)};
}

const char *run_checked(const char *format, ...)
{
    const char *command = FORMAT_ARGUMENTS(format);
    CommandResult outcome = run_shell("%s", command);
    cr_assert(outcome.status == 0 && !*outcome.err, "%s\nended with status %d\n%.3000s%.3000s",
              command, outcome.status, outcome.out, outcome.err);
    return outcome.out;
}

void write_file(const char *path, const char *text)
{
    cr_assert(
        g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, nullptr),
        "cannot write %s", path);
}

const char *read_file(const char *path)
{
    char *text;
    cr_assert(g_file_get_contents(path, &text, nullptr, nullptr), "cannot read %s", path);
    return retain_text(text);
}

bool file_exists(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

void assert_contains(const char *text, const char *part)
{
    cr_assert(strstr(text, part), "expected \"%s\" in:\n%.4000s", part, text);
}

void assert_lacks(const char *text, const char *part)
{
    cr_assert(!strstr(text, part), "did not expect \"%s\" in:\n%.4000s", part, text);
}

void assert_same(const char *actual, const char *expected)
{
    cr_assert(strcmp(actual, expected) == 0, "expected:\n%.4000s\nbut got:\n%.4000s", expected,
              actual);
}
