/* Blocks, labels, jumps and the other statements that have no header. */
#include "gen/lowering/lex/pragma.h"
#include "gen/lowering/parse/parser.h"

static void parse_until_semicolon(Parser *parser, ValueUse value_use)
{
    parse_expression(parser, token_find(parser->source, parser->at, ";"), value_use);
    parser_expect(parser, ';');
}

Node *parse_statement_as(Parser *parser, NodeKind kind, TokenIndex keyword)
{
    Node *node = parser_open_node(parser, kind);
    node->keyword = keyword;
    parse_statement(parser);
    parser_close_node(parser, node);
    return node;
}

/* block = "{" ( "__label__" name,+ ";" )* item* "}" */
static void parse_block(Parser *parser, Node *block, Span *local_labels)
{
    unsigned symbol_count = parser->symbols->len;
    parser_expect(parser, '{');
    parser->is_end_unreachable = false;
    local_labels->first = parser->at;
    while (parser_get_keyword(parser) == KEYWORD_LOCAL_LABEL)
        parse_until_semicolon(parser, VALUE_DISCARDED);
    local_labels->end = parser->at;
    parse_items(parser, block);
    parser_expect(parser, '}');
    parser_end_scope(parser, symbol_count);
}

/* labels = ( attributes ( name | "case" constant | "default" ) ":" )* */
static void parse_labels(Parser *parser)
{
    Source *source = parser->source;
    for (;;) {
        TokenIndex first = skip_attributes(source, parser->at), colon = first + 1;
        Keyword keyword = token_get_keyword(source, first);
        if (keyword == KEYWORD_CASE) {
            colon = first;
            for (unsigned colons = 1; colons && colon < source->end;) {
                colon = token_find(source, colon + 1, "?:;");
                colons = token_is(source, colon, '?')   ? colons + 1
                         : token_is(source, colon, ':') ? colons - 1
                                                        : 0;
            }
        } else if (keyword != KEYWORD_DEFAULT && !token_is_identifier(source, first)) {
            return;
        }
        if (!token_is(source, colon, ':'))
            return;
        parser->at = first;
        Node *label = parser_open_node(parser, keyword ? NODE_CASE : NODE_LABEL);
        parser_take_keyword(parser);
        parse_embedded_statements(parser, (Span){parser->at, colon});
        parser_move(parser, colon + 1);
        parser_close_node(parser, label);
        parser->is_end_unreachable = false;
    }
}

/* asm = "asm" qualifier* "goto"? "(" template ":" outputs ":" inputs ":" clobbers ":" label,* ")"
 */
static void parse_asm(Parser *parser)
{
    Source *source = parser->source;
    TokenIndex keyword = parser->at;
    while (source->tokens[parser->at].name)
        parser_take_keyword(parser);
    TokenIndex end = token_skip(source, parser->at), labels = parser->at;
    if (parser_is_at(parser, '{')) { /* clang's -fms-extensions */
        parser_move(parser, end);
        return;
    }
    for (unsigned colons = 0; colons < 4 && labels + 1 < end; colons++)
        labels = token_find(source, labels + 1, ":");
    parse_expression(parser, labels, VALUE_USED);
    for (TokenIndex at = labels; at < end; at++)
        if (token_is_identifier(source, at))
            parser_add_node(parser, NODE_ASM_GOTO, (Span){at, at + 1})->keyword = keyword;
    parser_move(parser, end);
    parse_until_semicolon(parser, VALUE_DISCARDED);
}

static ValueUse find_result_use(const Node *jump)
{
    TypeKind result =
        node_find_enclosing(jump, NODE_FUNCTION)->function.definition->type.result_kind;
    return result == TYPE_VOID      ? VALUE_DISCARDED
           : result == TYPE_UNKNOWN ? VALUE_USE_UNKNOWN
                                    : VALUE_USED;
}

/* jump = ( "goto" ( name | "*" expression ) | ( "break" | "continue" ) name? | "return" expression?
 * | "zcx_retry" ) ";" */
