/* Declaration specifiers and declarators, reduced to the CType that they give. */
#include "gen/lowering/parse/lvalue.h"
#include "gen/lowering/parse/parser.h"
#include "gen/lowering/parse/struct_completion.h"

const Symbol *find_typedef(const Source *source, TokenIndex at)
{
    const Symbol *symbol =
        token_is_identifier(source, at) ? source->tokens[at].name->symbol : nullptr;
    return symbol && symbol->kind == SYMBOL_TYPEDEF ? symbol : nullptr;
}

bool token_starts_type(const Source *source, TokenIndex at)
{
    Keyword keyword = token_get_keyword(source, at);
    return (keyword && keyword <= KEYWORD_LAST_SPECIFIER) || find_typedef(source, at);
}

void parse_attributes(Parser *parser)
{
    parser_move(parser, skip_attributes(parser->source, parser->at));
}

bool has_const_member_or_qualifier(CType type)
{
    return type.is_const || (type.tag && type.tag->type.is_const);
}

void record_declared_name(const Parser *parser, const Declarator *declarator, Span specifiers,
                          TokenIndex first)
{
    if (declarator->name && declarator->type.may_yield_struct)
        parser->source->tokens[declarator->name].name->may_yield_struct = true;
    /* An inferred type comes from the initialiser. */
    TokenIndex end = declarator->type.kind == TYPE_UNKNOWN
                         ? token_find(parser->source, parser->at, ",;")
                         : parser->at;
    record_atomic_name(parser, declarator->name, specifiers, (Span){first, end});
    record_calling_convention(parser, declarator->name, specifiers, 0);
    record_calling_convention(parser, declarator->name, (Span){first, end}, declarator->parameters);
}

/* members = ( specifiers ( declarator ( ":" width )? ),* ";" )* */
static void parse_members(Parser *parser, Symbol *tag)
{
    TokenIndex end = parser->source->tokens[parser->at].partner;
    parser->at++;
    while (parser->at < end) {
        Span specifiers = {.first = parser->at};
        CType base = parse_specifiers(parser).type;
        specifiers.end = parser->at;
        do {
            TokenIndex first = parser->at;
            Declarator member = parse_declarator(parser, base);
            parse_attributes(parser);
            record_declared_name(parser, &member, specifiers, first);
            if (parser_is_at(parser, ':'))
                record_bit_field(parser, member.name);
            tag->type.is_const |= has_const_member_or_qualifier(member.type);
            tag->type.has_variable_size |= member.type.has_variable_size;
            parser_move(parser, token_find(parser->source, parser->at, ",;"));
        } while (parser_accept(parser, ','));
        parser_accept(parser, ';');
    }
    parser_move(parser, end + 1);
}

static void parse_enumerators(Parser *parser)
{
    Source *source = parser->source;
    TokenIndex end = source->tokens[parser->at].partner;
    for (TokenIndex at = parser->at + 1; at < end; at = token_find(source, at, ",") + 1)
        parser_declare(parser, source->tokens[at].name, SYMBOL_CONSTANT, (CType){});
    parser_move(parser, end + 1);
}

static bool is_in_current_block(const Parser *parser, const Symbol *symbol)
{
    const Node *block = parser->parent;
    while (block && block->kind > NODE_STATEMENT_EXPRESSION &&
           (block->kind != NODE_TRY_BODY || node_is_rest_of_block(block)) &&
           block->kind != NODE_CLEANUP && block->kind != NODE_CATCH && block->kind != NODE_WHEN)
        block = block->parent;
    return !block || symbol->position > block->span.first;
}

/* The tag that `name` refers to, or a new one if this mention declares it. */
static Symbol *find_or_declare_tag(Parser *parser, TokenIndex keyword, Name *name)
{
    /* Bodies are parsed last, so tags that the file declares later are already bound. */
    Symbol *tag = name && name->tag && name->tag->position < parser->at ? name->tag : nullptr;
    bool declares = parser_is_at(parser, '{') || parser_is_at(parser, ';');
    if (!tag || (declares && !is_in_current_block(parser, tag)))
        return parser_declare(parser, name, SYMBOL_TAG, (CType){});
    if (parser_is_at(parser, '{') && !tag->is_complete)
        record_struct_completion(parser, tag, keyword);
    return tag;
}

