/* All that differs between gcc and clang, for the driver and for the lowering. */
#ifndef ZCX_COMPILER_TRAITS_H
#define ZCX_COMPILER_TRAITS_H

/* The structured output that capture_options selects, and the text summary that goes with it. */
typedef enum { DIAGNOSTICS_GCC_SARIF, DIAGNOSTICS_CLANG_LOG } DiagnosticFormat;

/* An identifier that cannot keep its meaning in the lowered text. */
typedef struct {
    const char *spelling;
    const char *reason;
} UnsupportedWord;

typedef struct {
    const char *name;

    /* ---- The command line. Spaces separate the options and patterns in one string. ---- */
    const char *step_option;            /* for a run that is one step of the user's command */
    const char *capture_options;        /* structured diagnostics on standard output, no limit */
    const char *preprocessed_options;   /* for input that has line markers */
    const char *generated_code_options; /* for input that has copies of cleanups */
    const char *objective_c_options;
    const char *assembler_options;
    bool needs_cc1_file_names; /* it would name the source and its .dwo file after standard input */
    const char *refused_options;
    const char *inexact_warnings; /* see Reports in diagnostics/merge.h */
    const char *error_limit_option;
    unsigned default_error_limit;

    bool prefixes_side_files;      /* when it links, with the program's name */
    bool leaves_macros_in_pragmas; /* -E does not expand them, though a compilation does */
    bool can_catch_faults; /* -fnon-call-exceptions gives a faulting instruction a landing pad */

    /* ---- Diagnostics ---- */
    DiagnosticFormat diagnostic_format;
    bool reads_fall_through_comments;

    /* ---- The C front end ---- */
    bool loop_encloses_condition; /* a break in a loop's condition or increment leaves that loop */
    bool skips_trailing_null_statements; /* `({ 1;; })` has a value */

    /* ---- The Objective-C front end ---- */
    bool lacks_atomics;
    bool misreads_enum_associations;          /* `_Generic(x, enum e: 1)`, as an underlying type */
    bool misreads_nested_designators;         /* `{[i][j] = x}`, as a message */
    const UnsupportedWord *unsupported_words; /* ends with a null spelling */

    /* ---- Code generation ---- */
    bool assigns_results_in_place;            /* in `s = f()`, f builds its struct directly in s */
    bool keeps_locals_in_preserved_registers; /* across a call that throws, by the callee's
                                                 convention */
    bool sinks_copies_into_landing_pads;      /* see gen/tables/sunk_copies.h */
    bool lets_cleanup_attributes_throw;       /* during unwinding, where clang aborts */
    unsigned cleanup_class_count; /* the placeholder classes that nested cleanups rotate through */
    const char *block_marker; /* a declaration that gives a block debug information, but no code */
} CompilerTraits;

extern const CompilerTraits gcc_traits;
extern const CompilerTraits clang_traits;

/* The compiler that preprocessed `text`, which includes <zcx.h>. */
const CompilerTraits *identify_compiler(const char *text);

#endif
