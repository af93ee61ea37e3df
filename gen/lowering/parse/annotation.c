/* The statements that zcx adds. */
#include <string.h>

#include "gen/lowering/lex/pragma.h"
#include "gen/lowering/parse/parser.h"

enum { MAX_WHEN_PARAMETERS = 8 }; /* as many as the header can declare for an editor */

static const char *get_word(const Parser *parser, TokenIndex at)
{
    return parser->source->tokens[at].name->text;
}

/* Parses the statement after the annotation at `keyword`, as a node of `kind`. */
static Node *parse_substatement(Parser *parser, NodeKind kind, TokenIndex keyword)
{
    Keyword next = parser_get_keyword(parser);
    if (parser_is_at(parser, '}') || parser_is_at(parser, ')') || next == KEYWORD_ELSE ||
        (next >= KEYWORD_CATCH && next <= KEYWORD_FINALLY))
        parser_fail(parser, keyword, "'%s' needs a statement after it", get_word(parser, keyword));
    else if (parser_is_at_declaration(parser))
        parser_fail(parser, keyword, "'%s' needs a statement, not a declaration; add braces",
                    get_word(parser, keyword));
    return parse_statement_as(parser, kind, keyword);
}

/* An asm statement whose template may define a label or a symbol. */
static bool has_asm_definition(const Source *source, Span span)
{
    for (TokenIndex at = span.first, end = 0; at < span.end; at++) {
        const Token *token = &source->tokens[at];
        if (token_get_keyword(source, at) == KEYWORD_ASM)
            end = token_find(source, at, ";");
        if (at < end && token->kind == TOKEN_STRING &&
            (memchr(source->text + token->offset, ':', token->length) ||
             memchr(source->text + token->offset, '.', token->length)))
            return true;
    }
    return false;
}

/* Copies of a cleanup are equivalent only if its text defines nothing that outlives it. A static
 * compound literal is such an object too. */
static bool has_static_state(const Source *source, Span span)
{
    return span_has_keyword(source, span, KEYWORD_STATIC) || has_asm_definition(source, span) ||
           find_pragma(source, span, PRAGMA_STATE);
}

static Node *parse_cleanup(Parser *parser)
{
    bool was_end_unreachable = parser->is_end_unreachable;
    Node *cleanup = parse_substatement(parser, NODE_CLEANUP, parser_take_keyword(parser));
    cleanup->cleanup.needs_one_copy = has_static_state(parser->source, cleanup->span);
    parser->is_end_unreachable = was_end_unreachable;
    return cleanup;
}

/* Adds the remaining items of `block`, which may be nullptr, as a node of `kind`. */
static void parse_rest_of_block(Parser *parser, Node *block, NodeKind kind)
{
    Node *rest = parser_open_node(parser, kind);
    rest->keyword = rest->parent->keyword;
    if (block)
        parse_items(parser, block);
    parser_close_node(parser, rest);
}

/* defer = ( "zcx_defer" | "zcx_errdefer" | ensure ) statement item* */
static Node *parse_defer(Parser *parser, Node *block, Span attributes)
{
    Node *guard = parser_open_node(parser, NODE_GUARD);
    parser->is_end_unreachable = false;
    guard->guard.cleanup = parse_cleanup(parser);
    guard->guard.cleanup->cleanup.attributes = attributes;
    parse_rest_of_block(parser, block, NODE_GUARDED);
    parser_close_node(parser, guard);
    return guard;
}

ExceptionType *find_exception_type(Parser *parser, const char *name, TokenIndex at)
{
    g_autofree char *descriptor_name = g_strconcat(DESCRIPTOR_PREFIX, name, nullptr);
    const Name *descriptor = source_find_name(parser->source, descriptor_name);
    ExceptionType *type =
        descriptor && descriptor->symbol ? descriptor->symbol->exception : nullptr;
    if (type && type->descriptor <= at)
        return type;
    parser_fail(parser, at, "'%s' is not an exception type; declare it with zcx_exception", name);
    return nullptr;
}

void register_caught_type(TranslationUnit *unit, ExceptionType *type)
{
    if (type && !type->number) {
        g_ptr_array_add(unit->caught_types, type);
        type->number = unit->caught_types->len;
    }
}

static Node *parse_clause_statement(Parser *parser, NodeKind kind, TokenIndex keyword)
{
    bool other_ends_unreachable = parser->is_end_unreachable;
    Node *clause = parse_substatement(parser, kind, keyword);
    parser->is_end_unreachable &= other_ends_unreachable;
    return clause;
}