static void parse_jump(Parser *parser, NodeKind kind, Span attributes)
{
    const Source *source = parser->source;
    if (kind == NODE_GOTO && !token_is_identifier(source, parser->at + 1))
        kind = NODE_COMPUTED_GOTO;
    Node *jump = parser_open_node(parser, kind);
    jump->jump.is_tail_call =
        kind == NODE_RETURN && span_has_attribute(source, attributes, "musttail");
    parser_take_keyword(parser);
    if (kind == NODE_RETURN || kind == NODE_COMPUTED_GOTO) {
        parse_until_semicolon(parser, kind == NODE_RETURN ? find_result_use(jump) : VALUE_USED);
    } else {
        parser->at += token_is_identifier(source, parser->at);
        parser_expect(parser, ';');
    }
    parser_close_node(parser, jump);
}

/* transaction = ( "__transaction_atomic" | "__transaction_relaxed" ) attributes block */
static void parse_transaction(Parser *parser)
{
    Source *source = parser->source;
    TokenIndex block = skip_attributes(source, parser->at + 1);
    if (!token_is(source, block, '{')) {
        parse_until_semicolon(parser, VALUE_DISCARDED);
        return;
    }
    /* gcc's transactional memory knows only C++'s exceptions. */
    for (TokenIndex at = block; at < source->tokens[block].partner; at++)
        if (token_is_annotation(source, at))
            parser_fail(parser, at, "'%s' cannot be used inside a transaction",
                        source->tokens[at].name->text);
    parser_take_keyword(parser);
    parser_move(parser, block);
    parse_statement(parser);
}

static void parse_unlabelled_statement(Parser *parser, Span attributes)
{
    TokenIndex keyword = parser->at;
    switch (parser_get_keyword(parser)) {
    case KEYWORD_IF:
        parse_if(parser);
        break;
    case KEYWORD_SWITCH:
        parse_switch(parser);
        break;
    case KEYWORD_WHILE:
        parse_while(parser);
        break;
    case KEYWORD_DO:
        parse_do(parser);
        break;
    case KEYWORD_STANDARD_DEFER:
        parser_record_implicit_cleanup(parser);
        parser_take_keyword(parser);
        parse_statement(parser);
        break;
    case KEYWORD_TRANSACTION:
        parse_transaction(parser);
        break;
    case KEYWORD_FOR:
        parse_for(parser);
        break;
    case KEYWORD_ASM:
        parse_asm(parser);
        break;
    case KEYWORD_GOTO:
        parse_jump(parser, NODE_GOTO, attributes);
        break;
    case KEYWORD_CONTINUE:
        parse_jump(parser, NODE_CONTINUE, attributes);
        break;
    case KEYWORD_BREAK:
        parse_jump(parser, NODE_BREAK, attributes);
        break;
    case KEYWORD_RETURN:
        parse_jump(parser, NODE_RETURN, attributes);
        break;
    case KEYWORD_RETRY:
        if (!token_is(parser->source, keyword + 1, ';'))
            parser_fail(parser, keyword, "expected ';' after 'zcx_retry'");
        parse_jump(parser, NODE_RETRY, attributes);
        break;
    case KEYWORD_TRY:
        parse_try(parser);
        break;
    case KEYWORD_DEFER:
    case KEYWORD_ERRDEFER:
    case KEYWORD_ON_SUCCESS:
    case KEYWORD_ON_EXCEPTION:
        parse_block_annotation(parser, nullptr, (Span){});
        break;
    case KEYWORD_CATCH:
    case KEYWORD_CATCH_ALL:
    case KEYWORD_WHEN:
    case KEYWORD_FINALLY:
        refuse_misplaced_clause(parser);
        break;
    default:
        if (parser_is_at(parser, '{')) {
            Node *block = parser_open_node(parser, NODE_BLOCK);
            parse_block(parser, block, &block->block.local_labels);
            parser_close_node(parser, block);
        } else {
            parse_until_semicolon(parser, VALUE_DISCARDED);
        }
    }
}

/* Is the statement from `first` to the parser's position exactly one throwing macro? */
static bool is_throw(const Parser *parser, TokenIndex first)
{
    const Source *source = parser->source;
    if (token_get_keyword(source, first) == KEYWORD_RETHROW ||
        token_get_keyword(source, first) == KEYWORD_JUMP)
        return token_skip(source, first + 1) + 1 == parser->at;
    return token_skip(source, first) + 1 == parser->at && token_is(source, first + 1, '{') &&
           source->tokens[first + 3].name &&
           g_str_equal(source->tokens[first + 3].name->text, "__zcx_value");
}

