/* The interface between the files of the parser. The compiler checks the C too, so the parser only
 * finds its structure, and terminates on any text. It fails closed: in a body that it parses, a
 * statement keyword or an annotation that it has not consumed as part of a known statement is an
 * error. */
#ifndef ZCX_PARSER_H
#define ZCX_PARSER_H

#include "gen/lowering/ast/ast.h"

/* The nesting limit for statements, declarators and assignments. Each defer or zcx_on_exception
 * adds a level to the rest of its block. */
enum { PARSER_MAX_DEPTH = 1000 };

#define DESCRIPTOR_PREFIX "__zcx_type_"

typedef struct {
    TranslationUnit *unit;
    Source *source;
    TokenIndex at;
    Node *parent;       /* of the next node; nullptr outside a function's body */
    GPtrArray *symbols; /* those in scope, in order of declaration */
    unsigned depth;
    unsigned statement_expression_depth;
    bool has_seen_variable_size; /* in this function, so that a sizeof may not be constant */
    bool is_end_unreachable;     /* control cannot pass the end of the last statement */
    bool is_in_atomic_construct; /* after `omp atomic`, so assignments must keep their form */
    bool failed;
} Parser;

/* ---- parser.c ---- */

void *parser_allocate(Parser *parser, size_t size);
GArray *parser_create_array(Parser *parser, unsigned element_size);

/* Each reports only the first failure, and moves to the end of the source, which ends every
 * loop. */
void parser_fail(Parser *parser, TokenIndex at, const char *format, ...) G_GNUC_PRINTF(3, 4);
void parser_fail_syntax(Parser *parser, const char *expected);

/* Call parser_ascend afterwards only if this succeeds. */
bool parser_descend(Parser *parser);
static inline void parser_ascend(Parser *parser)
{
    parser->depth--;
}

void parser_move(Parser *parser, TokenIndex to);
bool parser_accept(Parser *parser, char punctuator);
void parser_expect(Parser *parser, char punctuator);

static inline bool parser_is_at(const Parser *parser, char punctuator)
{
    return token_is(parser->source, parser->at, punctuator);
}

static inline Keyword parser_get_keyword(const Parser *parser)
{
    return token_get_keyword(parser->source, parser->at);
}

static inline void parser_skip(Parser *parser)
{
    parser_move(parser, token_skip(parser->source, parser->at));
}

/* Consumes the keyword of a statement, and returns its index. */
static inline TokenIndex parser_take_keyword(Parser *parser)
{
    TokenIndex keyword = parser->at;
    parser->source->tokens[keyword].is_parsed = true;
    parser_move(parser, keyword + 1);
    return keyword;
}

Node *parser_add_node(Parser *parser, NodeKind kind, Span span);
Node *parser_open_node(Parser *parser, NodeKind kind);
void parser_close_node(Parser *parser, Node *node);

Symbol *parser_declare(Parser *parser, Name *name, SymbolKind kind, CType type);
/* Updates latest_dependency of the open nodes for the identifier at `at`, if it is one. */
void parser_record_reference(Parser *parser, TokenIndex at);
/* For a cleanup that the compiler runs itself: a cleanup attribute or a _Defer. */
void parser_record_implicit_cleanup(const Parser *parser);
/* `symbol_count` is the length that parser->symbols had when the scope began. */
void parser_end_scope(Parser *parser, unsigned symbol_count);

/* ---- type.c ---- */

typedef struct {
    CType type;
    bool is_typedef;
    bool is_constexpr;
} Specifiers;

typedef struct {
    CType type;
    TokenIndex name;       /* 0 in an abstract declarator */
    TokenIndex parameters; /* the opening parenthesis, if the name is a function */
} Declarator;

/* The typedef that the token names, or nullptr. */
const Symbol *find_typedef(const Source *source, TokenIndex at);
bool token_starts_type(const Source *source, TokenIndex at);
bool has_const_member_or_qualifier(CType type);
void parse_attributes(Parser *parser);
Specifiers parse_specifiers(Parser *parser);
Declarator parse_declarator(Parser *parser, CType type);
/* Sets the flags of the declared Name. `declarator` runs from `first` to the parser's position. */
void record_declared_name(const Parser *parser, const Declarator *declarator, Span specifiers,
                          TokenIndex first);

