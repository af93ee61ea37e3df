/* Compares the inspector with independent references: assembler labels, clang's comments, readelf
 * and program runs. */
#include <inttypes.h>
#include <string.h>

#include "tests/inspector/support.h"

TestSuite(cross_checks, .init = enter_temporary_directory, .fini = remove_temporary_directory);

/* The groups are a call site's start, its end, and its landing pad or 0. */
#define CALL_SITE \
    "\\.uleb128\\s+(\\S+)-\\S+.*\\n\\s*\\.uleb128\\s+(\\S+)-\\1\\b.*\\n\\s*\\.\\w+\\s+([^-\\s]+)"

static const char *sort_lines(const char *lines)
{
    write_file("unsorted", lines);
    return run_checked("sort unsorted");
}

static const char *get_label_value(const char *symbols, const char *label)
{
    if (g_str_equal(label, "0"))
        return "null";
    const char *digits = capture_group(symbols, format_text(": (\\w+) .* \\Q%s\\E$", label));
    return format_text("%" PRIu64, (uint64_t)g_ascii_strtoull(digits, nullptr, 16));
}

static void compare_with_labels(const char *assembly, const char *file)
{
    const char *symbols = run_checked("readelf -sW %s", file);
    g_autoptr(GString) expected = g_string_new(nullptr);
    g_autoptr(GRegex) regex = g_regex_new(CALL_SITE, 0, 0, nullptr);
    g_autoptr(GMatchInfo) match = nullptr;
    for (g_regex_match(regex, assembly, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, nullptr))
        g_string_append_printf(expected, "%s %s %s\n",
                               get_label_value(symbols, get_match_group(match, 1)),
                               get_label_value(symbols, get_match_group(match, 2)),
                               get_label_value(symbols, get_match_group(match, 3)));
    cr_assert_gt(expected->len, 0);
    assert_same(sort_lines(query_json(
                    file, ".functions[].call_sites[] | \"\\(.start) \\(.end) \\(.landing_pad)\"")),
                sort_lines(expected->str));
}

static void build_and_compare(const char *compiler, const char *assembler, const char *source)
{
    /* clang's assembler would rename a .Ltmp label that clashes with one of its own. */
    run_checked("%s -fPIC -S %s -o a.s && sed -i 's/[.]Ltmp/.Llabel/g' a.s && %s -Wa,-L -c a.s && "
                "ld.lld-22 -shared --discard-none a.o -o a.so",
                compiler, source, assembler);
    compare_with_labels(read_file("a.s"), "a.o");
    compare_with_labels(read_file("a.s"), "a.so");
}

FOR_COMPILERS(cross_checks, call_sites_are_at_the_assemblers_labels, {"g++ -O0"}, {"g++ -O2"},
              {"clang++-22 -O2"}, {"clang++-22 -O1 -Xclang -fbasic-block-sections=all"},
              {AARCH64 " -O2"})
{
    build_and_compare(compiler->command, format_text("%s -w", compiler->command), SHAPES);
}

TEST_BOTH(cross_checks, zcx_call_sites_are_at_the_assemblers_labels)
{
    build_and_compare(format_text("zcx-cc %s -O2", compiler->command), compiler->command,
                      PROGRAMS "clauses.c");
}

/* Appends the chain that starts at action record `record`, as clang's comments in `table` describe
 * it. */
static void append_commented_chain(GString *chains, const char *table, const char *record)
{
    for (const char *separator = ""; *record; separator = ", ") {
        const char *head = format_text(">> Action Record %s <<\\n.*?", record);
        const char *action = capture_group(table, format_text("%s(Cleanup|Catch|Filter)", head));
        g_string_append(chains, separator);
        if (g_str_equal(action, "Catch")) {
            const char *index = capture_group(table, format_text("%sTypeInfo (\\d+)", head));
            const char *entry =
                capture_group(strstr(table, ">> Catch TypeInfos"),
                              format_text("(.*TypeInfo %s(?:\\n.*_ZTI.*|$))", index));
            g_string_append_printf(
                chains, "catch %s",
                strstr(entry, "_ZTI")
                    ? run_checked("c++filt -t %s | tr -d '\\n'", capture_group(entry, "_ZTI(\\w+)"))
                    : "null");
        } else {
            g_string_append(chains, g_str_equal(action, "Filter") ? "filter" : "cleanup");
        }
        record = capture_group(
            table, format_text("%s\\n.*(?:Continue to action |No further actions)(\\d*)", head));
    }
}