/* Is there an `omp atomic` pragma or attribute at the start of the statement? */
static bool is_atomic_construct(const Source *source, Span attributes)
{
    return find_pragma(source, (Span){attributes.first, attributes.end + 1}, PRAGMA_ATOMIC) ||
           span_has_attribute(source, attributes, "atomic");
}

static Span parse_statement_attributes(Parser *parser)
{
    Span attributes = {parser->at, skip_attributes(parser->source, parser->at)};
    parse_embedded_statements(parser, attributes);
    parser_move(parser, attributes.end);
    return attributes;
}

void parse_statement(Parser *parser)
{
    if (!parser_descend(parser))
        return;
    parse_labels(parser);
    Span attributes = parse_statement_attributes(parser);
    TokenIndex first = parser->at;
    Keyword keyword = parser_get_keyword(parser);
    bool was_in_atomic_construct = parser->is_in_atomic_construct;
    parser->is_in_atomic_construct |= is_atomic_construct(parser->source, attributes);
    parse_unlabelled_statement(parser, attributes);
    parser->is_in_atomic_construct = was_in_atomic_construct;
    if (keyword != KEYWORD_IF && keyword != KEYWORD_TRY && !token_is(parser->source, first, '{'))
        parser->is_end_unreachable = (keyword >= KEYWORD_GOTO && keyword <= KEYWORD_RETURN) ||
                                     keyword == KEYWORD_RETRY || is_throw(parser, first);
    parser_ascend(parser);
}

/* ---- The items of a block ---- */

Node *open_variable_scope(Parser *parser, Node *declaration_node, Declaration *declaration)
{
    declaration_node->kind = NODE_SCOPED_DECLARATION;
    declaration_node->scoped_declaration.has_array = declaration->has_variable_array;
    declaration_node->scoped_declaration.has_cleanup_attribute = declaration->has_cleanup_attribute;
    parser->at += declaration->is_unfinished;
    Node *scope = parser_open_node(parser, NODE_VARIABLE_SCOPE);
    if (declaration->is_unfinished) {
        scope->variable_scope.specifiers = declaration->specifiers;
        parse_rest_of_declaration(parser, declaration);
    }
    return scope;
}

/* `declaration` ends at the parser's position. */
static void record_declaration(const Parser *parser, Node *block, const Node *declaration)
{
    if (block->kind == NODE_STATEMENT_EXPRESSION)
        g_array_append_vals(block->statement_expression.declarations,
                            &(Span){declaration->span.first, parser->at}, 1);
}

/* The declaration has been parsed to its end, or up to an array. Its scope is the rest of the
 * block. */
static void parse_variable_scope(Parser *parser, Node *block, Node *outer, Declaration *declaration)
{
    Node *scope = open_variable_scope(parser, outer, declaration);
    parser->is_end_unreachable = false;
    record_declaration(parser, block, outer);
    if (parser_descend(parser)) {
        parse_items(parser, block);
        parser_ascend(parser);
    }
    parser_close_node(parser, scope);
}

/* An array before a zcx_on_exception does not count, since the handler is still in its scope. */
static bool block_has_array(const Parser *parser, const Node *block)
{
    for (const Node *node = parser->parent; node != block && node->kind != NODE_TRY_BODY;
         node = node->parent)
        if (node->kind == NODE_SCOPED_DECLARATION && node->scoped_declaration.has_array)
            return true;
    return false;
}

static void parse_declaration_item(Parser *parser, Node *block)
{
    /* Leaving the first array's scope frees the later ones too. */
    bool is_first_array = !block_has_array(parser, block);
    Node *node = parser_open_node(parser, NODE_GROUP);
    Declaration declaration = parse_declaration(parser, is_first_array);
    parser->is_end_unreachable = false;
    if ((is_first_array && declaration.has_variable_array) || declaration.has_cleanup_attribute)
        parse_variable_scope(parser, block, node, &declaration);
    else
        record_declaration(parser, block, node);
    parser_close_node(parser, node);
}

