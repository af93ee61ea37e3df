/* Parses one function body for the tests of the parser and of the jump analysis. */
#ifndef ZCX_TEST_PARSED_FUNCTION_H
#define ZCX_TEST_PARSED_FUNCTION_H

#include "gen/lowering/ast/ast.h"

typedef struct {
    char *text;
    TranslationUnit *unit;
    Node *tree;
} ParsedFunction;

/* `body` needs an annotation. It can use the exception types zcx_error, zcx_foreign and child, the
 * typedef T and the parameter n. `declarations` come before the function. */
ParsedFunction parse_test_function(const char *declarations, const char *body);
void clear_parsed_function(ParsedFunction *function);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ParsedFunction, clear_parsed_function)

/* The message of the first error, or "". */
const char *get_first_error(const ParsedFunction *function);

/* The first node of `kind` in text order. The test fails if there is none. */
const Node *find_first_node(const ParsedFunction *function, NodeKind kind);

#endif
