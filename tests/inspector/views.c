/* What each view prints, and the command line. */
#include <inttypes.h>
#include <string.h>

#include "tests/inspector/support.h"

TestSuite(views, .init = enter_temporary_directory, .fini = remove_temporary_directory);

Test(views, text_has_a_row_for_each_call_site)
{
    run_checked("gcc -c " PROGRAMS "table.S");
    assert_same(run_checked("zcx-lsda table.o subject"),
                "subject\n"
                "  code 0x0-0x17 in .text, LSDA 0x0-0x1e in .gcc_except_table, personality "
                "__gxx_personality_v0\n"
                "  call site  landing pad  actions\n"
                "  0x2-0x7    0x15         catch int, allow only int or char\n"
                "  0xa-0xf    0x16         catch char, catch int, allow only int or char\n");
}

Test(views, colour_is_used_only_on_a_terminal)
{
    run_checked("gcc -c " PROGRAMS "table.S");
    static const char *const on_terminal = "script -qec 'zcx-lsda table.o' /dev/null </dev/null";
    assert_contains(run_checked("TERM=xterm NO_COLOR= %s", on_terminal),
                    "\033[32mcatch int\033[0m");
    assert_lacks(run_checked("TERM=xterm NO_COLOR=1 %s", on_terminal), "\033");
    assert_lacks(run_checked("TERM=dumb NO_COLOR= %s", on_terminal), "\033");
    assert_lacks(run_checked("TERM=xterm NO_COLOR= zcx-lsda table.o"), "\033");
}

FOR_COMPILERS(views, hex_shows_and_names_every_byte_of_the_tables, {"g++ -O2"}, {"g++ -O0"})
{
    run_checked("%s -c" SHAPES " && objcopy -O binary -j .gcc_except_table shapes.o tables",
                compiler->command);
    g_autofree char *bytes = nullptr;
    size_t size, shown = 0;
    cr_assert(g_file_get_contents("tables", &bytes, &size, nullptr));
    const char *rows = run_checked("zcx-lsda --hex shapes.o | sed -n '/LSDA at/,/^$/p'");
    g_autoptr(GRegex) regex =
        g_regex_new("^ +0x(\\w+) +((?:[0-9a-f]{2} )+) +[a-z]", G_REGEX_MULTILINE, 0, nullptr);
    g_autoptr(GMatchInfo) match = nullptr;
    for (g_regex_match(regex, rows, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, nullptr)) {
        size_t offset = g_ascii_strtoull(get_match_group(match, 1), nullptr, 16);
        for (const char *digits = get_match_group(match, 2); *digits; digits += 3, shown++)
            cr_assert_eq(g_ascii_strtoull(digits, nullptr, 16), (uint8_t)bytes[offset++]);
    }
    /* All else is the assembler's padding between tables. */
    size_t tables = g_ascii_strtoull(query_json("shapes.o", ".functions | length"), nullptr, 10);
    cr_assert(shown <= size && size - shown < 2 * tables, "%zu bytes of %zu", shown, size);
    assert_lacks(rows, "unused");
}

Test(views, hex_shows_each_fields_encoding_and_description)
{
    run_checked("gcc -c " PROGRAMS "table.S && ld -e 0 table.o -o file");
    const char *rows = run_checked("zcx-lsda --hex file subject | tr -s ' '");
    assert_contains(rows, " 50 augmentation byte P: there is a personality routine\n");
    assert_contains(rows, " 1b LSDA encoding byte pcrel sdata4\n");
    assert_contains(rows,
                    format_text(": %#" PRIx64 "\n", get_symbol_value("file", "subject_table")));
    assert_contains(rows, format_text(" 16 landing pad uleb128 22: %#" PRIx64 "\n",
                                      get_symbol_value("file", "second_pad")));
    assert_contains(rows, " 7f action filter sleb128 -1: allow only int or char\n");
    assert_contains(rows, format_text(": %#" PRIx64 ", char\n", get_symbol_value("file", "_ZTIc")));
    assert_contains(rows, " 00 allowed type uleb128 0: the end of the list\n");
}

