/* Selection and iteration statements, whose headers may declare variables. */
#include "gen/lowering/parse/parser.h"

/* The scope that a statement's header opens. Both nodes are nullptr if it declares nothing. */
typedef struct {
    Node *statement;
    Node *variable_scope;
    unsigned symbol_count;
    TokenIndex keyword;
    TokenIndex closing; /* the header's closing parenthesis */
} Header;

/* header = keyword "(" declaration?      The declaration takes its semicolon, if it has one. */
static Header open_header(Parser *parser)
{
    Header header = {.symbol_count = parser->symbols->len, .keyword = parser_take_keyword(parser)};
    header.closing = parser->source->tokens[parser->at].partner;
    parser_expect(parser, '(');
    if (!parser_is_at_declaration(parser) || !parser_descend(parser))
        return header;
    header.statement = parser_open_node(parser, NODE_GROUP);
    header.statement->span.first = header.keyword;
    bool has_semicolon = token_find(parser->source, parser->at, ";") < header.closing;
    Declaration declaration = parse_declaration(parser, has_semicolon);
    if ((declaration.has_variable_array || declaration.has_cleanup_attribute) && has_semicolon) {
        header.variable_scope = open_variable_scope(parser, header.statement, &declaration);
        header.statement->scoped_declaration.header = (Span){header.keyword, parser->at};
    }
    return header;
}

static void close_header(Parser *parser, const Header *header)
{
    if (header->variable_scope)
        parser_close_node(parser, header->variable_scope);
    if (header->statement) {
        parser_close_node(parser, header->statement);
        parser_ascend(parser);
    }
    parser_end_scope(parser, header->symbol_count);
}

static void parse_condition(Parser *parser, const Header *header)
{
    parse_expression(parser, header->closing, VALUE_USED);
    parser_expect(parser, ')');
}

/* With clang, a break or continue in a statement expression in a loop's condition or increment
 * belongs to that loop. With gcc it belongs to the enclosing one. */
static Node *open_loop(Parser *parser, Node *loop, TokenIndex keyword, bool is_body)
{
    if (loop || !(is_body || parser->source->dialect.compiler->loop_encloses_condition))
        return loop;
    loop = parser_open_node(parser, NODE_LOOP);
    loop->keyword = keyword;
    return loop;
}

static void parse_loop_body(Parser *parser, Node *loop, TokenIndex keyword)
{
    loop = open_loop(parser, loop, keyword, true);
    parse_statement(parser);
    parser_close_node(parser, loop);
}

/* if = "if" "(" declaration? condition? ")" statement ( "else" statement )?
 * A chain takes no depth, except for the headers that declare a variable. */
void parse_if(Parser *parser)
{
    bool all_ends_unreachable = true;
    for (bool continues = true; continues;) {
        Header header = open_header(parser);
        parse_condition(parser, &header);
        parse_statement(parser);
        all_ends_unreachable &= parser->is_end_unreachable;
        parser->is_end_unreachable = false;
        bool has_else = parser_get_keyword(parser) == KEYWORD_ELSE;
        if (has_else)
            parser_take_keyword(parser);
        continues = has_else && !header.statement && parser_get_keyword(parser) == KEYWORD_IF;
        if (has_else && !continues)
            parse_statement(parser);
        close_header(parser, &header);
    }
    parser->is_end_unreachable &= all_ends_unreachable;
}

/* switch = "switch" "(" declaration? condition? ")" statement */
void parse_switch(Parser *parser)
{
    Header header = open_header(parser);
    parse_condition(parser, &header);
    parse_statement_as(parser, NODE_SWITCH, header.keyword);
    close_header(parser, &header);
}

/* while = "while" "(" condition ")" statement */
void parse_while(Parser *parser)
{
    Header header = open_header(parser);
    Node *loop = open_loop(parser, nullptr, header.keyword, false);
    parse_condition(parser, &header);
    parse_loop_body(parser, loop, header.keyword);
    close_header(parser, &header);
}

/* do = "do" statement "while" "(" condition ")" ";" */
void parse_do(Parser *parser)
{
    bool encloses_condition = parser->source->dialect.compiler->loop_encloses_condition;
    Node *loop = open_loop(parser, nullptr, parser_take_keyword(parser), true);
    parse_statement(parser);
    if (!encloses_condition)
        parser_close_node(parser, loop);
    if (parser_get_keyword(parser) != KEYWORD_WHILE)
        parser_fail_syntax(parser, "'while'");
    parser_take_keyword(parser);
    parse_expression(parser, token_skip(parser->source, parser->at), VALUE_USED);
    if (encloses_condition)
        parser_close_node(parser, loop);
    parser_expect(parser, ';');
}

/* for = "for" "(" ( declaration | expression? ";" ) expression? ";" expression? ")" statement */
void parse_for(Parser *parser)
{
    Header header = open_header(parser);
    if (!header.statement) {
        parse_expression(parser, token_find(parser->source, parser->at, ";"), VALUE_DISCARDED);
        parser_expect(parser, ';');
    }
    Node *loop = open_loop(parser, nullptr, header.keyword, false);
    parse_expression(parser, token_find(parser->source, parser->at, ";"), VALUE_USED);
    parser_expect(parser, ';');
    parse_expression(parser, header.closing, VALUE_DISCARDED);
    parser_expect(parser, ')');
    parse_loop_body(parser, loop, header.keyword);
    close_header(parser, &header);
}
