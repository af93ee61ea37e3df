#include "gen/lowering/lex/keyword.h"

#include <stdlib.h>

static const struct {
    Keyword keyword;
    const char *spellings;
} keywords[] = {
    {KEYWORD_TYPEDEF, "typedef"},
    {KEYWORD_STATIC, "static"},
    {KEYWORD_STORAGE, "extern auto register __inline __inline__ _Noreturn _Thread_local __thread "
                      "__private_extern__ __forceinline"},
    {KEYWORD_CONST, "const __const __const__"},
    {KEYWORD_QUALIFIER,
     "volatile __volatile __volatile__ __restrict __restrict__ _Nonnull "
     "_Nullable _Null_unspecified __seg_fs __seg_gs _Nullable_result __unaligned __ptr32 __ptr64 "
     "__sptr __uptr __cdecl __stdcall __fastcall __thiscall __regcall __vectorcall"},
    {KEYWORD_ATOMIC, "_Atomic"},
    {KEYWORD_VOID, "void"},
    {KEYWORD_SCALAR, "__int8 __int16 __int32 __int64 char short int long float double signed "
                     "__signed __signed__ unsigned _Bool "
                     "_Complex __complex __complex__ __int128 __int128_t __uint128_t _Float16 "
                     "_Float32 _Float32x _Float64 _Float64x _Float128 __float80 __float128 __fp16 "
                     "__bf16 _Decimal32 _Decimal64 _Decimal128 _Decimal64x _Float128x _Imaginary "
                     "_Fract _Accum _Sat _BitInt _ExtInt __builtin_va_list"},
    {KEYWORD_AUTO_TYPE, "__auto_type"},
    {KEYWORD_TYPEOF, "__typeof __typeof__ __typeof_unqual __typeof_unqual__"},
    {KEYWORD_STRUCT, "struct union"},
    {KEYWORD_ENUM, "enum"},
    {KEYWORD_ATTRIBUTE, "__attribute __attribute__ _Alignas __declspec"},
    {KEYWORD_EXTENSION, "__extension__"},
    {KEYWORD_LOCAL_LABEL, "__label__"},
    {KEYWORD_ASM, "__asm __asm__"},
    {KEYWORD_SIZEOF, "sizeof _Alignof __alignof __alignof__ _Countof _Maxof _Minof"},
    {KEYWORD_OFFSETOF, "__builtin_offsetof"},
    {KEYWORD_FUNCTION_NAME, "__func__ __FUNCTION__ __PRETTY_FUNCTION__"},
    {KEYWORD_STATIC_ASSERT, "_Static_assert"},
    {KEYWORD_GENERIC, "_Generic"},
    {KEYWORD_STANDARD_DEFER, "_Defer"},
    {KEYWORD_TRANSACTION, "__transaction_atomic __transaction_relaxed"},
    {KEYWORD_IF, "if"},
    {KEYWORD_ELSE, "else"},
    {KEYWORD_SWITCH, "switch"},
    {KEYWORD_CASE, "case"},
    {KEYWORD_DEFAULT, "default"},
    {KEYWORD_WHILE, "while"},
    {KEYWORD_DO, "do"},
    {KEYWORD_FOR, "for"},
    {KEYWORD_GOTO, "goto"},
    {KEYWORD_CONTINUE, "continue"},
    {KEYWORD_BREAK, "break"},
    {KEYWORD_RETURN, "return"},
    {KEYWORD_CREATE, "__zcx_create __zcx_create_formatted"},
    {KEYWORD_RETHROW, "__zcx_rethrow"},
    {KEYWORD_JUMP, "zcx_jump"},
    {KEYWORD_NOEXCEPT, "zcx_noexcept"},
    {KEYWORD_THROWS, "zcx_throws"},
    {KEYWORD_IS_NOEXCEPT, "zcx_is_noexcept"},
    {KEYWORD_RETRY, "zcx_retry"},
    {KEYWORD_WHEN, "zcx_when"},
    {KEYWORD_ON_SUCCESS, "__zcx_on_success"},
    {KEYWORD_TRY, "zcx_try"},
    {KEYWORD_CATCH, "zcx_catch"},
    {KEYWORD_CATCH_ALL, "zcx_catch_all"},
    {KEYWORD_FINALLY, "zcx_finally"},
    {KEYWORD_DEFER, "zcx_defer"},
    {KEYWORD_ERRDEFER, "zcx_errdefer"},
    {KEYWORD_ON_EXCEPTION, "zcx_on_exception"},
};

