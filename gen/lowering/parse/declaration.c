/* Declarations: the names that they declare, and the functions that they define. */
#include <string.h>

#include "gen/lowering/parse/lvalue.h"
#include "gen/lowering/parse/parser.h"

bool parser_is_at_declaration(const Parser *parser)
{
    TokenIndex at = skip_attributes(parser->source, parser->at);
    /* Two identifiers in a row start with a built-in type that has no Keyword. */
    return (token_starts_type(parser->source, at) && !token_is(parser->source, at + 1, ':')) ||
           token_get_keyword(parser->source, at) == KEYWORD_ENUM ||
           (token_is_identifier(parser->source, at) && token_is_identifier(parser->source, at + 1));
}

/* The attributes may stand with the specifiers or with the declarator. */
static void record_attributes(Parser *parser, Declaration *declaration,
                              const Declarator *declarator, const Span spans[2])
{
    for (size_t i = 0; i < 2; i++) {
        if (declarator->type.kind == TYPE_FUNCTION) {
            record_function_attributes(parser, declarator->name, spans[i]);
        } else if (parser->parent && span_has_attribute(parser->source, spans[i], "cleanup")) {
            parser_record_implicit_cleanup(parser);
            declaration->has_cleanup_attribute =
                parser->source->dialect.compiler->lets_cleanup_attributes_throw;
        }
    }
}

/* zcx_exception defines a descriptor whose initialiser points at its parent's. */
static void record_exception_type(Parser *parser, Symbol *symbol, TokenIndex name, TokenIndex end)
{
    symbol->exception = parser_allocate(parser, sizeof *symbol->exception);
    *symbol->exception =
        (ExceptionType){.name = symbol->name->text + strlen(DESCRIPTOR_PREFIX), .descriptor = name};
    for (TokenIndex at = name + 1; at < end; at++) {
        const Name *mentioned = parser->source->tokens[at].name;
        if (mentioned && mentioned->symbol && mentioned->symbol != symbol &&
            mentioned->symbol->exception)
            symbol->exception->parent = mentioned->symbol->exception;
    }
}

static Symbol *declare_name(Parser *parser, const Specifiers *specifiers,
                            const Declarator *declarator)
{
    SymbolKind kind = specifiers->is_typedef     ? SYMBOL_TYPEDEF
                      : specifiers->is_constexpr ? SYMBOL_CONSTANT
                                                 : SYMBOL_OBJECT;
    return parser_declare(parser, parser->source->tokens[declarator->name].name, kind,
                          declarator->type);
}

/* definition = specifiers declarator old-style-declaration* block */
static void parse_definition(Parser *parser, TokenIndex first, const Declarator *declarator)
{
    Source *source = parser->source;
    Function *function = parser_allocate(parser, sizeof *function);
    *function = (Function){.span.first = first,
                           .name = declarator->name,
                           .parameters = declarator->parameters,
                           .old_style_declarations = parser->at,
                           .type = declarator->type};
    while (parser->at < source->end && !parser_is_at(parser, '{'))
        parser_move(parser, token_find(source, parser->at, ";") + 1);
    if (!parser_is_at(parser, '{')) {
        parser_fail_syntax(parser, "a function's body");
        return;
    }
    function->body = parser->at;
    function->span.end = token_skip(source, parser->at);
    function->is_result_unassignable = declarator->type.result_kind == TYPE_UNKNOWN ||
                                       has_const_member_or_qualifier(declarator->type);
    register_defined_spec(parser->unit, source->tokens[function->name].name->spec);
    if (parser->parent) {
        parse_function_body(parser, function);
    } else {
        source->tokens[function->name].name->function = function;
        g_ptr_array_add(parser->unit->functions, function);
    }
    parser_move(parser, function->span.end);
}

/* init-declarator = declarator asm-label? attributes ( "=" initialiser )?
 * Returns false after a function's definition. */
