/* A defer or a zcx_on_exception puts the value of its statement expression inside an @try, from
 * where a slot carries it out. The slot's type is the typeof of a reduced copy of the text, with
 * only its declarations and value.
 *
 * So that nested statement expressions are not copied again at each level, the outermost one also
 * declares the types of the inner ones, innermost first, and each copy refers to those by name. */
#include "gen/lowering/emit/emitter.h"
#include "gen/lowering/lex/error.h"
#include "gen/lowering/lex/pragma.h"

/* The outermost descendant of `block` that puts its value inside an @try, or nullptr. */
static const Node *find_value_region(const Emitter *emitter, const Node *block)
{
    const Node *found = nullptr;
    if (block->statement_expression.value_use == VALUE_DISCARDED)
        return nullptr;
    for (const Node *node = block->statement_expression.value; node && node != block;
         node = node->parent)
        if (node->kind == NODE_GUARD || node->kind == NODE_TRY ||
            node_needs_variable_scope(emitter->function, node))
            found = node;
    return found;
}

static Temporary get_value_temporary(const Node *block, unsigned number)
{
    return (Temporary){.number = number,
                       .kind = block->statement_expression.value_use == VALUE_USED ? TYPE_STRUCT
                                                                                   : TYPE_UNKNOWN,
                       .is_unassignable = true,
                       .is_inferred = true};
}

/* The declarations of `block` from the token `first` on, and its value. Returns whether evaluating
 * them may have a side effect. */
static bool emit_reduced_copy(Emitter *emitter, const Node *block, TokenIndex first)
{
    const Node *cursor = block->first_child;
    bool has_declaration = false;
    for (unsigned i = 0; i < block->statement_expression.declarations->len; i++) {
        Span declaration = g_array_index(block->statement_expression.declarations, Span, i);
        if (declaration.first < first)
            continue;
        cursor = emit_span_from(emitter, block, cursor, declaration);
        has_declaration = true;
    }
    emit_span(emitter, block->statement_expression.value, block->statement_expression.value->span);
    GENERATE(block->span.end - 1, ";");
    return has_declaration ||
           span_may_have_side_effects(emitter->source, block->statement_expression.value->span);
}

static void emit_unevaluated(Emitter *emitter, const Node *block)
{
    TokenIndex first = block->span.first;
    unsigned type_number = emitter_get_number(emitter, block);
    GENERATE(first, "{");
    if (type_number)
        GENERATE(first, "*(__zcx_temporary_type_%u *)0;", type_number);
    else if (block->statement_expression.value &&
             block->statement_expression.value_use != VALUE_DISCARDED)
        emit_reduced_copy(emitter, block, first);
    GENERATE(first, "}");
}

static void declare_value_type(Emitter *emitter, const Node *block, TokenIndex first)
{
    unsigned number = emitter_assign_number(emitter, block);
    emitter->is_unevaluated = emitter->writer->omits_directives = true;
    GENERATE(block->span.first, "typedef __typeof__(({");
    bool has_side_effects = emit_reduced_copy(emitter, block, first);
    GENERATE(block->span.first, "})) __zcx_temporary_type_%u;", number);
    emitter->is_unevaluated = emitter->writer->omits_directives = false;
    /* typeof would evaluate the copy if its type were variably modified. This refuses such a type.
     */
    if (has_side_effects)
        GENERATE(block->statement_expression.value->span.first,
                 "extern __zcx_temporary_type_%u *__zcx_value_of_fixed_type_%u;", number, number);
}

/* Declares, at the token `position`, the type of each statement expression below `parent` that
 * needs a slot and refers to no declaration from `position` on. */
static void declare_inner_types(Emitter *emitter, const Node *parent, TokenIndex position)
{
    for (const Node *node = parent->first_child; node; node = node->next) {
        bool is_expression = node->kind == NODE_STATEMENT_EXPRESSION;
        if (node->kind == NODE_CLEANUP || node->kind == NODE_FUNCTION ||
            (is_expression && emitter_get_number(emitter, node)))
            continue;
        declare_inner_types(emitter, node, position);
        if (is_expression && node->statement_expression.latest_dependency < position &&
            find_value_region(emitter, node))
            declare_value_type(emitter, node, node->span.first);
    }
}

void emit_statement_expression(Emitter *emitter, const Node *block)
{
    if (emitter->is_unevaluated) {
        emit_unevaluated(emitter, block);
        return;
    }
    const Node *region = find_value_region(emitter, block);
    if (!region) {
        emit_span(emitter, block, block->span);
        return;
    }
    Writer *writer = emitter->writer;
    TokenIndex first = region->span.first, closing = block->span.end - 1;
    TokenIndex pragma = find_pragma(emitter->source, (Span){first + 1, closing}, PRAGMA_STATE);
    if (pragma)
        error_at(emitter->source, pragma,
                 "the pragma before this token may change the type of the enclosing statement "
                 "expression; move it before the defer or zcx_on_exception");

    emit_span(emitter, block, (Span){block->span.first, first});
    write_gap(writer, first);
    TokenIndex written_gap = writer->last_gap;
    if (!emitter_get_number(emitter, block)) {
        declare_inner_types(emitter, region, first);
        declare_value_type(emitter, block, first);
    }
    Temporary temporary = get_value_temporary(block, emitter_get_number(emitter, block));
    emit_temporary_declaration(emitter, temporary, first);
    g_hash_table_insert(emitter->numbers, block->statement_expression.value,
                        GUINT_TO_POINTER(temporary.number));
    writer->last_gap = written_gap;
    emit_node(emitter, region);
    /* Another copy of this text is in another scope. */
    g_hash_table_remove(emitter->numbers, block->statement_expression.value);
    g_hash_table_remove(emitter->numbers, block);
    emit_temporary_load(emitter, temporary, closing);
    GENERATE(closing, ";");
    write_tokens(writer, (Span){closing, closing + 1});
}

void emit_value(Emitter *emitter, const Node *value)
{
    unsigned number = emitter_get_number(emitter, value);
    if (number)
        emit_temporary_store(
            emitter,
            get_value_temporary(node_find_enclosing(value, NODE_STATEMENT_EXPRESSION), number),
            value, value->span);
    else
        emit_span(emitter, value, value->span);
}
