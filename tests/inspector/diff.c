/* --diff. */
#include "tests/inspector/support.h"

TestSuite(diff, .init = enter_temporary_directory, .fini = remove_temporary_directory);

static const char *query_diff(const char *arguments, const char *filter)
{
    return run_checked("zcx-lsda --diff --json %s >diff.json && jq -r '%s' diff.json", arguments,
                       filter);
}

static void build_versions(const char *compiler)
{
    write_file("a.cpp", "struct Guard { ~Guard(); }; void work();\n"
                        "void same() { try { work(); } catch (int) {} }\n"
                        "#ifdef NEW\n"
                        "void retyped() { try { work(); } catch (long) {} }\n"
                        "void guarded() { Guard guard; work(); }\n"
                        "void added() { try { work(); } catch (...) {} }\n"
                        "#else\n"
                        "void retyped() { try { work(); } catch (char) {} }\n"
                        "void guarded() { work(); }\n"
                        "void removed() { Guard guard; work(); }\n"
                        "#endif\n");
    run_checked("%s -c a.cpp -o old.o && %s -DNEW -c a.cpp -o new.o", compiler, compiler);
}

TEST_BOTH_LEVELS(diff, each_kind_of_change_is_listed_once_for_a_function_and_its_fragments)
{
    build_versions(compiler->command);
    assert_same(query_diff("old.o new.o",
                           "[.functions[] | [.name, .status, .handlers_gained, .handlers_lost, "
                           ".old.cleanups, .new.cleanups] | @text] | sort[]"),
                "[\"added()\",\"added\",[\"catch anything\"],[],null,0]\n"
                "[\"guarded()\",\"changed\",[],[],0,1]\n"
                "[\"removed()\",\"removed\",[],[],1,null]\n"
                "[\"retyped()\",\"changed\",[\"catch long\"],[\"catch char\"],0,0]\n");
    assert_same(query_diff("old.o new.o", ".unchanged"), "1\n");
    assert_same(query_diff("old.o new.o", ".new.table_bytes"),
                query_json("new.o", "[.functions[].lsda_size] | add"));
    assert_same(query_diff("old.o new.o added", ".functions[].name"), "added()\n");
    assert_same(query_diff("new.o new.o", ".functions | length"), "0\n");
}

Test(diff, the_text_has_totals_and_then_changed_handlers_first)
{
    build_versions("g++");
    const char *report = run_checked("zcx-lsda --diff old.o new.o | tr -s ' '");
    assert_contains(report, "old.o to new.o: 4 functions changed, 1 unchanged\n");
    assert_contains(report, " handlers 2 3 +1\n");
    assert_contains(report,
                    " function\n 0 0 0 0 0 0 retyped()\n gained: catch long\n lost: catch char\n");
    assert_contains(report, " +12 0 +1 +1 +2 +1 guarded()\n");
    assert_contains(report, " -12 0 -1 -1 -2 -1 removed() (removed)\n");
}

Test(diff, a_zcx_function_is_paired_with_the_cxx_function_of_its_name)
{
    write_file(
        "a.c",
        "#include <zcx.h>\nvoid work(void);\n"
        "void load(int *p) { zcx_try { work(); } zcx_catch(zcx_logic_error) { *p = 1; } }\n");
    write_file("b.cpp",
               "void work();\nvoid load(int *p) { try { work(); } catch (int) { *p = 1; } }\n");
    run_checked("zcx-cc -O2 -c a.c && g++ -O2 -c b.cpp");
    assert_same(query_diff("a.o b.o", ".functions[] | .old.symbol, .new.symbol, .handlers_lost[]"),
                "load\n_Z4loadPi\ncatch zcx_logic_error\n");
    assert_same(query_diff("b.o a.o", ".functions[].status"), "changed\n");
}

Test(diff, clones_and_rust_hashes_do_not_affect_the_pairing)
{
    run_checked("gcc -c " PROGRAMS
                "table.S -o old.o -Dsubject=_ZN4shop4main17h086b0cfd890a8ea9E && "
                "gcc -c " PROGRAMS "table.S -o new.o -Dsubject=_ZN4shop4main17h1234567890abcdefE "
                "-Dunaffected=unaffected.isra.0");
    assert_same(query_diff("old.o new.o", ".unchanged, (.functions | length)"), "2\n0\n");
}

Test(diff, functions_without_symbols_are_compared_as_one)
{
    run_checked("gcc -c " PROGRAMS "table.S && ld -e 0 -s table.o -o old && "
                "gcc -DFILTER=0 -c " PROGRAMS "table.S && ld -e 0 -s table.o -o new");
    assert_contains(run_checked("zcx-lsda --diff old new | tr -s ' '"),
                    "all functions without a symbol\n lost: catch ");
    assert_same(query_diff("old new", ".functions[].name"), "null\n");
}

Test(diff, a_long_list_is_cut_unless_all_is_given)
{
    run_checked("gcc -c " PROGRAMS "table.S && gcc -DCOUNT=50 -c " PROGRAMS "many_tables.S");
    assert_contains(run_checked("zcx-lsda --diff table.o many_tables.o"),
                    "and 12 more, which --all lists\n");
    assert_same(run_checked("zcx-lsda --diff --all table.o many_tables.o | grep -c added"), "50\n");
}

Test(diff, an_error_in_either_file_is_reported)
{
    run_checked("gcc -c " PROGRAMS "table.S -o valid.o && gcc -DPAD=23 -c " PROGRAMS "table.S");
    CommandResult outcome = run_shell("zcx-lsda --diff table.o valid.o");
    cr_assert_eq(outcome.status, 1);
    assert_contains(outcome.err, "zcx-lsda: table.o: offset ");
    assert_same(
        run_shell(
            "zcx-lsda --diff --json valid.o table.o | jq -r '.old.faults[], .new.faults[].kind'")
            .out,
        "landing pad lies outside the function\n");
}