Test(views, size_agrees_with_binutils_and_ranks_the_tables)
{
    run_checked("g++ -O2 -fPIC -shared" SHAPES " -o file");
    const char *sections = run_checked("size -A file"),
               *report = run_checked("zcx-lsda --size file");
    static const char *const names[] = {".gcc_except_table", ".eh_frame", ".eh_frame_hdr"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        assert_same(capture_group(report, format_text("\\(%s\\) +(\\d+)", names[i])),
                    capture_group(sections, format_text("^%s +(\\d+)", names[i])));
    assert_same(format_text("%s\n", capture_group(report, "function\\n +(\\d+)")),
                query_json("file", "[.functions[].lsda_size] | max"));
}

Test(views, check_groups_its_findings_by_kind)
{
    run_checked("gcc -DCOUNT=50 -DNO_FDES -c " PROGRAMS "many_tables.S && gcc -DPAD=23 -c " PROGRAMS
                "table.S && "
                "ld -r many_tables.o table.o -o file");
    CommandResult outcome = run_shell("zcx-lsda --check file");
    cr_assert_eq(outcome.status, 1);
    assert_contains(outcome.out, ": 51 errors\n");
    assert_contains(
        outcome.err,
        "landing pad lies outside the function\n"
        "zcx-lsda: file: 50 errors: a function makes calls but has no unwind information\n");
    assert_contains(outcome.err, "function_2 makes calls but has no unwind information\n"
                                 "zcx-lsda: file:   and 47 more, which --all lists\n");
    assert_same(run_checked("zcx-lsda --check --all file 2>&1 | grep -c function_"), "50\n");
}

static const char *run_explain(const char *location, const char *type)
{
    return run_checked("zcx-lsda --explain %s --throw %s shapes.o", location, type);
}

FOR_COMPILERS(views, explain_lists_each_step, {"g++"}, {AARCH64})
{
    run_checked("%s -g -c" SHAPES, compiler->command);
    assert_contains(run_explain("shapes.cpp:37", "long"), "    catch int: does not match\n"
                                                          "    catch anything: matches\n"
                                                          "    handler found: the search ends\n"
                                                          "  phase 2, clean up\n"
                                                          "    enter the landing pad at 0x");
    assert_contains(run_explain("programs/shapes.cpp:48", "Base"), "allow only Base: allowed\n");
    assert_contains(run_explain("shapes.cpp:48", "int"), "allow only Base: not allowed\n");
    assert_contains(run_explain("shapes.cpp:48", "int"), "std::unexpected");
    assert_contains(run_explain("shapes.cpp:54", "int"),
                    "with selector 0\n    the cleanup runs, and");
    assert_contains(run_explain("shapes.cpp:20", "Undeclared"), "does not describe Undeclared");
    assert_lacks(run_explain("shapes.cpp:20", "int"), "does not describe");
    assert_contains(run_explain("shapes.cpp:20", "std::out_of_range"),
                    "also std::logic_error, std::exception\n");
}

Test(views, explain_does_not_match_a_foreign_exception_with_zcx_catch_all)
{
    run_checked("zcx-cc -g -c " PROGRAMS "clauses.c -o shapes.o");
    assert_contains(run_explain("clauses.c:37", "std::bad_alloc"),
                    "catch zcx_error: does not match\n");
    assert_contains(run_explain("clauses.c:37", "undeclared"), "catch zcx_error: matches\n");
}

TEST_BOTH(views, explain_treats_a_foreign_exception_as_the_runtime_does)
{
    write_file("a.c", "#include <zcx.h>\n"
                      "void fail(void);\n"
                      "zcx_noexcept void forbids(void) { fail(); }\n"
                      "zcx_throws(zcx_foreign) void allows(void) { fail(); }\n"
                      "int main(int argc, char **argv) {\n"
                      "    zcx_try { argc > 1 && argv ? forbids() : allows(); }\n"
                      "    zcx_catch(zcx_foreign) { return 7; }\n"
                      "}\n");
    write_file("b.cpp", "extern \"C\" void fail() { throw 1; }\n");
    run_checked("g++ -c b.cpp && zcx-cc %s -g -c a.c -o shapes.o", compiler->command);
    run_checked("zcx-cc %s shapes.o b.o -lstdc++ -o main", compiler->command);

    cr_assert_eq(run_shell("./main").status, 7);
    assert_contains(run_explain("a.c:4", "int"), "allow only zcx_foreign: allowed\n");
    assert_contains(run_explain("a.c:6", "int"), "catch zcx_foreign: matches\n");
    assert_contains(run_explain("a.c:6", "zcx_foreign"), "catch zcx_foreign: matches\n");
    assert_contains(run_explain("a.c:6", "zcx_logic_error"), "catch zcx_foreign: does not match\n");

    assert_contains(run_shell("./main forbid").err, "terminate called");
    assert_contains(run_explain("a.c:3", "int"),
                    "allow nothing: not allowed\n"
                    "    the search ends: the exception's own language treats it as uncaught\n");
}

Test(views, explain_takes_an_address)
{
    run_checked("gcc -c " PROGRAMS "table.S -o shapes.o");
    assert_contains(run_explain("0xe", "int"), "call site 0xa-0xf covers the call\n");
    assert_contains(run_explain("0xe", "int"), "at 0x16 with selector 1\n");
    assert_contains(run_explain("0xf", "int"), "no call site covers the call: std::terminate");
}

Test(views, explain_finds_a_call_that_was_inlined)
{
    write_file("a.cpp", "void work();\n"
                        "static void inner() { work(); work(); }\n"
                        "int f() {\n"
                        "    try {\n"
                        "        inner();\n"
                        "    } catch (int) { return 1; }\n"
                        "    return 0;\n"
                        "}\n");
    static const char *const compilers[] = {"g++ -g", "g++ -gdwarf-4", "clang++-22 -g"};
    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++) {
        run_checked("%s -O2 -c a.cpp -o shapes.o", compilers[i]);
        assert_contains(run_explain("a.cpp:5", "int"), "catch int: the handler runs\n");
    }
}

