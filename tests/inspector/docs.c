/* The guide shows what the tools print today, and the manual page's examples work.
 * `UPDATE_GUIDE=1 make test ONLY=inspector` writes the present output into the guide. */
#include <string.h>

#include "tests/inspector/support.h"

#define GUIDE SOURCE_ROOT "/docs/lsda.md"
#define MANUAL SOURCE_ROOT "/docs/man/zcx-lsda.1"
#define MASK_LAYOUT "sed -E -f \"$SOURCE/tests/inspector/mask_layout.sed\""

TestSuite(docs, .init = enter_temporary_directory, .fini = remove_temporary_directory);

/* Runs the guide's commands, and returns its text with the actual output after each. */
static const char *run_guide_commands(void)
{
    const char *guide = read_file(GUIDE);
    write_file("load.c", capture_group(guide, "(?s)^```c\\n(.*?)^```"));
    g_auto(GStrv) lines = g_strsplit(guide, "\n", -1);
    g_autoptr(GString) current = g_string_new(nullptr);
    bool in_console = false;
    for (char **line = lines; line[0] && line[1]; line++) {
        bool is_fence = g_str_has_prefix(*line, "```");
        bool is_command = in_console && g_str_has_prefix(*line, "$ ");
        if (!in_console || is_fence || is_command)
            g_string_append_printf(current, "%s\n", *line);
        if (is_command)
            g_string_append(current, run_checked("%s", *line + strlen("$ ")));
        if (is_fence)
            in_console = g_str_equal(*line, "```console");
    }
    return format_text("%s", current->str);
}

/* The second and third commands simulate builds of GCC 16 with other defaults and linkers. */
FOR_COMPILERS(
    docs, the_guide_shows_the_real_output, {"gcc"},
    {"gcc -fno-pie -no-pie -fcf-protection -fstack-protector-strong -Wl,--build-id,-z,now"},
    {"gcc -fno-omit-frame-pointer -fuse-ld=lld"})
{
    write_file("compiler", format_text("#!/bin/sh\nexec %s \"$@\"\n", compiler->command));
    g_setenv("ZCX_CC", run_checked("chmod +x compiler && printf %%s \"$PWD/compiler\""), true);
    const char *current = run_guide_commands();
    if (g_getenv("UPDATE_GUIDE") && g_str_equal(compiler->command, "gcc"))
        write_file(GUIDE, current);
    write_file("current.md", current);
    run_checked(MASK_LAYOUT " \"$SOURCE/docs/lsda.md\" >expected && " MASK_LAYOUT
                            " current.md >actual");
    CommandResult outcome = run_shell("diff expected actual");
    cr_assert_eq(outcome.status, 0, "UPDATE_GUIDE=1 would change docs/lsda.md:\n%.3000s",
                 outcome.out);

    /* The guide's prose and diagram depend on these lines. */
    capture_group(current, "(load.c:19 .* catch parse_error, cleanup)$");
    assert_contains(current, "2: catch parse_error\n");
    assert_contains(current, "type 1, null\n");
}

/* The numbers that the test above masks: each relative pointer's bytes, distance and target. */
Test(docs, the_guides_relative_pointers_are_consistent)
{
    g_autoptr(GRegex) regex = g_regex_new(
        "0x(\\w+)  (\\w\\w) (\\w\\w) (\\w\\w) (\\w\\w) .*here([-+]\\d+): (?:pointer at )?0x(\\w+)",
        0, 0, nullptr);
    g_autoptr(GMatchInfo) match = nullptr;
    unsigned pointer_count = 0;
    for (g_regex_match(regex, read_file(GUIDE), 0, &match); g_match_info_matches(match);
         g_match_info_next(match, nullptr), pointer_count++) {
        const char *digits =
            format_text("%s%s%s%s", get_match_group(match, 5), get_match_group(match, 4),
                        get_match_group(match, 3), get_match_group(match, 2));
        int64_t distance = g_ascii_strtoll(get_match_group(match, 6), nullptr, 10);
        cr_assert_eq((int32_t)g_ascii_strtoll(digits, nullptr, 16), distance);
        cr_assert_eq(g_ascii_strtoll(get_match_group(match, 1), nullptr, 16) + distance,
                     g_ascii_strtoll(get_match_group(match, 7), nullptr, 16));
    }
    cr_assert_eq(pointer_count, 4);
}

Test(docs, the_manual_page_has_every_option_and_its_examples_work)
{
    run_guide_commands();
    const char *page = run_checked("sed 's/\\\\-/-/g; s/\\\\(aq/'\\''/g' \"%s\"", MANUAL);
    g_auto(GStrv) options =
        g_strsplit(run_checked("zcx-lsda --help | grep -o -e '--[a-z][a-z]*'"), "\n", -1);
    cr_assert_gt(g_strv_length(options), 9);
    for (char **option = options; *option; option++)
        assert_contains(strstr(page, ".SH OPTIONS"), *option);
    assert_contains(run_checked("set -e\n%s", capture_group(page, "(?s)^\\.nf\\n(.*?)^\\.fi")),
                    "\"type\": \"parse_error\"");
    assert_contains(read_file("load.html"), "catch parse_error");
}