static bool is_at_value(const Parser *parser, const Node *block)
{
    const Source *source = parser->source;
    TokenIndex first = skip_attributes(source, parser->at);
    Keyword keyword = token_get_keyword(source, first);
    bool is_statement = token_is(source, first, '{') || token_is(source, first, ';') ||
                        keyword == KEYWORD_ASM || keyword == KEYWORD_STATIC_ASSERT ||
                        token_is_statement_keyword(source, first) ||
                        (source->tokens[parser->at].pragmas & PRAGMA_CONSTRUCT);
    if (block->kind != NODE_STATEMENT_EXPRESSION || is_statement)
        return false;
    /* gcc ignores null statements after the value. */
    TokenIndex end = token_find(source, parser->at, ";") + 1;
    while (source->dialect.compiler->skips_trailing_null_statements && token_is(source, end, ';'))
        end++;
    return token_is(source, end, '}');
}

/* An OpenMP construct would apply to the whole rest of the block, which the annotation guards. */
static void parse_annotation_item(Parser *parser, Node *block)
{
    Span attributes = parse_statement_attributes(parser);
    if (find_pragma(parser->source, (Span){attributes.first, attributes.end + 1},
                    PRAGMA_CONSTRUCT) ||
        span_has_attribute(parser->source, attributes, "omp"))
        parser_fail(parser, parser->at, "a directive cannot apply to '%s'; put it inside the %s",
                    parser->source->tokens[parser->at].name->text,
                    parser_get_keyword(parser) == KEYWORD_ON_EXCEPTION ? "handler"
                                                                       : "deferred statement");
    if (!parser_descend(parser))
        return;
    bool are_label_attributes = token_is(parser->source, attributes.first - 1, ':') &&
                                !token_is(parser->source, attributes.first, '[');
    parse_block_annotation(parser, block, are_label_attributes ? (Span){} : attributes);
    parser_ascend(parser);
}

/* item = labels ( declaration | defer | on-exception | statement )? */
void parse_items(Parser *parser, Node *block)
{
    for (;;) {
        parse_labels(parser);
        TokenIndex first = skip_attributes(parser->source, parser->at);
        Keyword keyword = token_get_keyword(parser->source, first);
        if (first >= parser->source->end || token_is(parser->source, first, '}')) {
            parser_move(parser, first); /* past the attributes of a last label */
            return;
        }
        if (parser_is_at_declaration(parser)) {
            parse_declaration_item(parser, block);
        } else if (is_at_value(parser, block)) {
            block->statement_expression.value = parser_open_node(parser, NODE_VALUE);
            parse_expression(parser, token_find(parser->source, parser->at, ";"),
                             block->statement_expression.value_use);
            parser_close_node(parser, block->statement_expression.value);
            parser_expect(parser, ';');
        } else if (keyword < KEYWORD_DEFER) {
            parse_statement(parser);
        } else {
            parse_annotation_item(parser, block);
        }
    }
}

/* statement-expression = "(" block ")" */
void parse_statement_expression(Parser *parser, ValueUse value_use)
{
    if (!parser_descend(parser))
        return;
    parser->at++;
    Node *block = parser_open_node(parser, NODE_STATEMENT_EXPRESSION);
    block->statement_expression.declarations = parser_create_array(parser, sizeof(Span));
    block->statement_expression.value_use = value_use;
    parser->statement_expression_depth++;
    parse_block(parser, block, &block->statement_expression.local_labels);
    parser->statement_expression_depth--;
    parser_close_node(parser, block);
    parser_expect(parser, ')');
    parser_ascend(parser);
}

void parse_function_body(Parser *parser, Function *function)
{
    if (!parser_descend(parser))
        return;
    unsigned symbol_count = parser->symbols->len;
    function->tree = parser_open_node(parser, NODE_FUNCTION);
    function->tree->span.first = function->span.first;
    function->tree->function.definition = function;
    parse_parameters(parser, function);
    parser_move(parser, function->body);
    parse_block(parser, function->tree, &function->tree->function.local_labels);
    function->never_reaches_end = parser->is_end_unreachable;
    parser_close_node(parser, function->tree);
    parser_end_scope(parser, symbol_count);
    parser_ascend(parser);
}
