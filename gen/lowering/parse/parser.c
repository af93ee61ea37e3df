#include "gen/lowering/parse/parser.h"

#include "gen/lowering/lex/error.h"

void *parser_allocate(Parser *parser, size_t size)
{
    void *memory = g_malloc0(size);
    g_ptr_array_add(parser->unit->memory, memory);
    return memory;
}

GArray *parser_create_array(Parser *parser, unsigned element_size)
{
    GArray *array = g_array_new(false, false, element_size);
    g_ptr_array_add(parser->unit->arrays, array);
    return array;
}

void parser_fail(Parser *parser, TokenIndex at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!parser->failed)
        error_at(parser->source, at, "%s", message);
    parser->failed = true;
    parser->at = parser->source->end;
}

void parser_fail_syntax(Parser *parser, const char *expected)
{
    const Name *name = parser->source->tokens[parser->at].name;
    if (token_is_annotation(parser->source, parser->at)) {
        parser_fail(parser, parser->at, "expected %s before '%s'", expected, name->text);
        return;
    }
    parser->source->has_syntax_error |= !parser->failed;
    parser_fail(parser, parser->at, "expected %s", expected);
}

bool parser_descend(Parser *parser)
{
    if (parser->depth >= PARSER_MAX_DEPTH)
        parser_fail(parser, parser->at,
                    "nested more than %d levels deep (each defer or zcx_on_exception adds a level "
                    "to its block)",
                    PARSER_MAX_DEPTH);
    parser->depth += !parser->failed;
    return !parser->failed;
}

void parser_move(Parser *parser, TokenIndex to)
{
    if (!parser->failed)
        parser->at = MIN(to, parser->source->end);
}

bool parser_accept(Parser *parser, char punctuator)
{
    bool seen = parser_is_at(parser, punctuator);
    parser->at += seen;
    return seen;
}

void parser_expect(Parser *parser, char punctuator)
{
    if (!parser_accept(parser, punctuator))
        parser_fail_syntax(parser, (char[]){'\'', punctuator, '\'', '\0'});
}

Node *parser_add_node(Parser *parser, NodeKind kind, Span span)
{
    Node *node = parser_allocate(parser, sizeof *node);
    *node = (Node){.kind = kind, .span = span, .keyword = span.first, .parent = parser->parent};
    if (node->parent) {
        *(node->parent->last_child ? &node->parent->last_child->next : &node->parent->first_child) =
            node;
        node->parent->last_child = node;
    }
    return node;
}

Node *parser_open_node(Parser *parser, NodeKind kind)
{
    parser->parent = parser_add_node(parser, kind, (Span){parser->at, parser->at});
    return parser->parent;
}

void parser_close_node(Parser *parser, Node *node)
{
    node->span.end = parser->at;
    parser->parent = node->parent;
}

static Symbol **get_binding(Name *name, SymbolKind kind)
{
    return kind == SYMBOL_TAG ? &name->tag : &name->symbol;
}

Symbol *parser_declare(Parser *parser, Name *name, SymbolKind kind, CType type)
{
    Symbol *symbol = parser_allocate(parser, sizeof *symbol);
    *symbol = (Symbol){.kind = kind, .type = type, .name = name, .position = parser->at - 1};
    if (name) {
        symbol->shadowed = *get_binding(name, kind);
        *get_binding(name, kind) = symbol;
        g_ptr_array_add(parser->symbols, symbol);
    }
    return symbol;
}

void parser_record_reference(Parser *parser, TokenIndex at)
{
    const Name *name = parser->source->tokens[at].name;
    if (!name || !parser->statement_expression_depth)
        return;
    const Symbol *symbols[] = {name->symbol, name->tag};
    for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++) {
        TokenIndex position = symbols[i] ? symbols[i]->position : 0;
        for (Node *node = parser->parent; node && node->span.first > position; node = node->parent)
            if (node->kind == NODE_STATEMENT_EXPRESSION)
                node->statement_expression.latest_dependency =
                    MAX(node->statement_expression.latest_dependency, position);
    }
}

void parser_record_implicit_cleanup(const Parser *parser)
{
    for (Node *node = parser->parent; node; node = node->parent)
        if (node->kind == NODE_CATCH)
            node->catch_clause.has_implicit_cleanup = true;
}

void parser_end_scope(Parser *parser, unsigned symbol_count)
{
    while (parser->symbols->len > symbol_count) {
        Symbol *symbol = g_ptr_array_steal_index(parser->symbols, parser->symbols->len - 1);
        *get_binding(symbol->name, symbol->kind) = symbol->shadowed;
    }
}
