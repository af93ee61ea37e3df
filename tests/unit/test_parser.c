/* The parser: the shape of its tree, and its errors. */
#include <criterion/criterion.h>
#include <string.h>

#include "tests/unit/parsed_function.h"

/* Appends the kinds of the descendants of `parent`, with their children in parentheses. */
static void append_tree(GString *text, const Node *parent)
{
    static const char *const names[NODE_STRUCT_RESULT + 1] = {
        [NODE_BLOCK] = "block",         [NODE_STATEMENT_EXPRESSION] = "expression",
        [NODE_VALUE] = "value",         [NODE_LOOP] = "loop",
        [NODE_SWITCH] = "switch",       [NODE_CASE] = "case",
        [NODE_LABEL] = "label",         [NODE_RETURN] = "return",
        [NODE_BREAK] = "break",         [NODE_TRY] = "try",
        [NODE_TRY_BODY] = "body",       [NODE_CATCH] = "catch",
        [NODE_GUARD] = "guard",         [NODE_GUARDED] = "guarded",
        [NODE_CLEANUP] = "cleanup",     [NODE_VARIABLE_SCOPE] = "array",
        [NODE_STRUCT_RESULT] = "result"};
    for (const Node *node = parent->first_child; node; node = node->next) {
        if (names[node->kind])
            g_string_append_printf(text, "%s(", names[node->kind]);
        append_tree(text, node);
        if (names[node->kind])
            g_string_append_c(text, ')');
    }
}

Test(parser, builds_the_expected_tree)
{
    static const struct {
        const char *body, *tree;
    } cases[] = {
        {"zcx_defer g(); return 1;", "guard(cleanup()guarded(return()))"},
        {"if (n) zcx_defer g(); return 1;", "guard(cleanup()guarded())return()"},
        {"[[]] zcx_defer g(); return 1;", "guard(cleanup()guarded(return()))"},
        {"zcx_try g(); zcx_catch(child, e) return 1; zcx_finally g();",
         "guard(guarded(try(body()catch(return())))cleanup())"},
        {"zcx_try zcx_try g(); zcx_catch_all(); zcx_catch(child);",
         "try(body(try(body()catch()))catch())"},
        {"zcx_try g(); zcx_catch_all(); zcx_catch(zcx_foreign);", "try(body()catch()catch())"},
        {"_Defer { g(); } return 1; zcx_defer;", "block()return()guard(cleanup()guarded())"},
        {"switch (T m = n; m) case 1 ? 2 : 3: T: break; zcx_defer;",
         "switch(case()label()break())guard(cleanup()guarded())"},
        {"typeof(({ return 1; 2; })) m; zcx_defer;",
         "expression(return()value())guard(cleanup()guarded())"},
        {"constexpr int N = 2; int a[N], b[_Countof(a)]; zcx_defer;", "guard(cleanup()guarded())"},
        {"for (int a[n];;) zcx_defer;", "array(loop(guard(cleanup()guarded())))"},
        {"int T = 2, a[T]; zcx_defer;", "array(guard(cleanup()guarded()))"},
        {"struct s h(void), v; v = h(); n = g(); zcx_defer;", "result()guard(cleanup()guarded())"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(ParsedFunction) function = parse_test_function("", cases[i].body);
        cr_assert_str_eq(get_first_error(&function), "");
        g_autoptr(GString) tree = g_string_new(nullptr);
        append_tree(tree, function.tree);
        cr_expect_str_eq(tree->str, cases[i].tree, "%s gives %s", cases[i].body, tree->str);
    }
}

Test(parser, fails_closed_on_unknown_statements)
{
    static const char *const bodies[] = {
        "zcx_defer; __unknown(1) { return 1; } (n)++;", "zcx_defer; __unknown { g(); } n++;",
        "zcx_defer; n = 1 + break;", "zcx_defer; __unknown(1) zcx_defer;"};
    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++) {
        g_auto(ParsedFunction) function = parse_test_function("", bodies[i]);
        cr_expect_str_neq(get_first_error(&function), "", "%s", bodies[i]);
    }
}

Test(parser, finds_whether_a_value_is_used)
{
    static const struct {
        const char *before, *after;
        ValueUse expected;
    } cases[] = {
        {"", ";", VALUE_DISCARDED},
        {"(void)(", ");", VALUE_DISCARDED},
        {"n = (", ", 1);", VALUE_DISCARDED},
        {"for (;;", ");", VALUE_DISCARDED},
        {"n = (1, ", ");", VALUE_USED},
        {"g(1, ", ", 2);", VALUE_USED},
        {"", " + 1;", VALUE_USED},
        {"(void *)", ";", VALUE_USED},
        {"return n ? 1 : ", ";", VALUE_USED},
        {"n += n ? 1 : ", ";", VALUE_USE_UNKNOWN},
        {"(typeof(n))", ";", VALUE_USE_UNKNOWN},
        {"n = _Generic(n, int: ", ");", VALUE_USE_UNKNOWN},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *body =
            g_strconcat(cases[i].before, "({ zcx_defer; g(); })", cases[i].after, nullptr);
        g_auto(ParsedFunction) function = parse_test_function("", body);
        cr_expect_eq(
            find_first_node(&function, NODE_STATEMENT_EXPRESSION)->statement_expression.value_use,
            cases[i].expected, "%s", body);
    }
}

Test(parser, a_cleanup_with_static_state_is_not_copied)
{
    static const struct {
        const char *body;
        bool expected;
    } cases[] = {{"zcx_defer g(n);", false},
                 {"zcx_defer ++(static int){0};", true},
                 {"zcx_defer __asm__(\"name:\");", true},
                 {"zcx_defer {\n#pragma pack(1)\n}", true},
                 {"zcx_defer {\n#pragma omp barrier\n}", false}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(ParsedFunction) function = parse_test_function("", cases[i].body);
        cr_expect_eq(find_first_node(&function, NODE_CLEANUP)->cleanup.needs_one_copy,
                     cases[i].expected, "%s", cases[i].body);
    }
}