/* catch = ( "zcx_catch" "(" type ( "," name )? ")" | "zcx_catch_all" "(" name? ")" ) statement */
static void parse_catch(Parser *parser)
{
    Source *source = parser->source;
    TokenIndex keyword = parser_take_keyword(parser);
    bool catches_all = token_get_keyword(source, keyword) == KEYWORD_CATCH_ALL;
    bool is_well_formed = parser_accept(parser, '(');
    TokenIndex type_name = parser->at;
    bool needs_variable = false;
    if (!catches_all) {
        is_well_formed &= token_is_identifier(source, parser->at);
        parser->at += is_well_formed;
        needs_variable = parser_accept(parser, ',');
    }
    TokenIndex variable = token_is_identifier(source, parser->at) ? parser->at++ : 0;
    is_well_formed &= catches_all || needs_variable == (variable != 0);
    if (!is_well_formed || !parser_accept(parser, ')')) {
        const char *word = get_word(parser, keyword);
        parser_fail(parser, keyword,
                    catches_all ? "expected %s() or %s(name)"
                                : "expected %s(type) or %s(type, name)",
                    word, word);
        return;
    }
    ExceptionType *type = catches_all
                              ? find_exception_type(parser, "zcx_error", keyword)
                              : find_exception_type(parser, get_word(parser, type_name), type_name);

    unsigned symbol_count = parser->symbols->len;
    if (variable)
        parser_declare(parser, source->tokens[variable].name, SYMBOL_OBJECT, (CType){});
    register_caught_type(parser->unit, type);
    Node *clause = parse_clause_statement(parser, NODE_CATCH, keyword);
    clause->catch_clause.type = type;
    clause->catch_clause.variable = variable;
    parser_end_scope(parser, symbol_count);
}

/* on-exception = "zcx_on_exception" "(" type ( "," name )? ")" statement item* */
static Node *parse_on_exception(Parser *parser, Node *block, Span attributes)
{
    Node *try = parser_open_node(parser, NODE_TRY);
    parser->is_end_unreachable = true;
    parse_catch(parser);
    bool is_handler_end_unreachable = parser->is_end_unreachable;
    if (try->first_child)
        try->first_child->catch_clause.attributes = attributes;
    parser->is_end_unreachable = false;
    parse_rest_of_block(parser, block, NODE_TRY_BODY);
    parser->is_end_unreachable &= is_handler_end_unreachable;
    parser_close_node(parser, try);
    if (!is_handler_end_unreachable && block && block->kind == NODE_STATEMENT_EXPRESSION &&
        block->statement_expression.value &&
        block->statement_expression.value_use != VALUE_DISCARDED)
        parser_fail(parser, try->keyword,
                    "the statement of 'zcx_on_exception' must end in a jump or a throw, because "
                    "the enclosing statement expression needs a value");
    return try;
}

void parse_block_annotation(Parser *parser, Node *block, Span attributes)
{
    Node *node = parser_get_keyword(parser) == KEYWORD_ON_EXCEPTION
                     ? parse_on_exception(parser, block, attributes)
                     : parse_defer(parser, block, attributes);
    if (attributes.first < attributes.end)
        node->span.first = attributes.first;
}

/* when = "zcx_when" "(" name ( "," parameter )* ")" statement */
static void parse_when(Parser *parser)
{
    TokenIndex keyword = parser_take_keyword(parser);
    unsigned symbol_count = parser->symbols->len;
    GArray *parameters = parser_create_array(parser, sizeof(WhenParameter));
    bool is_well_formed =
        parser_accept(parser, '(') && token_is_identifier(parser->source, parser->at);
    parser->at += is_well_formed;
    while (is_well_formed && parser_accept(parser, ',')) {
        TokenIndex first = parser->at,
                   name = parser_is_at_declaration(parser) ? parse_parameter(parser) : 0;
        g_array_append_vals(parameters, &(WhenParameter){{first, parser->at}, name}, 1);
        is_well_formed = name && parameters->len <= MAX_WHEN_PARAMETERS;
    }
    if (!is_well_formed || !parser_accept(parser, ')'))
        parser_fail(parser, keyword,
                    "expected zcx_when(name) or zcx_when(name, type parameter, ...), with at most "
                    "%d parameters",
                    MAX_WHEN_PARAMETERS);
    parse_clause_statement(parser, NODE_WHEN, keyword)->when_clause.parameters = parameters;
    parser_end_scope(parser, symbol_count);
}