FOR_COMPILERS(cross_checks, chains_match_clangs_assembly_comments, {"clang++-22 -O0"},
              {"clang++-22 -O2"}, {AARCH64 " -O2"})
{
    run_checked("%s -S" SHAPES " && %s -c" SHAPES, compiler->command, compiler->command);
    g_auto(GStrv) tables = g_strsplit(read_file("shapes.s"), "\nGCC_except_table", -1);
    g_autoptr(GString) expected = g_string_new(nullptr);
    g_autoptr(GRegex) regex = g_regex_new("jumps to .*\\n.*On action: (\\w+)", 0, 0, nullptr);
    for (char **table = tables + 1; *table; table++) {
        g_autoptr(GMatchInfo) match = nullptr;
        for (g_regex_match(regex, *table, 0, &match); g_match_info_matches(match);
             g_match_info_next(match, nullptr)) {
            if (g_str_equal(get_match_group(match, 1), "cleanup"))
                g_string_append(expected, "cleanup");
            else
                append_commented_chain(expected, *table, get_match_group(match, 1));
            g_string_append_c(expected, '\n');
        }
    }
    assert_contains(expected->str, "catch Hidden, catch Base");
    assert_same(query_json("shapes.o",
                           ".functions[].call_sites[] | select(.landing_pad) | [.actions[] | "
                           "if .kind == \"catch\" then \"catch \\(.type)\" else .kind end] | "
                           "join(\", \")"),
                expected->str);
}

Test(cross_checks, the_functions_of_libstdcxx_are_those_that_readelf_lists)
{
    run_checked("ln -s \"$(g++ -print-file-name=libstdc++.so.6)\" library");
    const char *frames = run_checked("readelf --debug-dump=frames,no-follow-links library");
    g_autoptr(GString) expected = g_string_new(nullptr);
    g_auto(GStrv) lines = g_strsplit(frames, "\n", -1);
    unsigned count = 0;
    for (char **line = lines; *line; line++) {
        char *range = strstr(*line, " FDE ") ? strstr(*line, "pc=") : nullptr;
        count += range != nullptr;
        if (!range || !strstr(line[1], "Augmentation data") || strstr(line[1], "00 00 00 00"))
            continue;
        uint64_t start = g_ascii_strtoull(range + strlen("pc="), &range, 16);
        uint64_t end = g_ascii_strtoull(range + strlen(".."), nullptr, 16);
        g_string_append_printf(expected, "%" PRIu64 " %" PRIu64 "\n", start, end);
    }
    cr_assert_gt(count, 1000);
    assert_same(sort_lines(query_json("library", ".functions[] | \"\\(.start) \\(.end)\"")),
                sort_lines(expected->str));
    assert_contains(run_checked("zcx-lsda --check library"),
                    format_text("library: %u FDEs", count));
}

/* A line program starts in file 1, which here is the included file. */
FOR_COMPILERS(cross_checks, lines_are_in_the_file_that_holds_the_function, {"g++ -gdwarf-4"},
              {"g++ -g"}, {"clang++-22 -g"}, {"clang++-22 -g -gdwarf64 -ffunction-sections"})
{
    run_checked("%s" THROWER " -o program", compiler->command);
    assert_same(
        query_json("program", ".functions[] | \"\\(.name) \\(.file / \"/\" | last):\\(.line)\""),
        "shapes::nested() shapes.cpp:16\n"
        "anything() shapes.cpp:35\n"
        "specified() shapes.cpp:47\n"
        "cleans_up() shapes.cpp:52\n"
        "main thrower.cpp:23\n");
}

/* Each line that the program prints must be a step of the explanation. */
static void compare_with_run(const char *location, const char *type)
{
    const char *explanation =
        run_checked("zcx-lsda --explain %s --throw '%s' program", location, type);
    g_auto(GStrv) events = g_strsplit(run_checked("./program '%s'", type), "\n", -1);
    cr_assert_gt(g_strv_length(events), 1);
    for (char **event = events; *event; event++)
        assert_contains(explanation, *event);
    assert_lacks(explanation, "note:");
}

FOR_COMPILERS(cross_checks, explain_matches_a_run_of_a_cxx_program, {"g++ -O0"}, {"clang++-22 -O2"})
{
    run_checked("%s -g" THROWER " -o program", compiler->command);
    compare_with_run("shapes.cpp:20", "Derived");
    compare_with_run("shapes.cpp:20", "Hidden");
    compare_with_run("shapes.cpp:20", "Other");
    compare_with_run("shapes.cpp:20", "char const*");
}

FOR_COMPILERS(cross_checks, explain_matches_a_run_of_a_zcx_program, {"gcc -O2"}, {"clang-22 -O0"})
{
    run_checked("zcx-cc %s -g " PROGRAMS "clauses.c -o program", compiler->command);
    compare_with_run("clauses.c:25", "early_end");
    compare_with_run("clauses.c:25", "late_end");
    compare_with_run("clauses.c:25", "zcx_logic_error");
}