/* tagged = ( "struct" | "union" | "enum" ) attributes name? ( "{" ... "}" )? */
static CType parse_tagged_type(Parser *parser)
{
    Source *source = parser->source;
    bool is_enum = parser_get_keyword(parser) == KEYWORD_ENUM;
    TokenIndex keyword = parser->at++;
    parse_attributes(parser);
    Name *name = source->tokens[parser->at].name;
    parser->at += name != nullptr;
    if (is_enum) {
        if (parser_is_at(parser, ':') &&
            token_starts_type(source, parser->at + 1)) /* C23's base type */
            parser_move(parser, token_find(source, parser->at, "{;"));
        if (parser_is_at(parser, '{')) {
            parser_declare(parser, name, SYMBOL_TAG, (CType){});
            parse_enumerators(parser);
        }
        return (CType){.kind = TYPE_SCALAR};
    }
    Symbol *tag = find_or_declare_tag(parser, keyword, name);
    if (parser_is_at(parser, '{') && parser_descend(parser)) {
        parse_members(parser, tag);
        tag->is_complete = true;
        parser_ascend(parser);
    }
    return (CType){
        .kind = TYPE_STRUCT, .tag = tag, .has_variable_size = tag->type.has_variable_size};
}

/* The type of the identifier or type name in the parentheses. That of any other expression is
 * unknown. */
static CType parse_typeof(Parser *parser)
{
    Source *source = parser->source;
    TokenIndex end = token_skip(source, parser->at);
    const Name *sole = end == parser->at + 3 ? source->tokens[parser->at + 1].name : nullptr;
    CType type = {.kind = TYPE_UNKNOWN,
                  .may_yield_struct = true,
                  .has_variable_size = parser->has_seen_variable_size};
    if (sole && sole->symbol) {
        type = sole->symbol->type;
    } else if (token_starts_type(source, parser->at + 1) && parser_descend(parser)) {
        parser->at++;
        type = parse_declarator(parser, parse_specifiers(parser).type).type;
        parser_ascend(parser);
    }
    parser_move(parser, end);
    return type;
}

/* specifiers = ( attributes | storage | qualifier | type-word | tagged | typeof | typedef-name )*
 */
Specifiers parse_specifiers(Parser *parser)
{
    Source *source = parser->source;
    Specifiers specifiers = {};
    bool is_const = false, has_type = false, is_auto = false;
    for (;;) {
        parse_attributes(parser);
        Keyword keyword = parser_get_keyword(parser);
        bool takes_operand = token_is(source, parser->at + 1, '(');
        const Symbol *named = has_type ? nullptr : find_typedef(source, parser->at);
        bool is_built_in =
            !has_type && token_is_identifier(source, parser->at) &&
            (token_is_identifier(source, parser->at + 1) || token_is(source, parser->at + 1, '*'));
        if (keyword == KEYWORD_STRUCT || keyword == KEYWORD_ENUM) {
            specifiers.type = parse_tagged_type(parser);
        } else if ((keyword == KEYWORD_TYPEOF || keyword == KEYWORD_ATOMIC) && takes_operand) {
            parser->at++;
            specifiers.type = parse_typeof(parser);
        } else if (named || is_built_in) {
            specifiers.type = named ? named->type : (CType){.kind = TYPE_UNKNOWN};
            parser->at++;
        } else if (keyword && keyword <= KEYWORD_LAST_SPECIFIER) {
            specifiers.is_typedef |= keyword == KEYWORD_TYPEDEF;
            specifiers.is_constexpr |= token_is_word(source, parser->at, "constexpr");
            is_auto |= token_is_word(source, parser->at, "auto");
            is_const |= keyword == KEYWORD_CONST;
            if (keyword == KEYWORD_VOID)
                specifiers.type.kind = TYPE_VOID;
            if (keyword == KEYWORD_AUTO_TYPE)
                specifiers.type = (CType){.kind = TYPE_UNKNOWN, .may_yield_struct = true};
            bool has_width =
                takes_operand && g_str_has_suffix(source->tokens[parser->at].name->text, "tInt");
            parser_move(parser, has_width ? token_skip(source, parser->at + 1) : parser->at + 1);
            if (keyword < KEYWORD_VOID)
                continue;
        } else {
            if (is_auto && !has_type)
                specifiers.type = (CType){.kind = TYPE_UNKNOWN, .may_yield_struct = true};
            specifiers.type.is_const |= is_const;
            return specifiers;
        }
        has_type = true;
    }
}

