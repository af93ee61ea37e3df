#include "gen/common/compiler_traits.h"

#include <string.h>

const CompilerTraits gcc_traits = {
    .name = "gcc",
    .step_option = "",
    .capture_options =
        "-fdiagnostics-add-output=sarif:file=/dev/stdout -Wno-fatal-errors -fmax-errors=0",
    .preprocessed_options = "",
    .generated_code_options = "-Wno-system-headers",
    .objective_c_options = "-fdwarf2-cfi-asm -fno-objc-sjlj-exceptions",
    .assembler_options = "",
    .refused_options = "-m16 -m32 -mx32 -fgimple -fcompare-debug -fcompare-debug=*",
    .inexact_warnings = "",
    .error_limit_option = "-fmax-errors=*",
    .prefixes_side_files = true,
    .can_catch_faults = true,

    .diagnostic_format = DIAGNOSTICS_GCC_SARIF,
    .reads_fall_through_comments = true,

    .skips_trailing_null_statements = true,

    .lacks_atomics = true,
    .misreads_nested_designators = true,
    .unsupported_words =
        (const UnsupportedWord[]){{"__seg_fs", "gcc's Objective-C has no address spaces"},
                                  {"__seg_gs", "gcc's Objective-C has no address spaces"},
                                  {}},

    .assigns_results_in_place = true,
    .lets_cleanup_attributes_throw = true,
    .cleanup_class_count = 1,
    .block_marker = "char __zcx_copy;",
};

const CompilerTraits clang_traits = {
    .name = "clang",
    .step_option = "-Qunused-arguments",
    .capture_options =
        "-Xclang -diagnostic-log-file -Xclang /dev/stdout -Wno-fatal-errors -ferror-limit=0",
    /* Its excerpts would show the preprocessed line. */
    .preprocessed_options =
        "-Xclang -undef -fbracket-depth=20000 -fno-caret-diagnostics -Wno-gnu-line-marker",
    /* One copy of a cleanup may be unreachable while the user's statement is not, and generated
     * variables have the attribute `unused`. */
    .generated_code_options =
        "-Wno-system-headers -Wno-unreachable-code-aggressive -Wno-used-but-marked-unused",
    .objective_c_options = "-fobjc-runtime=gcc -fverbose-asm -fno-whole-program-vtables",
    .assembler_options = "-w", /* the run for code has reported on inline assembly */
    .refused_options = "-m16 -m32 -mx32 -fnon-call-exceptions -emit-llvm -emit-ast --analyze "
                       "-fsanitize=cfi* -fsanitize=safe-stack -working-directory*",
    .inexact_warnings =
        "uninitialized* sometimes-uninitialized conditional-uninitialized implicit-fallthrough*",
    .error_limit_option = "-ferror-limit=*",
    .default_error_limit = 19,
    .needs_cc1_file_names = true,
    .sinks_copies_into_landing_pads = true,
    .leaves_macros_in_pragmas = true,

    .diagnostic_format = DIAGNOSTICS_CLANG_LOG,

    .loop_encloses_condition = true,

    .misreads_enum_associations = true,
    .unsupported_words =
        (const UnsupportedWord[]){{"__builtin_COLUMN", "preprocessing changes columns"}, {}},

    .keeps_locals_in_preserved_registers = true,
    .cleanup_class_count = 16,
    .block_marker = "char __zcx_copy[0];",
};

const CompilerTraits *identify_compiler(const char *text)
{
    return strstr(text, "typedef char __zcx_compiled_by_clang") ? &clang_traits : &gcc_traits;
}
