#include "gen/lowering/lex/pragma.h"

#include <string.h>

/* Each pattern is a pragma's leading words. The first match counts. */
static const struct {
    unsigned kinds;
    const char *const *patterns;
} pragma_kinds[] = {
    {PRAGMA_CONSTRUCT | PRAGMA_ATOMIC, (const char *const[]){"omp atomic", "acc atomic", nullptr}},
    {PRAGMA_LOCAL, (const char *const[]){"STDC",
                                         "clang fp",
                                         "float_control",
                                         "message",
                                         "region",
                                         "endregion",
                                         "GCC warning",
                                         "GCC poison",
                                         "omp allocate",
                                         "omp barrier",
                                         "omp cancel",
                                         "omp cancellation",
                                         "omp declare",
                                         "omp depobj",
                                         "omp error",
                                         "omp flush",
                                         "omp groupprivate",
                                         "omp interop",
                                         "omp nothing",
                                         "omp ordered depend",
                                         "omp ordered doacross",
                                         "omp scan",
                                         "omp target enter",
                                         "omp target exit",
                                         "omp target update",
                                         "omp taskwait",
                                         "omp taskyield",
                                         "omp threadprivate",
                                         "acc cache",
                                         "acc declare",
                                         "acc enter",
                                         "acc exit",
                                         "acc init",
                                         "acc routine",
                                         "acc set",
                                         "acc shutdown",
                                         "acc update",
                                         "acc wait",
                                         nullptr}},
    {PRAGMA_CONSTRUCT,
     (const char *const[]){"omp", "acc", "GCC ivdep", "GCC novector", "GCC unroll", "GCC nounroll",
                           "clang loop", "unroll", "nounroll", "unroll_and_jam", "nounroll_and_jam",
                           nullptr}},
    {PRAGMA_DIAGNOSTIC, (const char *const[]){"GCC diagnostic", "clang diagnostic",
                                              "clang unsafe_buffer_usage", nullptr}},
};

/* The position after the words of `pattern` if the text at `at` starts with them, or else nullptr.
 */
static const char *skip_words(const char *at, const char *end, const char *pattern)
{
    for (size_t length; *pattern; pattern += length + (pattern[length] == ' '), at += length) {
        length = strcspn(pattern, " ");
        at += strspn(at, " \t");
        if (end - at < (ptrdiff_t)length || memcmp(at, pattern, length) != 0 ||
            is_word_character(at[length]))
            return nullptr;
    }
    return at;
}

unsigned classify_pragma(const char *line, const char *end)
{
    const char *words = skip_words(line + 1, end, "pragma");
    if (!words)
        return 0;
    for (size_t i = 0; i < G_N_ELEMENTS(pragma_kinds); i++)
        for (const char *const *pattern = pragma_kinds[i].patterns; *pattern; pattern++)
            if (skip_words(words, end, *pattern))
                return pragma_kinds[i].kinds;
    return PRAGMA_STATE;
}

TokenIndex find_pragma(const Source *source, Span span, unsigned kinds)
{
    for (TokenIndex at = span.first; at < span.end; at++)
        if (source->tokens[at].pragmas & kinds)
            return at;
    return 0;
}