static bool parse_init_declarator(Parser *parser, Declaration *declaration,
                                  const Specifiers *specifiers)
{
    Source *source = parser->source;
    TokenIndex first = parser->at;
    Declarator declarator = parse_declarator(parser, specifiers->type);
    if (parser_get_keyword(parser) == KEYWORD_ASM) {
        if (declarator.name && declarator.type.kind == TYPE_FUNCTION)
            source->tokens[declarator.name].name->asm_label = parser->at + 2;
        parser_move(parser, token_skip(source, parser->at + 1));
    }
    parse_attributes(parser);
    record_declared_name(parser, &declarator, declaration->specifiers, first);
    Symbol *symbol = declarator.name ? declare_name(parser, specifiers, &declarator) : nullptr;
    record_storage_class(parser, symbol, declaration->specifiers);
    if (symbol && !specifiers->is_typedef)
        record_attributes(parser, declaration, &declarator,
                          (Span[]){declaration->specifiers, {first, parser->at}});

    if (symbol && declarator.type.kind == TYPE_FUNCTION && declarator.parameters &&
        (parser_is_at(parser, '{') || token_starts_type(source, parser->at))) {
        parse_definition(parser, declaration->specifiers.first, &declarator);
        return false;
    }
    TokenIndex end = token_find(source, parser->at, ",;");
    if (symbol && g_str_has_prefix(symbol->name->text, DESCRIPTOR_PREFIX))
        record_exception_type(parser, symbol, declarator.name, end);
    if (declarator.type.kind == TYPE_FUNCTION) {
        parse_embedded_statements(parser, (Span){first, parser->at});
    } else {
        /* An array's bound is an expression too. */
        TokenIndex declarator_end = parser->at;
        scan_type_accesses(parser, (Span){first, declarator_end});
        parser_move(parser, first);
        parse_expression(parser, declarator_end, VALUE_USED);
    }
    parser_accept(parser, '=');
    parse_expression(parser, end, VALUE_USED);
    declaration->has_variable_array |=
        symbol && !specifiers->is_typedef && declarator.type.has_variable_size;
    return true;
}

static void parse_init_declarators(Parser *parser, Declaration *declaration,
                                   const Specifiers *specifiers, bool stop_at_array)
{
    do {
        if (!parse_init_declarator(parser, declaration, specifiers))
            return;
    } while (!(stop_at_array && declaration->has_variable_array) && parser_accept(parser, ','));
    declaration->is_unfinished = parser_is_at(parser, ',');
    /* A declaration that is the condition of an if or a switch has no semicolon. */
    if (!declaration->is_unfinished && !parser_is_at(parser, ')'))
        parser_expect(parser, ';');
}

/* declaration = specifiers ( init-declarator,* ";" | definition ) */
Declaration parse_declaration(Parser *parser, bool stop_at_array)
{
    Declaration declaration = {.specifiers.first = parser->at};
    Specifiers specifiers = parse_specifiers(parser);
    declaration.specifiers.end = parser->at;
    parse_embedded_statements(parser, declaration.specifiers);
    /* Specifiers that define a type or have a side effect cannot be written twice. */
    stop_at_array =
        stop_at_array && !span_may_have_side_effects(parser->source, declaration.specifiers);
    parse_init_declarators(parser, &declaration, &specifiers, stop_at_array);
    return declaration;
}

void parse_rest_of_declaration(Parser *parser, Declaration *declaration)
{
    TokenIndex rest = parser->at;
    parser_move(parser, declaration->specifiers.first);
    Specifiers specifiers = parse_specifiers(parser);
    parser_move(parser, rest);
    parse_init_declarators(parser, declaration, &specifiers, false);
}

TokenIndex parse_parameter(Parser *parser)
{
    Span specifier_span = {.first = parser->at};
    Specifiers specifiers = parse_specifiers(parser);
    specifier_span.end = parser->at;
    Declarator declarator = parse_declarator(parser, specifiers.type);
    record_declared_name(parser, &declarator, specifier_span, specifier_span.end);
    declarator.type.has_variable_size = false; /* an array parameter is a pointer */
    if (declarator.type.kind == TYPE_FUNCTION)
        declarator.type.kind = TYPE_SCALAR;
    scan_type_accesses(parser, (Span){specifier_span.first, parser->at});
    if (declarator.name)
        record_storage_class(parser, declare_name(parser, &specifiers, &declarator),
                             specifier_span);
    return declarator.name;
}

/* Parameters matter because they hide typedef names and enumerators, and may yield structs. */
void parse_parameters(Parser *parser, const Function *function)
{
    TokenIndex end = parser->source->tokens[function->parameters].partner;
    parser_move(parser, function->parameters + 1);
    while (parser->at < end) {
        parse_parameter(parser);
        parser_move(parser, token_find(parser->source, parser->at, ",") + 1);
    }
    parser_move(parser, function->old_style_declarations);
    while (parser->at < function->body)
        parse_declaration(parser, false);
}