/* False if the array bound in the brackets at `open` may be computed at run time. */
static bool is_constant_bound(const Parser *parser, TokenIndex open)
{
    const Source *source = parser->source;
    for (TokenIndex at = open + 1; at < source->tokens[open].partner; at++) {
        Keyword keyword = token_get_keyword(source, at);
        const Name *name = source->tokens[at].name;
        if (keyword == KEYWORD_OFFSETOF ||
            (keyword == KEYWORD_SIZEOF && !parser->has_seen_variable_size)) {
            while (token_is(source, at + 1, '*'))
                at++;
            at = token_skip(source, at + 1) - 1;
        } else if (token_starts_statement_expression(source, at) ||
                   (name && name->symbol && name->symbol->kind == SYMBOL_OBJECT &&
                    !token_is(source, at - 1, '.') &&
                    !token_is(source, at - 1, PUNCTUATOR_ARROW))) {
            return false;
        }
    }
    return true;
}

/* suffixes = ( "[" bound "]" | "(" parameters ")" )*      The last one applies first. */
static void parse_suffixes(Parser *parser, Declarator *declarator)
{
    Source *source = parser->source;
    TokenIndex first = parser->at;
    while (parser_is_at(parser, '(') ||
           (parser_is_at(parser, '[') && !token_is(source, parser->at + 1, '[')))
        parser_skip(parser);
    for (TokenIndex end = parser->at; end > first && !parser->failed;) {
        end = source->tokens[end - 1].partner;
        CType *type = &declarator->type;
        if (token_is(source, end, '(')) {
            type->may_yield_struct |= type->kind == TYPE_STRUCT;
            type->result_kind = type->kind;
            type->kind = TYPE_FUNCTION;
            type->is_const = type->has_variable_size = false;
            declarator->parameters = end;
        } else {
            type->kind = TYPE_ARRAY;
            type->has_variable_size |= parser->parent && !is_constant_bound(parser, end);
            parser->has_seen_variable_size |= type->has_variable_size;
        }
    }
}

/* declarator = ( "*" qualifier* )* ( name | "(" declarator ")" )? suffixes */
Declarator parse_declarator(Parser *parser, CType type)
{
    Source *source = parser->source;
    for (;; parser->at++) {
        parse_attributes(parser);
        Keyword keyword = parser_get_keyword(parser);
        if (parser_is_at(parser, '*') || parser_is_at(parser, '^'))
            type = (CType){.kind = TYPE_SCALAR, .may_yield_struct = type.may_yield_struct};
        else if (keyword == KEYWORD_CONST)
            type.is_const = true;
        else if (keyword != KEYWORD_QUALIFIER && keyword != KEYWORD_ATOMIC)
            break;
    }

    Declarator declarator = {.type = type};
    TokenIndex nested = 0;
    if (token_is_identifier(source, parser->at)) {
        declarator.name = parser->at++;
        parse_attributes(parser);
    } else if (parser_is_at(parser, '(') && !token_is(source, parser->at + 1, ')') &&
               !token_starts_type(source, parser->at + 1)) {
        nested = parser->at + 1;
        parser_skip(parser);
    }
    parse_suffixes(parser, &declarator);
    if (nested && parser_descend(parser)) {
        TokenIndex end = parser->at, outer_parameters = declarator.parameters;
        parser->at = nested;
        declarator = parse_declarator(parser, declarator.type);
        if (!declarator.parameters)
            declarator.parameters = outer_parameters;
        parser_move(parser, end);
        parser_ascend(parser);
    }
    return declarator;
}
