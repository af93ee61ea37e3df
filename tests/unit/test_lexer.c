/* The lexer, on preprocessed text. */
#include <criterion/criterion.h>
#include <string.h>

#include "gen/lowering/lex/pragma.h"
#include "gen/lowering/lex/token.h"

static Source *lex_text(const char *text)
{
    return source_lex(text, strlen(text), "a.c");
}

static void assert_tokens(const char *text, const char *expected)
{
    g_autoptr(Source) source = lex_text(text);
    g_autoptr(GString) actual = g_string_new(nullptr);
    for (TokenIndex at = 1; at < source->end; at++)
        g_string_append_printf(actual, "%.*s|", (int)source->tokens[at].length,
                               text + source->tokens[at].offset);
    cr_assert_str_eq(actual->str, expected);
}

Test(lexer, punctuators_take_the_longest_match)
{
    assert_tokens("a+++b<<=c->d...&&&e", "a|++|+|b|<<=|c|->|d|...|&&|&|e|");
}

Test(lexer, numbers_include_exponents_and_digit_separators)
{
    assert_tokens("1e+5-0x1p-2 1'000+.5f", "1e+5|-|0x1p-2|1'000|+|.5f|");
}

Test(lexer, literals_hide_brackets_and_comments)
{
    assert_tokens("L'}' u8\"a\\\"/*\" R\"x()\")x\" /* ( */ z // {\n",
                  "L'}'|u8\"a\\\"/*\"|R\"x()\")x\"|z|");
}

Test(lexer, an_embed_directive_is_one_token)
{
    assert_tokens("1,\n#embed \".\" base64( \\\n\"AA==\")\n,2",
                  "1|,|#embed \".\" base64( \\\n\"AA==\")|,|2|");
}

Test(lexer, line_markers_set_the_file_the_line_and_the_system_flag)
{
    g_autoptr(Source) source = lex_text("a\n# 40 \"b 3.h\" 1\nb\n\nc\n# 7 \"s.h\" 1 3\nd");
    static const struct {
        const char *quoted;
        uint32_t line;
        bool is_system;
    } expected[] = {{"\"a.c\"", 1, false},
                    {"\"b 3.h\"", 40, false},
                    {"\"b 3.h\"", 42, false},
                    {"\"s.h\"", 7, true}};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        const Token *token = &source->tokens[i + 1];
        cr_assert_str_eq(token_get_file(source, token)->quoted, expected[i].quoted);
        cr_assert_eq(token->line, expected[i].line);
        cr_assert_eq(token_get_file(source, token)->is_system, expected[i].is_system);
    }
}

Test(lexer, brackets_are_matched_with_digraphs)
{
    g_autoptr(Source) source = lex_text("<% a [ b :> } c");
    cr_assert_eq(source->unbalanced, 0);
    cr_assert_eq(source->tokens[1].partner, 6);
    cr_assert_eq(source->tokens[4].enclosing, 3);
    cr_assert_eq(token_skip(source, 1), 7);
    g_autoptr(Source) mismatched = lex_text("( [ ) ]"), unclosed = lex_text("{ ( )");
    cr_assert_eq(mismatched->unbalanced, 3);
    cr_assert_eq(unclosed->unbalanced, 1);
}

Test(lexer, keywords_depend_on_the_dialect)
{
    static const struct {
        const char *text;
        Keyword expected;
    } cases[] = {
        {"bool __zcx_c_version[202311L]", KEYWORD_SCALAR},
        {"bool __zcx_c_version[201710L]", KEYWORD_NONE},
        {"typeof(x) __zcx_c_version[201710L]", KEYWORD_TYPEOF},
        {"typeof(x) __zcx_c_version[201710L] __zcx_strict_iso", KEYWORD_NONE},
        {"asm volatile(\"\")", KEYWORD_ASM},
        {"asm = 1", KEYWORD_NONE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Source) source = lex_text(cases[i].text);
        cr_expect_eq(token_get_keyword(source, 1), cases[i].expected, "%s", cases[i].text);
    }
}

Test(lexer, pragmas_are_classified_and_unknown_ones_affect_all_later_text)
{
    static const struct {
        const char *pragma;
        unsigned expected;
    } cases[] = {
        {"omp  atomic write", PRAGMA_CONSTRUCT | PRAGMA_ATOMIC},
        {"omp barrier", PRAGMA_LOCAL},
        {"omp target teams", PRAGMA_CONSTRUCT},
        {"GCC diagnostic push", PRAGMA_DIAGNOSTIC},
        {"pack(1)", PRAGMA_STATE},
        {"unrolled", PRAGMA_STATE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strdup_printf("a\n#pragma %s\nb c", cases[i].pragma);
        g_autoptr(Source) source = lex_text(text);
        cr_expect_eq(source->tokens[2].pragmas, cases[i].expected, "%s", cases[i].pragma);
        cr_expect_eq(source->tokens[3].pragmas, 0);
    }
}
