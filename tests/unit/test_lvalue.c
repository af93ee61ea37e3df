/* The scanner delimits each access to an lvalue that may be atomic. */
#include <criterion/criterion.h>

#include "gen/lowering/lex/replacements.h"
#include "gen/lowering/parse/lvalue.h"
#include "tests/unit/parsed_function.h"

/* Each access as KIND(object) or KIND(object; operand), in the order of the objects' ends. */
static char *list_accesses(const char *body)
{
    static const char *const kinds[] = {"load", "prefix", "postfix", "store", "update"};
    g_autofree char *annotated = g_strconcat("zcx_defer; ", body, nullptr);
    g_auto(ParsedFunction) function = parse_test_function(
        "_Atomic int a, *p; int g(int); struct s { _Atomic int m; int plain; } *q, make(void);",
        annotated);
    cr_assert_str_eq(get_first_error(&function), "");
    const TranslationUnit *unit = function.unit;
    GString *list = g_string_new(nullptr);
    for (unsigned i = 0; i < unit->lvalues->accesses->len; i++) {
        const Access *access = &g_array_index(unit->lvalues->accesses, Access, i);
        g_autofree char *object = format_tokens(unit->source, unit->replacements, access->object),
                        *operand = format_tokens(unit->source, unit->replacements, access->operand);
        g_string_append_printf(list, "%s(%s%s%s)", kinds[access->kind], object, *operand ? ";" : "",
                               operand);
    }
    g_string_replace(list, " ", "", 0);
    return g_string_free(list, false);
}

Test(lvalue, accesses_have_their_kind_object_and_operand)
{
    static const char *const cases[][2] = {
        {"n = n * a;", "load(a)"},
        {"(a) += n ? 1, 2 : 3, n++;", "update((a);n?1,2:3)"},
        {"*p++ = --q->m;", "postfix(p)store(*p++;--q->m)prefix(q->m)"},
        {"g((T)*p);", "load(p)load(*p)"},
        {"{ int T = 0; g((T)*a); }", "load(a)"},
        {"g(sizeof a + !&a + q->plain + make().m);", ""},
        {"int b[a], c = (int){a};", "load(a)load(a)load((int){a})"},
        {"struct s b = {.m = 1, m: 2};", ""},
        {"register _Atomic int r; r++;", ""},
        {"__auto_type b = &a; *b = 1;", "load(b)store(*b;1)"},
        {"_Generic(n, int: a, default: n)++;", "postfix(_Generic(n,int:a,default:n))"},
        {"asm(\"\" : \"+r\"(a) : \"m\"(a), [a] \"r\"(a));", "load(a)"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *actual = list_accesses(cases[i][0]);
        cr_expect_str_eq(actual, cases[i][1], "%s gives %s", cases[i][0], actual);
    }
}
