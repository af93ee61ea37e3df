/* An invalid file gets a diagnostic with the offset and the field, and its valid parts are still
 * shown. */
#include <elf.h>
#include <inttypes.h>
#include <string.h>

#include "tests/inspector/support.h"

TestSuite(invalid_files, .init = enter_temporary_directory, .fini = remove_temporary_directory);

static void assert_diagnostic(const char *file, uint64_t offset, const char *message,
                              const char *expected_output)
{
    static const char *const views[] = {"--check", "--size", "--json", "--html", "--hex", ""};
    CommandResult outcome;
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++) {
        outcome = run_shell("zcx-lsda %s %s", views[i], file);
        cr_assert_eq(outcome.status, 1, "%s: %d %s", message, outcome.status, outcome.err);
        assert_contains(
            capture_group(outcome.err, format_text("offset %#" PRIx64 ": (.*)", offset)), message);
    }
    assert_contains(outcome.out, expected_output);
    assert_contains(run_shell("zcx-lsda --json %s | jq .faults[].offset", file).out,
                    format_text("%" PRIu64 "\n", offset));
}

Test(invalid_files, each_field_of_an_lsda)
{
    static const char *const cases[][3] = {
        {"-DTYPES_OFFSET=1000", "at_types_offset", "type-table offset reaches past the end"},
        {"-DSITES_LENGTH=0xffffffffffff", "at_sites_length", "call-site table length reaches past"},
        {"-DSTART=1", "at_start", "call-site start is out of order"},
        {"-DSTART=6", "at_start", "call-site start overlaps"},
        {"-DSTART=100", "at_start", "call-site start lies outside the function"},
        {"-DLENGTH=14", "at_length", "call-site length reaches past the end of the function"},
        {"-DPAD=23", "at_pad", "landing pad lies outside the function"},
        {"-DACTION=100", "at_action", "first action lies outside the action table"},
        {"-DFILTER=9", "at_filter", "type index lies outside the type table"},
        {"-DFILTER=-9", "at_filter", "specification lies outside the table"},
        {"-DNEXT=-1", "at_next", "next action makes a chain that does not end"},
        {"-DNEXT=-60", "at_next", "next action lies outside the action table"},
        {"-DALLOWED=9", "at_allowed", "type index lies outside the type table"},
        {"'-DFIRST_TYPE=.long 0x7000000'", "at_type", "type entry points at nothing"},
        {"-D__gxx_personality_v0=__zcx_personality_v0", "at_type", "does not point at a zcx type"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        run_checked("gcc %s -c " PROGRAMS "table.S", cases[i][0]);
        assert_diagnostic("table.o",
                          get_section_offset("table.o", ".gcc_except_table") +
                              get_symbol_value("table.o", cases[i][1]),
                          cases[i][2], "0x18-0x1a  0x1c         cleanup\n");
    }
}

Test(invalid_files, each_field_of_an_fde)
{
    static const struct {
        uint64_t offset;
        uint32_t value;
        const char *message;
    } cases[] = {
        {0, 0x7fffffff, "length reaches past the end of the section"},
        {0, 0, "length is too small"},
        {0, 32, "length overlaps the next record"},
        {4, 0x7fffffff, "CIE pointer points outside the section"},
        {4, 8, "CIE pointer does not point at a CIE"},
        {8, 0x7000000, "function start lies outside the code"},
        {12, 0x7000000, "function length reaches past the end of the code"},
        {17, 0x7000000, "LSDA pointer points outside the file"},
    };
    run_checked("gcc -c " PROGRAMS "table.S && ld -e 0 table.o -o valid");
    uint64_t fde =
        get_section_offset("valid", ".eh_frame") +
        g_ascii_strtoull(capture_group(run_checked("readelf -wf valid"), "^(\\w+) .* FDE"), nullptr,
                         16);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        run_checked("cp valid file");
        patch_file("file", fde + cases[i].offset, cases[i].value);
        assert_diagnostic("file", fde + cases[i].offset, cases[i].message, "unaffected");
    }
}

