/* Catches an exception inside a variable's scope, so that it leaves that scope by a goto.
 *
 * Neither compiler frees a variable-length array when an exception leaves its scope, but both do on
 * a goto. And if the function of a cleanup attribute throws during unwinding, gcc loses the first
 * exception. Here that one is known, and becomes the cause of the second. */
#include "gen/common/placeholder.h"
#include "gen/lowering/emit/emitter.h"

bool node_needs_variable_scope(const Function *function, const Node *declaration)
{
    if (declaration->kind != NODE_SCOPED_DECLARATION ||
        declaration->last_child->variable_scope.stays_inline || function->jumps_indirectly)
        return false;
    /* gcc loses the value of a statement expression that has a label before an array, and the
     * lowering adds labels. From inside the array's scope, a temporary carries the value. */
    bool precedes_value =
        function->is_annotated && declaration->parent->kind == NODE_STATEMENT_EXPRESSION;
    return declaration->scoped_declaration.has_cleanup_attribute || precedes_value ||
           function->may_inline_into_region || node_find_enclosing(declaration, NODE_TRY_BODY);
}

bool node_has_moved_header(const Function *function, const Node *statement)
{
    const Node *declaration = statement->parent->parent;
    return declaration && node_needs_variable_scope(function, declaration) &&
           declaration->scoped_declaration.header.first == statement->keyword;
}

/*   declaration rest              becomes   { declaration @try { rest } ... }
 *   for (declaration; rest) body  becomes   { declaration; @try { for (; rest) body } ... }
 * An if or a switch is treated as the for is. A declaration is split after the array. */
void emit_scoped_declaration(Emitter *emitter, const Node *declaration)
{
    const Node *scope = declaration->last_child;
    Span header = declaration->scoped_declaration.header;
    bool is_split = scope->variable_scope.specifiers.first < scope->variable_scope.specifiers.end,
         is_in_header = header.first < header.end;
    TokenIndex first = declaration->span.first, last = declaration->span.end - 1;
    unsigned n = ++emitter->last_number;
    bool has_cleanup = declaration->scoped_declaration.has_cleanup_attribute;
    GENERATE(first, "{ void *__zcx_exception_%u%s;", n, has_cleanup ? " = 0" : "");
    if (has_cleanup)
        emit_region_start(emitter, first);
    else
        GENERATE(first, "{");
    emit_span(emitter, declaration,
              (Span){is_in_header ? first + 2 : first, scope->span.first - is_split});
    GENERATE(first, is_split ? ";" : " ");
    emit_region_start(emitter, first);
    if (is_in_header)
        GENERATE(first, "__label__ __zcx_statement_%u;", first);
    write_tokens(emitter->writer, scope->variable_scope.specifiers);
    if (is_in_header) {
        emit_span(emitter, scope, (Span){scope->span.first, header.end});
        GENERATE(first, "__zcx_statement_%u:", first);
        write_tokens(emitter->writer, (Span){first, first + 2});
        GENERATE(first, token_get_keyword(emitter->source, first) == KEYWORD_FOR ? ";" : " ");
    }
    emit_span(emitter, scope,
              (Span){is_in_header ? header.end : scope->span.first, scope->span.end});
    GENERATE(last, "}");
    emit_handler_start(emitter, last, has_cleanup ? PLACEHOLDER_CLEANUP : PLACEHOLDER_STACK, 0);
    GENERATE(last, "__zcx_exception_%u = __zcx_landed; goto __zcx_unwind_%u; } }", n, n);
    if (has_cleanup) {
        emit_handler_start(emitter, last, PLACEHOLDER_CLEANUP, 0);
        GENERATE(last, "__zcx_resume(__zcx_leave_cleanup(__zcx_landed, __zcx_exception_%u)); }", n);
    }
    GENERATE(last, "if (0) { __zcx_unwind_%u: __zcx_resume(__zcx_exception_%u); } }", n, n);
}