static bool is_at_foreign_clause(const Parser *parser)
{
    return parser_get_keyword(parser) == KEYWORD_CATCH &&
           token_is_word(parser->source, parser->at + 2, "zcx_foreign");
}

/* A clause belongs to the nearest try that can take it. After a zcx_catch_all, the only catch that
 * can match is one for zcx_foreign. */
static void parse_clauses(Parser *parser)
{
    for (bool has_catch_all = false, has_foreign = false;;) {
        Keyword keyword = parser_get_keyword(parser);
        bool is_foreign = is_at_foreign_clause(parser);
        if (keyword == KEYWORD_WHEN)
            parse_when(parser);
        else if ((keyword == KEYWORD_CATCH || keyword == KEYWORD_CATCH_ALL) &&
                 (!has_catch_all || (is_foreign && !has_foreign)))
            parse_catch(parser);
        else
            return;
        has_catch_all |= keyword == KEYWORD_CATCH_ALL;
        has_foreign |= is_foreign;
    }
}

/* The lowering moves a zcx_when's statement after the catch clauses. */
static void refuse_pragma_around_when(Parser *parser, const Node *try)
{
    for (const Node *clause = try->first_child; clause; clause = clause->next) {
        TokenIndex pragma =
            clause->kind == NODE_WHEN && clause->next && clause->next->kind == NODE_CATCH
                ? find_pragma(parser->source, (Span){try->first_child->span.end, parser->at},
                              PRAGMA_STATE)
                : 0;
        if (pragma)
            parser_fail(parser, pragma,
                        "the pragma before this token requires the zcx_when clauses to come after "
                        "the catch clauses");
    }
}

/* jump = "zcx_jump" "(" name ( "," value )* ")" */
void parse_static_jump(Parser *parser)
{
    Node *jump = parser_open_node(parser, NODE_JUMP);
    jump->jump.values = parser_create_array(parser, sizeof(Span));
    parser_take_keyword(parser);
    bool is_well_formed =
        parser_accept(parser, '(') && token_is_identifier(parser->source, parser->at);
    parser->at += is_well_formed;
    while (is_well_formed && parser_accept(parser, ',') && parser_descend(parser)) {
        Span value = {parser->at, token_find(parser->source, parser->at, ",")};
        g_array_append_val(jump->jump.values, value);
        is_well_formed = value.first < value.end;
        parse_expression(parser, value.end, VALUE_USED);
        parser_ascend(parser);
    }
    if (!is_well_formed || !parser_accept(parser, ')'))
        parser_fail(parser, jump->keyword, "expected zcx_jump(name) or zcx_jump(name, value, ...)");
    parser_close_node(parser, jump);
}

/* try = "zcx_try" statement ( catch | when )* ( "zcx_finally" statement )? */
void parse_try(Parser *parser)
{
    TokenIndex keyword = parser->at;
    /* These two become plain groups if no zcx_finally follows. */
    Node *guard = parser_open_node(parser, NODE_GUARD);
    Node *guarded = parser_open_node(parser, NODE_GUARDED);
    Node *try = parser_open_node(parser, NODE_TRY);
    parser_take_keyword(parser);
    Node *body = parse_substatement(parser, NODE_TRY_BODY, keyword);
    parse_clauses(parser);
    refuse_pragma_around_when(parser, try);
    parser_close_node(parser, try);
    parser_close_node(parser, guarded);
    if (parser_get_keyword(parser) == KEYWORD_FINALLY) {
        guard->guard.cleanup = parse_cleanup(parser);
    } else {
        guard->kind = guarded->kind = NODE_GROUP;
        if (!body->next)
            parser_fail(parser, keyword,
                        "'zcx_try' needs a zcx_catch, zcx_catch_all or zcx_finally after it");
    }
    parser_close_node(parser, guard);
}

void refuse_misplaced_clause(Parser *parser)
{
    const Node *previous = parser->parent->last_child;
    bool follows_try = previous && previous->span.end == parser->at &&
                       token_get_keyword(parser->source, previous->keyword) == KEYWORD_TRY;
    const char *error_message = "has no zcx_try before it";
    if (follows_try && previous->kind == NODE_GUARD)
        error_message = "comes after the zcx_finally, which must be last";
    else if (follows_try)
        error_message = "is hidden by the zcx_catch_all before it";
    parser_fail(parser, parser->at, "'%s' %s", get_word(parser, parser->at), error_message);
}
