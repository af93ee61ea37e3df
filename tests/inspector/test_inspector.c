/* zcx-lsda reads each kind of ELF file, pointer encoding and debug information. */
#include <elf.h>

#include "tests/inspector/support.h"

#define CREL " -Wa,--crel,--allow-experimental-crel"

TestSuite(reading, .init = enter_temporary_directory, .fini = remove_temporary_directory);

static void assert_expected_chains(const char *file)
{
    assert_contains(list_chains(file, ""),
                    "catch Hidden, catch Base, catch char const*, cleanup\n");
    assert_contains(list_chains(file, ""), "catch int, catch null\n");
    assert_contains(list_chains(file, ""), "filter Base\n");
    assert_same(query_json(file, "[.functions[] | select(any(.call_sites[].actions[]; .type)) | "
                                 ".personality] | unique[]"),
                "__gxx_personality_v0\n");
    assert_contains(run_checked("zcx-lsda --check %s", file), ": no errors\n");
}

FOR_COMPILERS(reading, objects_and_libraries, {"g++ -O2 -c"}, {"g++ -O0 -fno-pie -c"},
              {"g++ -O2 -ffunction-sections -fPIC -mcmodel=large -c"},
              {"g++ -O2 -fno-pie -mcmodel=large -c"}, {"g++ -O2 -fno-dwarf2-cfi-asm -c"},
              {"g++ -O2 -fPIC -shared"}, {"g++ -O2 -fPIC -shared -s"},
              {"g++ -O2 -fPIC -shared -Wl,--emit-relocs"}, {"g++ -O2 -r"}, {"clang++-22 -O2 -c"},
              {"clang++-22 -O1 -fbasic-block-sections=all -c"}, {"clang++-22 -O2 -c" CREL},
              {AARCH64 " -O2 -c" CREL}, {"clang++-22 -O2 -fPIC -s" LIBRARY},
              {"clang++-22 -O1 -fbasic-block-sections=all -fPIC" LIBRARY}, {AARCH64 " -O2 -c"},
              {AARCH64 " -O2 -mbranch-protection=pac-ret+b-key -c"},
              {AARCH64 " -O2 -fPIC -s" LIBRARY})
{
    run_checked("%s" SHAPES " -o file", compiler->command);
    assert_expected_chains("file");
}

FOR_COMPILERS(reading, executables, {"g++"}, {"g++ -s"}, {"g++ -fno-pie -no-pie -s"},
              {"g++ -static -s"}, {"clang++-22 -fuse-ld=lld -s"},
              {"g++ -Wl,-z,pack-relative-relocs -s"})
{
    run_checked("%s -O1 -fno-inline" THROWER " -o file", compiler->command);
    assert_contains(list_chains("file", ""), "catch Hidden, catch Base, catch char const*");
    assert_contains(list_chains("file", ""), "filter Base\n");
    assert_lacks(run_checked("zcx-lsda --check file"), "note");
}

FOR_COMPILERS(reading, zcx_tables, {"gcc -O2 -c"}, {"gcc -O0 -s"}, {"gcc -O2 -static -s"},
              {"clang-22 -O2 -fPIC -shared"})
{
    run_checked("zcx-cc %s " PROGRAMS "clauses.c -o file", compiler->command);
    assert_contains(list_chains("file", ""), "cleanup, catch early_end, catch zcx_runtime_error\n");
    assert_contains(list_chains("file", ""), "catch zcx_error\n");
    assert_lacks(list_chains("file", ""), "catch null");
    assert_contains(query_json("file", ".functions[].personality"), "__zcx_personality_v0\n");
}

Test(reading, cleanup_attributes_in_plain_c)
{
    write_file("a.c", "void end(int *), work(void);\n"
                      "void f(void) { int x __attribute__((cleanup(end))); work(); }\n");
    run_checked("gcc -fexceptions -c a.c");
    assert_same(list_chains("a.o", "f"), "cleanup\n");
    assert_same(query_json("a.o", ".functions[].personality"), "__gcc_personality_v0\n");
}

/* Applies Rust and Ada symbol names to table.S, so that neither compiler is needed. */
Test(reading, names_of_rust_and_ada)
{
    run_checked("gcc -c " PROGRAMS "table.S -o ada.o -Dsubject=pack__run -D_ZTIi=pack__oops "
                "-D_ZTIc=__gnat_others_value -D__gxx_personality_v0=__gnat_personality_v0");
    assert_contains(list_chains("ada.o", "pack.run"), "catch null, catch pack.oops");
    static const char *const overruns_libiberty = "aSO__aSO__aSO__aSO__aSO__aSO__aSO__aSO";
    run_checked("objcopy --redefine-sym pack__run=%s ada.o", overruns_libiberty);
    assert_contains(run_checked("zcx-lsda ada.o"), overruns_libiberty);
    run_checked("gcc -c " PROGRAMS "table.S -o rust.o -Dsubject=_ZN4shop4main17h086b0cfd890a8ea9E "
                "-Dunaffected=_RNvCs15kBYyAo9fc_4shop4sell");
    assert_same(query_json("rust.o", ".functions[].name"), "shop::main\nshop::sell\n");
}

#define SITES(code, directive) "-DSITE_ENCODING=" code " -DSITE=" directive
#define TYPES(code, entry) "-DTYPE_ENCODING=" code " '-DTYPE(name)=" entry "'"
#define BASE(code, value) "-DPADS=pads '-DBASE=.byte " code "; " value "'"