/* ---- declaration.c ---- */

typedef struct {
    Span specifiers;
    bool has_variable_array;
    bool has_cleanup_attribute; /* as in Node.scoped_declaration */
    bool is_unfinished;         /* the parser is at the comma before another declarator */
} Declaration;

bool parser_is_at_declaration(const Parser *parser);

/* Stops after the declarator of a variable-length array if `stop_at_array` is set. */
Declaration parse_declaration(Parser *parser, bool stop_at_array);
/* Continues a `declaration` that parse_declaration left unfinished. */
void parse_rest_of_declaration(Parser *parser, Declaration *declaration);

/* Declares the parameter. Returns the token of its name, or 0. */
TokenIndex parse_parameter(Parser *parser);
void parse_parameters(Parser *parser, const Function *function);

/* ---- statement.c ---- */

void parse_function_body(Parser *parser, Function *function);
void parse_statement_expression(Parser *parser, ValueUse value_use);
void parse_statement(Parser *parser);
Node *parse_statement_as(Parser *parser, NodeKind kind, TokenIndex keyword);
void parse_items(Parser *parser, Node *block);

/* Opens the NODE_VARIABLE_SCOPE of `declaration_node`, and parses any declarators after an array.
 */
Node *open_variable_scope(Parser *parser, Node *declaration_node, Declaration *declaration);

/* ---- control.c ---- */

void parse_if(Parser *parser);
void parse_switch(Parser *parser);
void parse_while(Parser *parser);
void parse_do(Parser *parser);
void parse_for(Parser *parser);

/* ---- annotation.c ---- */

void parse_try(Parser *parser);
/* Parses a defer or a zcx_on_exception, and the rest of `block`. That is nullptr if the annotation
 * is the whole body of an if or a loop, and so guards nothing. The `attributes` before the keyword
 * belong to the annotation's statement. */
void parse_block_annotation(Parser *parser, Node *block, Span attributes);
void parse_static_jump(Parser *parser);
void refuse_misplaced_clause(Parser *parser);

/* The exception type `name` that is in scope at `at`. Otherwise it fails, and returns nullptr. */
ExceptionType *find_exception_type(Parser *parser, const char *name, TokenIndex at);
/* Gives `type` a number, since a table will refer to it. */
void register_caught_type(TranslationUnit *unit, ExceptionType *type);

/* ---- attribute.c ---- */

/* Records the attributes and specifiers in `span`, a part of the declaration of the function
 * `name`. */
void record_function_attributes(Parser *parser, TokenIndex name, Span span);
bool span_has_attribute(const Source *source, Span span, const char *word);
/* Gives `spec`, which may be nullptr, a number, since its function is defined here. */
void register_defined_spec(TranslationUnit *unit, ExceptionSpec *spec);
/* After all declarations: evaluates each zcx_is_noexcept, and refuses each specifier that is not on
 * a function. */
void resolve_specifiers(Parser *parser);

/* ---- expression.c ---- */

/* Adds the nodes for the expression up to `end`, whose value has `value_use`, and moves to
 * `end`. */
void parse_expression(Parser *parser, TokenIndex end, ValueUse value_use);
/* The same for the statement expressions alone, in text that is not an expression as a whole. */
void parse_embedded_statements(Parser *parser, Span span);

/* ---- value_use.c ---- */

/* For the `operand` of an `expression` whose own value has `expression_use`. */
ValueUse find_value_use(const Source *source, Span operand, Span expression,
                        ValueUse expression_use);

/* ---- calling_convention.c ---- */

/* Marks the names of the conventions' attributes. Returns whether the source has any. */
bool mark_convention_attributes(const Source *source);
/* Marks `name` if `span`, a part of its declaration, gives it such a convention outside
 * `parameters`. */
void record_calling_convention(const Parser *parser, TokenIndex name, Span span,
                               TokenIndex parameters);

#endif
