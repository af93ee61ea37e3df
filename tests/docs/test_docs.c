/* The examples in the docs do what the docs say. */
#include <string.h>

#include "tests/support/example.h"

TestSuite(docs, .init = enter_temporary_directory, .fini = remove_temporary_directory);

/* A block that states its output is a whole program. */
static unsigned check_blocks(const Compiler *compiler, const char *page)
{
    g_auto(GStrv) blocks = g_strsplit(read_file(page), "\n```c\n", -1);
    unsigned count = 0;
    for (char **block = blocks + 1; *block; block++) {
        strstr(*block, "\n```")[1] = '\0';
        write_file("example.c", *block);
        bool is_program = strstr(*block, "/* Output:");
        if (!is_program && !g_str_has_prefix(*block, "#include"))
            continue;
        run_checked("zcx-cc %s -Wall -Wextra -Werror %s example.c # from %s", compiler->command,
                    is_program ? "" : "-c", page);
        if (is_program)
            check_program(format_text("./a.out # from %s", page),
                          read_expected_output("example.c"));
        count++;
    }
    return count;
}

FOR_COMPILERS(docs, each_program_prints_what_its_page_says, {"gcc -O2"},
              {"clang-22 -O0" SANITIZERS})
{
    g_auto(GStrv) pages =
        g_strsplit(run_checked("ls \"$SOURCE\"/README.md \"$SOURCE\"/docs/*.md"), "\n", -1);
    unsigned count = 0;
    for (char **page = pages; **page; page++)
        count += check_blocks(compiler, *page);
    cr_assert_geq(count, 3);
}

TEST_BOTH(docs, the_json_reader_reports_each_error_and_leaks_nothing)
{
    static const struct {
        const char *text, *report;
    } documents[] = {
        {"\xef\xbb\xbf{\"a\": [1, -2.5e+3, \"\\u00e9\\n\"],\r\n \"b\": {\"c\": null}}\r\n",
         ": objects 2, arrays 1, strings 1, numbers 2, literals 1"},
        {"", ":1:1: early_end: the text ends where a value should be"},
        {"{\"k\xc3\xa9y\": [1, {\"a\" 2}]}", ":1:18: wrong_character: expected ':', not '2'"},
        {"[\r\n  [true, tru]]", ":2:13: wrong_character: expected true, not ']'"},
        {"{\"a\": [\"b", ":1:10: early_end: the text ends where the string's end should be"},
        {"[1,]", ":1:4: wrong_character: expected a value, not ']'"},
        {"01", ":1:2: wrong_character: expected the end of the text, not '1'"},
    };
    run_checked("zcx-cc %s -std=gnu23 -O1" SANITIZERS " \"$SOURCE/docs/examples/json.c\" -o json",
                compiler->command);
    for (size_t i = 0; i < G_N_ELEMENTS(documents); i++) {
        write_file("a file", documents[i].text);
        CommandResult outcome = run_shell("./json 'a file'");
        assert_same(outcome.out, format_text("a file%s\n", documents[i].report));
        assert_same(outcome.err, "");
        cr_assert_eq(outcome.status, i > 0);
    }
    g_autofree char *deep = g_strnfill(1000000, '[');
    write_file("deep", deep);
    assert_same(run_shell("./json deep . missing 2>&1").out,
                "deep:1:5001: too_deep: more than 5000 levels\n"
                ".: file_error: Is a directory\nmissing: file_error: No such file or directory\n");
}