FOR_COMPILERS(reading, encodings, {SITES("0x02", ".short")}, {SITES("0x03", ".long")},
              {SITES("0x04", ".quad")}, {SITES("0x09", ".sleb128")}, {SITES("0x0b", ".long")},
              {TYPES("0x00", ".quad name")}, {TYPES("0x03", ".long name")},
              {TYPES("0x1c", ".quad name - .")}, {TYPES("0x9b", ".long cell_##name - .")},
              {TYPES("0x9c", ".quad cell_##name - .")}, {TYPES("0x80", ".quad cell_##name")},
              {BASE("0x00", ".quad pads")}, {BASE("0x1b", ".long pads - .")},
              {BASE("0x41", ".uleb128 pads - subject")}, {BASE("0x9b", ".long cell_pads - .")})
{
    run_checked("gcc %s -c " PROGRAMS "table.S && ld -e 0 table.o -o linked", compiler->command);
    static const char *const files[] = {"table.o subject", "linked subject"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        assert_same(query_json(files[i], ".functions[] | .start as $start | .call_sites[] | "
                                         "[.start, .end, .landing_pad | . - $start] | @text"),
                    "[2,7,21]\n[10,15,22]\n");
        assert_same(list_chains(files[i], ""),
                    "catch char, catch int, filter char int\ncatch int, filter char int\n");
    }
}

Test(reading, filters_that_take_two_bytes)
{
    g_autoptr(GString) source = g_string_new("template <int> struct E {}; void work();\n"
                                             "int f() { try { work(); }\n");
    g_autoptr(GString) expected = g_string_new(nullptr);
    for (int i = 0; i < 150; i++) {
        g_string_append_printf(source, "catch (E<%d>) { return %d; }\n", i, i);
        g_string_append_printf(expected, "%scatch E<%d>", i ? ", " : "", i);
    }
    write_file("a.cpp", g_string_append(source, "return -1; }\n")->str);
    run_checked("g++ -c a.cpp");
    assert_same(list_chains("a.o", "f"), g_string_append_c(expected, '\n')->str);
}

Test(reading, any_name_selects_a_function_and_its_cold_fragment)
{
    run_checked("g++ -O2 -c" SHAPES);
    static const char *const names[] = {"shapes.o nested", "shapes.o shapes::nested",
                                        "shapes.o 'shapes::nested()'",
                                        "shapes.o _ZN6shapes6nestedEv"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        assert_same(query_json(names[i], ".functions[] | .name + \" \" + .section"),
                    "shapes::nested() .text\nshapes::nested() [clone .cold] .text.unlikely\n");
    assert_same(query_json("shapes.o 0x1", ".functions[0].name"), "shapes::nested()\n");
    CommandResult outcome = run_shell("zcx-lsda shapes.o nest");
    cr_assert_eq(outcome.status, 2);
    assert_contains(outcome.err, "no function nest");
}

FOR_COMPILERS(reading, a_name_selects_the_fragments_in_a_stripped_file, {"g++ -O2"},
              {"g++ -O2 -fuse-ld=lld"}, {"clang++-22 -O1 -fbasic-block-sections=all"})
{
    run_checked("%s -fPIC -shared" SHAPES " -o file && strip file -o stripped", compiler->command);
    cr_assert_str_neq(query_json("file nested", ".functions | length"), "1\n");
    assert_same(query_json("stripped nested", ".functions[].start"),
                query_json("file nested", ".functions[].start"));
}

FOR_COMPILERS(reading, source_lines, {"g++ -g -c"}, {"g++ -gdwarf-4 -gz -ffunction-sections -c"},
              {"g++ -g -gz -fPIC -shared"}, {"g++ -g -gsplit-dwarf -fPIC -shared"},
              {"g++ -g -gdwarf-4 -fdebug-types-section -c"}, {"clang++-22 -g -c"},
              {"clang++-22 -g -gz=zstd -c" CREL}, {"clang++-22 -g -gz=zstd -fPIC" LIBRARY},
              {AARCH64 " -g -fPIC" LIBRARY})
{
    run_checked("%s -O1" SHAPES " -o file", compiler->command);
    assert_same(
        query_json("file anything", ".functions[0].call_sites[0] | \"\\(.file):\\(.line)\""),
        SOURCE_ROOT "/tests/inspector/programs/shapes.cpp:37\n");
}

FOR_COMPILERS(reading, a_separate_debug_file_is_used_only_if_it_belongs_to_the_file,
              {"g++ -Wl,--build-id"}, {"g++ -Wl,--build-id=none"})
{
    run_checked("%s -g -fPIC -shared -fvisibility=hidden" SHAPES " -o file && "
                "objcopy --only-keep-debug file file.debug && "
                "objcopy --strip-all --add-gnu-debuglink=file.debug file",
                compiler->command);
    assert_contains(run_checked("zcx-lsda file anything"), "shapes.cpp:37");
    run_checked("%s -g -O2 -fPIC -shared" SHAPES " -o file.debug", compiler->command);
    assert_lacks(run_checked("zcx-lsda file"), "shapes.cpp");
}

Test(reading, a_file_without_a_section_table_is_read_from_its_segments)
{
    run_checked("g++ -O1 -fPIC -shared" SHAPES " -o file");
    patch_file("file", offsetof(Elf64_Ehdr, e_shoff), 0);
    patch_file("file", offsetof(Elf64_Ehdr, e_shnum), 0);
    assert_expected_chains("file");
    assert_contains(run_checked("zcx-lsda file"), "shapes::nested()");
}
