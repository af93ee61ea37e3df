/* The generated tables, as `zcx-cc -S` shows them. */
#include <string.h>

#include "tests/support/example.h"

TestSuite(tables, .init = enter_temporary_directory, .fini = remove_temporary_directory);

TEST_BOTH_LEVELS(tables, every_field_has_a_comment_and_no_objective_c_is_left)
{
    const char *assembly = run_checked(
        "zcx-cc %s -S -o - \"$SOURCE/tests/language/examples/matching.c\"", compiler->command);
    assert_contains(assembly, "__zcx_personality_v0");
    assert_contains(assembly, "catch early_end");
    static const char *const traces[] = {"objc", "OBJC", "__zcx_Catch", "__zcx_Cleanup",
                                         "GCC_except_table"};
    for (size_t i = 0; i < G_N_ELEMENTS(traces); i++)
        assert_lacks(assembly, traces[i]);

    g_auto(GStrv) lines = g_strsplit(assembly, "\n", -1);
    unsigned fields = 0;
    bool in_table = false;
    for (char **line = lines; *line; line++) {
        bool is_field = g_regex_match_simple("^\t\\.(byte|[us]leb128|long) ", *line, 0, 0);
        in_table = g_str_has_prefix(*line, "# zcx: the exception table") ||
                   (in_table && (is_field || g_str_has_suffix(*line, ":")));
        if (in_table && is_field)
            assert_contains(*line, " # ");
        fields += in_table && is_field;
    }
    cr_assert_gt(fields, 20);
}

TEST_BOTH(tables, the_assembly_builds_into_the_same_program)
{
    const char *path = SOURCE_ROOT "/tests/language/examples/causes.c";
    run_checked("zcx-cc %s -O2 -S '%s' && zcx-cc %s causes.s", compiler->command, path,
                compiler->command);
    check_program("./a.out", read_expected_output(path));
}
