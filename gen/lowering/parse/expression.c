/* Scans an expression, without building its operator tree, for statement expressions, throws, label
 * addresses, calls of functions with a specification, and assignments of struct results. */
#include <string.h>

#include "gen/lowering/parse/lvalue.h"
#include "gen/lowering/parse/parser.h"

static bool ends_operand(const Source *source, TokenIndex at)
{
    const Token *token = &source->tokens[at];
    return token->kind == TOKEN_NUMBER || token->kind == TOKEN_STRING ||
           token_is_identifier(source, at) || token_is(source, at, ']') ||
           token_is(source, at, ')');
}

/* "&&" before a name is an address unless it stands between two operands. */
static bool is_label_address(const Source *source, TokenIndex at)
{
    return token_is(source, at, PUNCTUATOR_AND_AND) && token_is_identifier(source, at + 1) &&
           !(ends_operand(source, at - 1) && source->tokens[at + 1].name->symbol);
}

static bool is_specified_call(const Source *source, TokenIndex at)
{
    const Name *name = source->tokens[at].name;
    TokenIndex open = at - 1 - token_is(source, at - 1, '*');
    bool is_enclosed = token_is(source, open, '(') && token_is(source, at + 1, ')') &&
                       !ends_operand(source, open - 1);
    return name && name->spec && name->symbol && name->symbol->type.kind == TYPE_FUNCTION &&
           token_is(source, at + 1 + is_enclosed, '(') && !token_is(source, at - 1, '.') &&
           !token_is(source, at - 1, PUNCTUATOR_ARROW);
}

/* The end of the operand that this word does not evaluate, or 0. */
static TokenIndex find_unevaluated_end(const Source *source, TokenIndex at)
{
    Keyword keyword = token_get_keyword(source, at);
    if (keyword == KEYWORD_SIZEOF || keyword == KEYWORD_TYPEOF)
        return token_skip(source, at + 1);
    return keyword == KEYWORD_GENERIC && token_is(source, at + 1, '(')
               ? token_find(source, at + 2, ",")
               : 0;
}

static TokenIndex find_left_side_start(const Source *source, TokenIndex equals, TokenIndex limit)
{
    static const char separators[] = {'(', '[', '{', ',', '?', ':', '=', PUNCTUATOR_UPDATE, '\0'};
    TokenIndex at = equals;
    while (at > limit) {
        const Token *before = &source->tokens[at - 1];
        if (before->punctuator && strchr(separators, before->punctuator))
            break;
        at = before->partner ? before->partner : at - 1;
    }
    return MAX(at, limit);
}

static bool may_call_for_struct(const Source *source, Span span)
{
    bool has_call = false, has_struct = false;
    for (TokenIndex at = span.first; at < span.end && !(has_call && has_struct); at++) {
        const Name *name = source->tokens[at].name;
        has_call |= token_is(source, at, '(') && ends_operand(source, at - 1);
        has_struct |= name && name->may_yield_struct;
        /* A cast to a pointer to such a function. */
        has_struct |= token_is(source, at, '(') && token_is(source, at + 1, '*') &&
                      token_is(source, at + 2, ')') && token_is(source, at + 3, '(');
    }
    return has_call && has_struct;
}

/* Is a nested function in scope that returns a struct of variable size? */
static bool sees_variable_size_result(const Parser *parser)
{
    const Node *function = parser->parent;
    while (function->parent)
        function = function->parent;
    for (unsigned i = parser->has_seen_variable_size ? parser->symbols->len : 0; i-- > 0;) {
        const Symbol *symbol = parser->symbols->pdata[i];
        if (symbol->position < function->span.first || symbol->position > parser->at)
            break;
        if (symbol->type.kind == TYPE_FUNCTION && symbol->type.tag &&
            symbol->type.tag->type.has_variable_size)
            return true;
    }
    return false;
}