enum : long { C99 = 199901, C23 = 202311, NO_STANDARD = LONG_MAX };

/* Keywords that are ordinary identifiers in some dialects. */
static const struct {
    const char *spelling;
    long first_standard;
    Keyword keyword;
    bool is_gnu_keyword;
} dialect_keywords[] = {
    {"inline", C99, KEYWORD_STORAGE, true},
    {"restrict", C99, KEYWORD_QUALIFIER, false},
    {"alignas", C23, KEYWORD_ATTRIBUTE, false},
    {"alignof", C23, KEYWORD_SIZEOF, false},
    {"bool", C23, KEYWORD_SCALAR, false},
    {"constexpr", C23, KEYWORD_STORAGE, false},
    {"static_assert", C23, KEYWORD_STATIC_ASSERT, false},
    {"thread_local", C23, KEYWORD_STORAGE, false},
    {"typeof", C23, KEYWORD_TYPEOF, true},
    {"typeof_unqual", C23, KEYWORD_TYPEOF, false},
    {"asm", NO_STANDARD, KEYWORD_ASM, true},
};

/* The header leaves the line `typedef char __zcx_c_version[201710L];`. */
static long read_c_version(const Source *source)
{
    const Name *marker = source_find_name(source, "__zcx_c_version");
    for (TokenIndex at = 1; marker && at < source->end; at++)
        if (source->tokens[at].name == marker)
            return strtol(source->text + source->tokens[at + 2].offset, nullptr, 10);
    return 0;
}

/* -fno-asm frees `asm` and `typeof` without defining a macro, so only their use shows it. */
static bool is_used_as_identifier(const Source *source, const Name *name)
{
    static const char *const followers[] = {"volatile", "__volatile", "inline", "__inline", "goto"};
    for (TokenIndex at = 1; at < source->end; at++) {
        if (source->tokens[at].name != name)
            continue;
        bool is_keyword = token_is(source, at + 1, '(') || token_is(source, at + 1, '{');
        for (size_t i = 0; i < G_N_ELEMENTS(followers); i++)
            is_keyword |= token_is_word(source, at + 1, followers[i]);
        if (!is_keyword)
            return true;
    }
    return false;
}

void classify_keywords(Source *source)
{
    source->dialect = (SourceDialect){
        .c_version = read_c_version(source),
        .is_strict_iso = source_find_name(source, "__zcx_strict_iso") != nullptr,
        .compiler = identify_compiler(source->text),
        .is_x86_64 = source_find_name(source, "__zcx_for_x86_64") != nullptr,
        .has_blocks = source_find_name(source, "__zcx_with_blocks") != nullptr,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++) {
        g_auto(GStrv) spellings = g_strsplit(keywords[i].spellings, " ", -1);
        for (char **spelling = spellings; *spelling; spelling++) {
            Name *name = source_find_name(source, *spelling);
            if (name)
                name->keyword = keywords[i].keyword;
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(dialect_keywords); i++) {
        Name *name = source_find_name(source, dialect_keywords[i].spelling);
        Keyword keyword = dialect_keywords[i].keyword;
        if (name && (source->dialect.c_version >= dialect_keywords[i].first_standard ||
                     (dialect_keywords[i].is_gnu_keyword && !source->dialect.is_strict_iso &&
                      (keyword == KEYWORD_STORAGE || !is_used_as_identifier(source, name)))))
            name->keyword = keyword;
    }
}
