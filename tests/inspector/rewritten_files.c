/* The layouts that BOLT and mold produce, made without them. A run of each program shows what an
 * unwinder does with it. */
#include <string.h>

#include "tests/inspector/support.h"

TestSuite(rewritten_files, .init = enter_temporary_directory, .fini = remove_temporary_directory);

FOR_COMPILERS(rewritten_files, a_landing_pad_in_another_fragment_is_valid, {"g++"},
              {"g++ -DABSOLUTE"}, {"g++ -DABSOLUTE -s"})
{
    write_file("fail.cpp", "extern \"C\" void fail() { throw 1; }\n");
    run_checked("%s -no-pie fail.cpp " PROGRAMS "fragments.S", compiler->command);
    cr_assert_eq(run_shell("./a.out").status, 7);
    assert_contains(run_checked("zcx-lsda --check a.out"), ": no errors\n");
}

Test(rewritten_files, a_landing_pad_in_another_function_is_an_error)
{
    run_checked("gcc -DABSOLUTE -DPAD=neighbour -c " PROGRAMS "fragments.S");
    assert_contains(run_shell("zcx-lsda --check fragments.o").err,
                    "landing pad lies outside the function");
}

Test(rewritten_files, size_includes_the_sections_that_bolt_renamed)
{
    run_checked("gcc -c " PROGRAMS "table.S && head -c 1000 /dev/zero >zeros && "
                "objcopy --add-section .bolt.org.gcc_except_table=zeros "
                "--add-section .bolt.org.eh_frame_hdr=zeros table.o");
    const char *report = run_checked("zcx-lsda --size table.o | tr -s ' '");
    assert_contains(report, "(.gcc_except_table) 1038 ");
    assert_contains(report, "(.eh_frame_hdr) 1000 ");
    assert_contains(report, "(.bolt.org) 2000 ");
}

/* The file offsets of a function's entry in the search table and of its FDE. */
typedef struct {
    uint64_t entry;
    uint64_t fde;
} UnwindOffsets;

enum { COUNT_OFFSET = 8, FIRST_ENTRY_OFFSET = 12, ENTRY_SIZE = 8 };
enum { FDE_START_OFFSET = 8, FDE_LENGTH_OFFSET = 12 };

static uint32_t read_word(uint64_t offset)
{
    uint32_t word;
    memcpy(&word, read_file("valid") + offset, sizeof word);
    return word;
}

/* `middle` is on the path of the throw. `unused` follows it, and is the last function. It has no
 * symbol, so that it may lose its FDE. */
static void build_program(UnwindOffsets *middle, UnwindOffsets *unused)
{
    write_file("a.cpp", "void fail() { throw 1; }\n"
                        "void middle();\n"
                        "int main() { try { middle(); } catch (int) { return 0; } return 1; }\n"
                        "void middle() { fail(); }\n"
                        "void unused() { try { fail(); } catch (long) {} }\n");
    run_checked("g++ -g a.cpp -o valid && objcopy -N _Z6unusedv valid && ./valid && cp valid file");
    uint64_t header = get_section_offset("valid", ".eh_frame_hdr");
    unused->entry =
        header + FIRST_ENTRY_OFFSET + (uint64_t)(read_word(header + COUNT_OFFSET) - 1) * ENTRY_SIZE;
    middle->entry = unused->entry - ENTRY_SIZE;
    middle->fde = header + (uint64_t)(int32_t)read_word(middle->entry + 4);
    unused->fde = header + (uint64_t)(int32_t)read_word(unused->entry + 4);
}

/* Makes the FDE and the entry of `unused` describe `length` bytes from `offset` in `middle`. */
static void move_fde(UnwindOffsets middle, UnwindOffsets unused, uint32_t offset, uint32_t length)
{
    uint32_t distance = read_word(unused.entry) - read_word(middle.entry) - offset;
    patch_file("file", unused.entry, read_word(unused.entry) - distance);
    patch_file("file", unused.fde + FDE_START_OFFSET,
               read_word(unused.fde + FDE_START_OFFSET) - distance);
    patch_file("file", unused.fde + FDE_LENGTH_OFFSET, length);
}

