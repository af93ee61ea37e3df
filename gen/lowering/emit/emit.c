/* Walks the tree, copying the tokens between the nodes. */
#include "gen/common/placeholder.h"
#include "gen/lowering/emit/emitter.h"

/* In `s = f()`, gcc lets f build its result directly in s, where a handler would see it partly
 * written. A copy of the result prevents that. */
static bool needs_struct_copy(const Source *source, const Function *function, const Node *node)
{
    return node->kind == NODE_STRUCT_RESULT && source->dialect.compiler->assigns_results_in_place &&
           (function->may_inline_into_region || node_find_enclosing(node, NODE_TRY_BODY) ||
            node_find_enclosing(node, NODE_GUARDED));
}

bool function_needs_lowering(const Source *source, const Function *function)
{
    for (const Node *node = function->tree; node; node = node_get_next(node, function->tree, true))
        if (function->is_annotated || node_needs_variable_scope(function, node) ||
            needs_struct_copy(source, function, node))
            return true;
    return false;
}

const Node *emit_span_from(Emitter *emitter, const Node *parent, const Node *cursor, Span span)
{
    TokenIndex at = span.first;
    while (cursor && cursor->span.first < span.end) {
        bool is_inside = cursor->span.first >= at && cursor->span.end <= span.end;
        if (is_inside) {
            write_tokens(emitter->writer, (Span){at, cursor->span.first});
            emit_node(emitter, cursor);
            at = cursor->span.end;
        }
        cursor = node_get_next(cursor, parent, !is_inside && cursor->span.end > at);
    }
    write_tokens(emitter->writer, (Span){at, span.end});
    return cursor;
}

void emit_span(Emitter *emitter, const Node *parent, Span span)
{
    emit_span_from(emitter, parent, parent->first_child, span);
}

static void emit_function(Emitter *emitter, const Node *node)
{
    const Function *function = node->function.definition;
    Emitter outer = *emitter;
    /* A nested function can be inlined wherever its parent can. */
    emitter->function = outer.function ? outer.function : function;
    emitter->region = nullptr;
    if (function->needs_result_temporary)
        emitter->result = emit_result_type(emitter, function);
    emit_span(emitter, node, (Span){node->span.first, function->body + 1});
    /* The body gets a block of its own, since __label__ and some pragmas must start one. */
    TokenIndex closing = node->span.end - 1;
    if (function->needs_result_temporary) {
        emit_temporary_declaration(emitter, emitter->result, function->body);
        GENERATE(function->body, "{");
    }
    const ExceptionSpec *spec = emitter->source->tokens[function->name].name->spec;
    if (spec)
        emit_region_start(emitter, function->body);
    emit_span(emitter, node, (Span){function->body + 1, closing});
    write_gap(emitter->writer, closing);
    if (spec) {
        GENERATE(closing, "}");
        emit_handler_start(emitter, closing, PLACEHOLDER_SPEC, spec->number);
        GENERATE(closing, "__builtin_trap(); }");
    }
    if (function->needs_result_temporary)
        GENERATE(closing, "}");
    /* A shared cleanup seems to lead to the end of the function, which would draw a warning. */
    if (function->never_reaches_end)
        GENERATE(closing, "__builtin_unreachable();");
    write_tokens(emitter->writer, (Span){closing, node->span.end});
    outer.last_number = emitter->last_number;
    *emitter = outer;
}

static bool needs_lowering(const Source *source, Span span)
{
    for (TokenIndex at = span.first; at < span.end; at++)
        if (token_starts_statement_expression(source, at) ||
            token_get_keyword(source, at) >= KEYWORD_CREATE)
            return true;
    return false;
}

/* An object of variable size can be assigned, but not initialised. typeof evaluates its operand,
 * so a left side with side effects stands in a branch that is not taken. */
static void emit_variable_size_copy(Emitter *emitter, const Node *right)
{
    Span left = right->struct_result.left_side;
    bool has_effects = span_may_have_side_effects(emitter->source, left);
    GENERATE(right->span.first, "({ __typeof__((void)0, %s(", has_effects ? "*(0 ? &" : "(");
    write_tokens_without_directives(emitter->writer, left);
    GENERATE(right->span.first, ")%s)) __zcx_copy_source; __zcx_copy_source = (",
             has_effects ? " : 0" : "");
    emit_span(emitter, right, right->span);
    GENERATE(right->span.end - 1, "); __zcx_copy_source; })");
}

/* The copy is a compound literal, because a new block would end the lifetime of the compound
 * literals in the arguments. Its type is the typeof of the left side. Where typeof would evaluate
 * the left side or repeat a statement, the type is inferred in a statement expression instead. */
static void emit_struct_copy(Emitter *emitter, const Node *right)
{
    Span left = right->struct_result.left_side;
    if (right->struct_result.may_have_variable_size && !needs_lowering(emitter->source, left)) {
        emit_variable_size_copy(emitter, right);
        return;
    }
    bool is_inferred =
        span_may_have_side_effects(emitter->source, left) &&
        (right->struct_result.may_be_variably_modified || needs_lowering(emitter->source, left));
    if (is_inferred) {
        GENERATE(right->span.first, "({ __auto_type __zcx_copy_source = ((void)0,");
    } else {
        GENERATE(right->span.first, "(struct { __typeof__(((void)0,");
        write_tokens_without_directives(emitter->writer, left);
        GENERATE(right->span.first, ")) __zcx_copy_source; }){ (");
    }
    emit_span(emitter, right, right->span);
    GENERATE(right->span.end - 1,
             is_inferred ? "); __zcx_copy_source; })" : ") }.__zcx_copy_source");
}

void emit_node(Emitter *emitter, const Node *node)
{
    if (node->kind == NODE_FUNCTION && emitter->is_unevaluated) {
        write_tokens(emitter->writer, (Span){node->span.first, node->function.definition->body});
        GENERATE(node->function.definition->body, "{}");
    } else if (node->kind == NODE_FUNCTION) {
        emit_function(emitter, node);
    } else if (node->kind == NODE_LABEL_ADDRESS && node->label_address.label &&
               emitter->is_unevaluated) {
        GENERATE(node->keyword, "(void *)0");
    } else if (node->kind == NODE_STATEMENT_EXPRESSION) {
        emit_statement_expression(emitter, node);
    } else if (node->kind == NODE_VALUE) {
        emit_value(emitter, node);
    } else if (node->kind == NODE_JUMP) {
        emit_static_jump(emitter, node);
    } else if (node->kind >= NODE_RETURN && node->kind <= NODE_GOTO) {
        emit_jump(emitter, node);
    } else if (node_is_on_exception(node)) {
        emit_on_exception(emitter, node);
    } else if (node->kind == NODE_TRY) {
        emit_try(emitter, node);
    } else if (node->kind == NODE_GUARD) {
        emit_guard(emitter, node);
    } else if (node->kind == NODE_LONGJMP && !emitter->is_unevaluated) {
        emit_longjmp(emitter, node);
    } else if (node->kind == NODE_RETHROW) {
        emit_rethrow(emitter, node);
    } else if (!emitter->is_unevaluated && node_needs_variable_scope(emitter->function, node)) {
        emit_scoped_declaration(emitter, node);
    } else if (!emitter->is_unevaluated &&
               needs_struct_copy(emitter->source, emitter->function, node)) {
        emit_struct_copy(emitter, node);
    } else {
        emit_span(emitter, node, node->span);
    }
}
