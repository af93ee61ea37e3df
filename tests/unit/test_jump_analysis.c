/* The targets of jumps, and the jumps and clauses that are refused. */
#include <criterion/criterion.h>
#include <string.h>

#include "gen/lowering/analysis/analysis.h"
#include "tests/unit/parsed_function.h"

#define FOR_CLANG "typedef char __zcx_compiled_by_clang;"

static ParsedFunction analyze_body(const char *declarations, const char *body)
{
    ParsedFunction function = parse_test_function(declarations, body);
    cr_assert_str_eq(get_first_error(&function), "");
    analyze_jumps(function.unit->source, function.tree);
    return function;
}

Test(jump_analysis, resolves_each_target)
{
    /* `target` is the source text from the keyword of the jump's target on. */
    static const struct {
        const char *declarations, *body;
        NodeKind jump;
        const char *target;
    } cases[] = {
        {"", "while (n) switch (n) { zcx_try break; zcx_finally; }", NODE_BREAK, "switch"},
        {"", "while (n) switch (n) { zcx_try continue; zcx_finally; }", NODE_CONTINUE, "while"},
        {"", "a: b: while (n) c: for (;;) { zcx_defer; break a; }", NODE_BREAK, "while"},
        {"", "zcx_defer; for (;;) while (({ break; 1; }));", NODE_BREAK, "for"},
        {FOR_CLANG, "zcx_defer; for (;;) while (({ break; 1; }));", NODE_BREAK, "while"},
        {"", "a: n++; { __label__ a; zcx_defer; goto a; a: n--; }", NODE_GOTO, "a: n--"},
        {"", "zcx_try { zcx_try zcx_jump(a); zcx_when(b); } zcx_when(a);", NODE_JUMP, "zcx_try {"},
        {"", "zcx_try {} zcx_catch_all() zcx_try zcx_retry; zcx_finally;", NODE_RETRY,
         "zcx_try {}"},
        {"", "zcx_on_exception(zcx_error); zcx_on_exception(child) zcx_retry;", NODE_RETRY,
         "zcx_on_exception(child)"},
        {"", "while (n) { zcx_on_exception(child) break; for (;;); }", NODE_BREAK, "while"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(ParsedFunction) function = analyze_body(cases[i].declarations, cases[i].body);
        cr_assert_str_eq(get_first_error(&function), "");
        const Node *target = find_first_node(&function, cases[i].jump)->jump.target;
        cr_expect(
            g_str_has_prefix(function.text + function.unit->source->tokens[target->keyword].offset,
                             cases[i].target),
            "%s", cases[i].body);
    }
}

Test(jump_analysis, refuses_invalid_jumps_and_clauses)
{
    static const struct {
        const char *body, *message;
    } cases[] = {
        {"goto a; zcx_defer; a:;", "'goto' cannot jump into the scope of a defer"},
        {"a: zcx_defer; goto a;", ""},
        {"for (;;) { zcx_defer break; }", "'break' cannot jump out of a deferred statement"},
        {"zcx_defer for (;;) break;", ""},
        {"a: switch (n) { zcx_defer; continue a; }",
         "'continue' has no enclosing statement with that label"},
        {"switch (n) zcx_try case 1:; zcx_finally;", "a switch cannot jump into a zcx_try body"},
        {"void *p = &&a; { zcx_defer; goto *p; } a:;",
         "a computed goto cannot jump out of the scope of a defer"},
        {"zcx_defer; void *p = &&a; goto *p; a:;", ""},
        {"zcx_errdefer; [[gnu::musttail]] return f(n);",
         "a musttail return cannot jump out of the scope of a defer"},
        {"{ zcx_errdefer; } [[gnu::musttail]] return f(n);", ""},
        {"zcx_try; zcx_catch(zcx_error); zcx_catch(child);",
         "this clause for 'child' is hidden by the earlier one for 'zcx_error'"},
        {"zcx_try; zcx_catch(child); zcx_catch(zcx_error);", ""},
        {"zcx_on_exception(child); zcx_on_exception(zcx_error); zcx_on_exception(child);", ""},
        {"zcx_on_exception(child) goto a; a:;",
         "'goto' cannot jump into the scope of a zcx_on_exception"},
        {"zcx_on_exception(child) a:; goto a;",
         "'goto' cannot jump into a zcx_on_exception handler"},
        {"a: { zcx_on_exception(child) goto b; goto a; } b:;", ""},
        {"switch (n) { zcx_on_exception(child); case 1:; }",
         "a switch cannot jump into the scope of a zcx_on_exception"},
        {"zcx_on_exception(child); [[gnu::musttail]] return f(n);",
         "a musttail return cannot jump out of the scope of a zcx_on_exception"},
        {"zcx_on_exception(child); zcx_retry;", "'zcx_retry' has no catch clause around it"},
        {"zcx_defer { zcx_on_exception(child) return 1; }",
         "'return' cannot jump out of a deferred statement"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(ParsedFunction) function = analyze_body("", cases[i].body);
        cr_expect_str_eq(get_first_error(&function), cases[i].message, "%s: %s", cases[i].body,
                         get_first_error(&function));
    }
}

Test(jump_analysis, a_return_needs_a_temporary_only_if_a_cleanup_follows_it)
{
    g_auto(ParsedFunction) deferred = analyze_body("", "zcx_defer; return n;");
    g_auto(ParsedFunction) only_on_error = analyze_body("", "zcx_errdefer; return n;");
    cr_assert(deferred.tree->function.definition->needs_result_temporary);
    cr_assert_not(only_on_error.tree->function.definition->needs_result_temporary);
}