static void parse_assignment(Parser *parser, Span whole)
{
    const Source *source = parser->source;
    Span left = {find_left_side_start(source, parser->at, whole.first), parser->at};
    parser->at++;
    bool is_designator = token_is(source, left.first, '.') || token_is(source, left.first, '[');
    if (is_designator || left.first == left.end || !parser_descend(parser))
        return;
    Span right = {parser->at, find_right_side_end(source, parser->at, whole.end)};
    Node *node = nullptr;
    if (may_call_for_struct(source, right) && !parser->is_in_atomic_construct) {
        node = parser_open_node(parser, NODE_STRUCT_RESULT);
        node->struct_result.left_side = left;
        node->struct_result.may_be_variably_modified = parser->has_seen_variable_size;
        node->struct_result.may_have_variable_size =
            sees_variable_size_result(parser) && !span_has_compound_literal(source, right);
    }
    parse_expression(parser, right.end, VALUE_USED);
    if (node)
        parser_close_node(parser, node);
    parser_ascend(parser);
}

/* The throwing macros expand to __zcx_create(&descriptor, ...) or __zcx_rethrow(exception). */
static void parse_throw(Parser *parser)
{
    const Source *source = parser->source;
    TokenIndex at = parser->at;
    bool is_bare = token_is_bare_rethrow(source, at);
    Span span = {at, is_bare ? token_skip(source, at + 1) : at + 1};
    parser->source->tokens[at].is_parsed = true;
    Node *node = parser_add_node(parser, is_bare ? NODE_RETHROW : NODE_THROW, span);
    const Name *descriptor = source->tokens[at + 3].name;
    if (parser_get_keyword(parser) == KEYWORD_CREATE && descriptor && descriptor->symbol)
        node->throw_site.type = descriptor->symbol->exception;
    parser_move(parser, span.end);
}

static bool is_direct_call(const Source *source, TokenIndex at, const char *const *functions)
{
    const Name *name = source->tokens[at].name;
    return name && token_is(source, at + 1, '(') && !token_is(source, at - 1, '.') &&
           !token_is(source, at - 1, PUNCTUATOR_ARROW) &&
           (!name->symbol || name->symbol->type.kind == TYPE_FUNCTION) &&
           g_strv_contains(functions, name->text);
}

static bool is_longjmp_in_clause(const Parser *parser)
{
    static const char *const longjmps[] = {"longjmp", "_longjmp", "siglongjmp", "__builtin_longjmp",
                                           nullptr};
    const Source *source = parser->source;
    return is_direct_call(source, parser->at, longjmps) &&
           token_is(source, token_find(source, parser->at + 2, ","), ',') &&
           node_find_enclosing(&(Node){.parent = parser->parent}, NODE_CATCH);
}

static void parse_longjmp(Parser *parser)
{
    if (!parser_descend(parser))
        return;
    Node *call = parser_open_node(parser, NODE_LONGJMP);
    parser->at++;
    TokenIndex closing = parser->source->tokens[parser->at++].partner;
    parse_expression(parser, token_find(parser->source, parser->at, ","), VALUE_USED);
    parser_expect(parser, ',');
    parse_expression(parser, closing, VALUE_USED);
    parser_expect(parser, ')');
    parser_close_node(parser, call);
    parser_ascend(parser);
}

static void record_setjmp(const Parser *parser)
{
    static const char *const setjmps[] = {"setjmp",      "_setjmp",          "sigsetjmp",
                                          "__sigsetjmp", "__builtin_setjmp", nullptr};
    for (Node *node = is_direct_call(parser->source, parser->at, setjmps) ? parser->parent
                                                                          : nullptr;
         node; node = node->parent)
        if (node->kind == NODE_CATCH)
            node->catch_clause.has_setjmp = true;
}