static void set_entry_count(int change)
{
    uint64_t offset = get_section_offset("valid", ".eh_frame_hdr") + COUNT_OFFSET;
    patch_file("file", offset, read_word(offset) + (uint32_t)change);
}

/* The throw must abort, and --check must report `message`. Restores the file. */
static void assert_abort_is_reported(const char *message)
{
    cr_assert_eq(run_shell("./file").status, ABORTED, "%s", message);
    CommandResult outcome = run_shell("zcx-lsda --check file");
    cr_assert_eq(outcome.status, 1, "%s", message);
    assert_contains(outcome.err, message);
    run_checked("cp valid file");
}

Test(rewritten_files, an_empty_fde_is_an_error_where_it_hides_another)
{
    UnwindOffsets middle, unused;
    build_program(&middle, &unused);
    for (uint32_t offset = 0; offset < 2; offset++) {
        move_fde(middle, unused, offset, 0);
        assert_contains(run_checked("zcx-lsda --explain a.cpp:4 --throw int file"),
                        "the unwinder does not find this function's FDE");
        assert_contains(run_shell("zcx-lsda --check file middle").err, "is hidden");
        assert_abort_is_reported(") is hidden in the search table by one of length 0");
    }

    move_fde(middle, unused, 0, 0);
    patch_file("file", middle.entry + 4, read_word(unused.entry + 4));
    patch_file("file", unused.entry + 4, read_word(middle.entry + 4));
    assert_contains(run_checked("./file && zcx-lsda --check file"), "would be hidden");
    assert_contains(run_checked("zcx-lsda --explain a.cpp:4 --throw int file"),
                    "no exception table");
}

Test(rewritten_files, each_fault_of_the_search_table_is_reported)
{
    UnwindOffsets middle, unused;
    build_program(&middle, &unused);
    for (uint32_t offset = 0; offset < 2; offset++) {
        move_fde(middle, unused, offset, 1);
        assert_abort_is_reported("overlaps another");
    }

    set_entry_count(-2);
    assert_abort_is_reported("is not found in the search table");

    for (uint64_t word = 0; word < ENTRY_SIZE; word += 4) {
        patch_file("file", middle.entry + word, read_word(middle.entry - ENTRY_SIZE + word));
        patch_file("file", middle.entry - ENTRY_SIZE + word, read_word(middle.entry + word));
    }
    assert_abort_is_reported("is out of order");

    patch_file("file", middle.entry, read_word(unused.entry) - 1);
    assert_abort_is_reported("has another start address than its FDE");

    uint64_t header = get_section_offset("valid", ".eh_frame_hdr");
    patch_file("file", header, read_word(header) + 1);
    assert_abort_is_reported("version is unknown");

    run_checked("g++ a.cpp -Wl,--no-eh-frame-hdr -o file");
    assert_abort_is_reported("no PT_GNU_EH_FRAME segment");

    /* An unwinder's behaviour is undefined for these two. */
    patch_file("file", middle.entry + 4, read_word(middle.entry + 4) + 4);
    assert_contains(run_shell("zcx-lsda --check file").err, "does not point at a valid FDE");
    set_entry_count(1);
    assert_contains(run_shell("zcx-lsda --check file").err, "entry count reaches past the end");
}

Test(rewritten_files, a_header_without_a_table_gets_a_note)
{
    UnwindOffsets middle, unused;
    build_program(&middle, &unused);
    uint64_t header = get_section_offset("valid", ".eh_frame_hdr");
    patch_file("file", header, read_word(header) | 0xffff0000);
    assert_contains(run_checked("./file && zcx-lsda --check file"), "has no search table");
}

Test(rewritten_files, an_fde_that_was_replaced_in_place_is_ignored)
{
    UnwindOffsets middle, unused;
    build_program(&middle, &unused);
    move_fde(middle, unused, 0, 1);
    set_entry_count(-1);
    assert_contains(run_checked("./file && zcx-lsda --check file"), ": no errors\n");
    assert_same(query_json("file", ".functions[].name"), "main\n");
}
