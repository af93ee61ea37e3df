#include "tests/unit/parsed_function.h"

#include <criterion/criterion.h>
#include <string.h>

#include "gen/lowering/lex/error.h"
#include "gen/lowering/parse/translation_unit.h"

ParsedFunction parse_test_function(const char *declarations, const char *body)
{
    char *text = g_strdup_printf("typedef char __zcx_c_version[202400L]; typedef int T;\n"
                                 "int __zcx_type_zcx_error, __zcx_type_zcx_foreign;\n"
                                 "void *__zcx_type_child = &__zcx_type_zcx_error;\n"
                                 "%s int f(int n) { %s }",
                                 declarations, body);
    TranslationUnit *unit = parse_translation_unit(source_lex(text, strlen(text), "absent.c"));
    cr_assert_eq(unit->functions->len, 1);
    return (ParsedFunction){text, unit, ((Function *)unit->functions->pdata[0])->tree};
}

void clear_parsed_function(ParsedFunction *function)
{
    source_free(function->unit->source);
    free_translation_unit(function->unit);
    g_free(function->text);
}

const char *get_first_error(const ParsedFunction *function)
{
    const GPtrArray *errors = function->unit->source->errors;
    return errors->len ? ((const SourceError *)errors->pdata[0])->message : "";
}

const Node *find_first_node(const ParsedFunction *function, NodeKind kind)
{
    const Node *node = function->tree;
    while (node && node->kind != kind)
        node = node_get_next(node, function->tree, true);
    cr_assert(node, "no node of kind %d in %s", kind, function->text);
    return node;
}