/* The opening brace of the block literal (clang's -fblocks) that starts at `at`, or 0. */
static TokenIndex find_block_literal(const Source *source, TokenIndex at)
{
    if (!source->dialect.has_blocks || !token_is(source, at, '^'))
        return 0;
    TokenIndex brace = token_find(source, at + 1, "{;,");
    /* The braces of a compound literal hold no semicolon. */
    bool has_statement = token_is(source, token_find(source, brace + 1, ";"), ';') ||
                         token_is_statement_keyword(source, brace + 1);
    return token_is(source, brace, '{') && has_statement ? brace : 0;
}

/* A block literal is a function of its own, so no jump leaves it. It is copied unchanged. */
static void skip_block_literal(Parser *parser, TokenIndex brace)
{
    Source *source = parser->source;
    for (TokenIndex at = brace; at < source->tokens[brace].partner; at++) {
        source->tokens[at].is_parsed = token_get_keyword(source, at) <= KEYWORD_RETURN;
        parser_record_reference(parser, at);
    }
    parser_move(parser, token_skip(source, brace));
}

/* Braces in an expression belong to an initialiser or to a type, and no name follows those. */
static bool is_unknown_statement(const Source *source, TokenIndex at, Span whole)
{
    return token_is(source, at, '{') && source->tokens[at].enclosing < whole.first &&
           at > whole.first &&
           (token_is_identifier(source, at - 1) ||
            (token_skip(source, at) < whole.end && source->tokens[token_skip(source, at)].name));
}

void parse_embedded_statements(Parser *parser, Span span)
{
    scan_type_accesses(parser, span);
    TokenIndex resume = parser->at;
    for (TokenIndex at = span.first; parser->parent && at < span.end && !parser->failed; at++) {
        parser_record_reference(parser, at);
        if (token_starts_statement_expression(parser->source, at)) {
            parser->at = at;
            parse_statement_expression(parser, VALUE_USE_UNKNOWN);
            at = parser->source->tokens[at].partner;
        }
    }
    parser_move(parser, resume);
}

void parse_expression(Parser *parser, TokenIndex end, ValueUse value_use)
{
    const Source *source = parser->source;
    Span whole = {parser->at, end};
    scan_expression_accesses(parser, whole);
    TokenIndex unevaluated_end = 0;
    while (parser->parent && parser->at < end) {
        TokenIndex at = parser->at;
        Keyword keyword = parser_get_keyword(parser);
        if (token_is_annotation(source, at)) {
            parser_fail(parser, at,
                        "'%s' cannot appear inside an expression; is a ';' missing before it?",
                        source->tokens[at].name->text);
        } else if (token_starts_statement_expression(source, at)) {
            Span operand = {at, token_skip(source, at)};
            parse_statement_expression(parser, find_value_use(source, operand, whole, value_use));
        } else if (find_block_literal(source, at)) {
            skip_block_literal(parser, find_block_literal(source, at));
        } else if (is_unknown_statement(source, at, whole)) {
            parser_fail_syntax(parser, "a statement that zcx can compile");
        } else if (keyword == KEYWORD_CREATE || keyword == KEYWORD_RETHROW) {
            parse_throw(parser);
        } else if (is_longjmp_in_clause(parser)) {
            parse_longjmp(parser);
        } else if (keyword == KEYWORD_JUMP) {
            parse_static_jump(parser);
        } else if (parser_is_at(parser, '=')) {
            parse_assignment(parser, whole);
        } else {
            if (is_label_address(source, at))
                parser_add_node(parser, NODE_LABEL_ADDRESS, (Span){at, at + 2});
            if (at >= unevaluated_end)
                unevaluated_end = find_unevaluated_end(source, at);
            if (at >= unevaluated_end && is_specified_call(source, at))
                parser_add_node(parser, NODE_SPECIFIED_CALL, (Span){at, at + 1});
            /* `__transaction_atomic (x)` is an expression. */
            parser->source->tokens[at].is_parsed |= keyword == KEYWORD_TRANSACTION;
            parser_record_reference(parser, at);
            record_setjmp(parser);
            parser->at++;
        }
    }
    parser_move(parser, MAX(end, parser->at));
}