Test(invalid_files, an_invalid_cie_omits_only_its_own_functions)
{
    run_checked("gcc -c " PROGRAMS "table.S -o first.o && g++ -fPIC -c" SHAPES " && "
                "ld -shared first.o shapes.o -o file");
    uint64_t version = get_section_offset("file", ".eh_frame") + 8;
    patch_file("file", version, 9);
    assert_diagnostic("file", version, "version is unknown", "shapes::nested()");
}

Test(invalid_files, a_truncated_file_is_shown_up_to_its_end)
{
    run_checked("g++ -O1 -fPIC -shared" SHAPES " -o whole && head -c -100 whole >file");
    assert_diagnostic("file", offsetof(Elf64_Ehdr, e_shoff), "is the file truncated?",
                      "catch Hidden, catch Base");

    uint64_t end = get_section_offset("whole", ".gcc_except_table") + 3;
    run_checked("head -c %" PRIu64 " whole >file", end);
    assert_contains(run_shell("zcx-lsda file").err, "type-table offset reaches past the end");

    for (unsigned size = 4; size < 14000; size += 331) {
        CommandResult outcome = run_shell("head -c %u whole >file && zcx-lsda file", size);
        cr_assert(outcome.status == 1 || outcome.status == 2, "%u: %d", size, outcome.status);
        assert_contains(outcome.err, "offset 0");
    }
}

Test(invalid_files, corrupt_debug_information_omits_only_source_lines)
{
    static const char *const sections[] = {".debug_rnglists", ".debug_info", ".debug_line"};
    run_checked("g++ -O2 -g -fPIC -shared" SHAPES " -o valid");
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        run_checked("cp valid file");
        patch_file("file", get_section_offset("file", sections[i]) + 4, 0x7f7f7f7f);
        CommandResult outcome = run_shell("zcx-lsda file");
        cr_assert_eq(outcome.status, 0);
        assert_contains(outcome.out, "catch Hidden, catch Base");
        assert_contains(outcome.err, "source lines are missing");
    }
}

Test(invalid_files, corrupt_compressed_data_and_compact_relocations)
{
    run_checked("clang++-22 -g -gz=zstd -Wa,--crel,--allow-experimental-crel -c" SHAPES
                " && cp shapes.o file");
    patch_file("file", get_section_offset("file", ".debug_line") + sizeof(Elf64_Chdr), 0);
    assert_contains(run_shell("zcx-lsda file").err, ".debug_line cannot be decompressed");

    patch_file("shapes.o", get_section_offset("shapes.o", ".crel.eh_frame"), 0x7ffffffc);
    CommandResult outcome = run_shell("zcx-lsda shapes.o");
    cr_assert_eq(outcome.status, 1);
    assert_contains(outcome.err, "a relocation lies past the end of the data");
}

Test(invalid_files, decoding_stops_at_the_entry_limit)
{
    write_file("a.s", "f: .cfi_startproc\n.cfi_lsda 0x1b, table\n.skip 9\n.cfi_endproc\n"
                      ".section .gcc_except_table, \"a\"\n"
                      "table: .byte 0xff, 0xff, 1\n.uleb128 4 * 100000\n"
                      ".fill 100000, 4, 0x01010000\n.fill 100000, 2, 0x0100\n.byte 0, 0\n");
    CommandResult outcome = run_shell("as a.s -o a.o && zcx-lsda --check a.o");
    cr_assert_eq(outcome.status, 1);
    assert_contains(outcome.err, "expands to more entries");
}

FOR_COMPILERS(invalid_files, code_without_unwind_information, {"gcc"},
              {"clang-22 --target=aarch64-linux-gnu"})
{
    write_file("a.c", "int leaf(int x) { return x + 1; }\n"
                      "int caller(int (*f)(void)) { return f() + 1; }\n");
    run_checked("%s -O1 -fno-asynchronous-unwind-tables -fno-unwind-tables -c a.c",
                compiler->command);
    CommandResult outcome = run_shell("zcx-lsda --check a.o");
    cr_assert_eq(outcome.status, 1);
    assert_contains(outcome.err, "caller makes calls but has no unwind information");
    assert_contains(outcome.out, "note: leaf has no unwind information, but makes no calls\n");
    assert_contains(outcome.out, ": 1 error\n");

    run_checked("ld.lld-22 -e 0 -s a.o -o stripped");
    assert_contains(run_checked("zcx-lsda --check stripped"), "seems to make calls");
}