static void assert_rejected(const char *arguments, const char *message)
{
    CommandResult outcome = run_shell("zcx-lsda %s", arguments);
    cr_assert_eq(outcome.status, 2, "%s gave %d", arguments, outcome.status);
    assert_same(outcome.out, "");
    assert_contains(outcome.err, message);
}

Test(views, invalid_arguments_are_reported)
{
    run_checked("g++ -g -c" SHAPES " && gcc -c " PROGRAMS "table.S");
    assert_rejected("", "no file to read");
    assert_rejected("--colour shapes.o", "--colour");
    assert_rejected("--json --hex shapes.o", "one view at a time");
    assert_rejected("shapes.o a b", "too many arguments");
    assert_rejected("--diff shapes.o", "needs two files");
    assert_rejected("--diff shapes.o table.o a b", "too many arguments");
    assert_rejected("--diff --hex shapes.o table.o", "--diff writes text, or JSON");
    assert_rejected("--diff --json shapes.o missing", "missing: No such file");
    assert_rejected("--diff shapes.o table.o absent", "neither file has a function absent");
    assert_rejected("shapes.o ''", "cannot be empty");
    assert_rejected("--explain 0x1 shapes.o", "--explain and --throw must be used together");
    assert_rejected("--explain here --throw int shapes.o", "neither SOURCE:LINE nor an address");
    assert_rejected("--explain apes.cpp:20 --throw int shapes.o", "no code comes from apes.cpp");
    assert_rejected("--explain shapes.cpp:2 --throw int shapes.o", "no call at shapes.cpp:2");
    assert_rejected("--explain 0x99999 --throw int shapes.o", "not in any function");
    assert_rejected("--explain a.c:1 --throw int table.o", "compile with -g");
    assert_rejected("shapes.o >/dev/full", "cannot write the output");
    assert_contains(run_checked("zcx-lsda --version"), ZCX_VERSION);
}

Test(views, unsupported_files_are_rejected)
{
    write_file("text", "int main;\n");
    run_checked(": >empty && mkfifo pipe && gcc -m32 -x c -c text -o elf32.o && ar rc a.a elf32.o");
    assert_rejected("--json text", "text: not an ELF file");
    assert_rejected("empty", "empty: not an ELF file");
    assert_rejected("missing", "missing: No such file");
    assert_rejected(".", "a directory");
    assert_rejected("pipe", "a pipe or device");
    assert_rejected("a.a", "an archive");
    assert_rejected("elf32.o", "another machine");
}

Test(views, a_file_without_tables_gets_a_warning)
{
    write_file("a.c", "int main(void) { return 0; }\n");
    run_checked("gcc a.c -o 'a b'");
    CommandResult outcome = run_shell("zcx-lsda --json 'a b'");
    cr_assert_eq(outcome.status, 0);
    assert_same(outcome.err, "zcx-lsda: a b: no exception tables\n");
    assert_contains(outcome.out, "\"functions\": []");
    assert_contains(run_shell("zcx-lsda 'a b' main").err, "main has no exception table");
}

Test(views, control_characters_in_names_are_escaped)
{
    run_checked(
        "gcc -c " PROGRAMS "table.S && "
        "objcopy --redefine-sym \"subject=$(printf 'a\"\\\\\\033[2J\\377\\303\\251')\" table.o");
    static const char *const name = "a\"\\\\x1b[2J\\xff\u00e9\n";
    assert_same(query_json("table.o", ".functions[0].name"), name);
    assert_contains(run_checked("zcx-lsda table.o"), name);
}

Test(views, a_name_that_would_demangle_to_gigabytes_stays_mangled)
{
    g_autoptr(GString) name = g_string_new("_Z1f1AI1BS0_E");
    for (const char *previous = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *previous; previous++)
        g_string_append_printf(name, "S_IS%c_S%c_E", *previous, *previous);
    run_checked("gcc -c " PROGRAMS "table.S -Dsubject=%s", name->str);
    assert_same(query_json("table.o", ".functions[0].name"), format_text("%s\n", name->str));
}
