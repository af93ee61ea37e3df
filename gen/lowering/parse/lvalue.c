/* Only unary and postfix operators can apply to an lvalue without reading it, so the scanner needs
 * no precedence: an expression is a sequence of unary expressions with operators between them. */
#include "gen/lowering/parse/lvalue.h"

#include <string.h>

Lvalues *lvalues_new(const Source *source)
{
    Lvalues *lvalues = g_new(Lvalues, 1);
    *lvalues = (Lvalues){g_array_new(false, false, sizeof(Access)),
                         g_hash_table_new(nullptr, nullptr), g_hash_table_new(nullptr, nullptr),
                         g_hash_table_new(nullptr, nullptr), g_new0(bool, source->end + 1)};
    return lvalues;
}

void lvalues_free(Lvalues *lvalues)
{
    g_array_unref(lvalues->accesses);
    g_hash_table_unref(lvalues->atomic_names);
    g_hash_table_unref(lvalues->bit_field_names);
    g_hash_table_unref(lvalues->register_symbols);
    g_free(lvalues->is_scanned);
    g_free(lvalues);
}

/* ---- Names ---- */

bool span_may_be_atomic(const TranslationUnit *unit, Span span)
{
    for (TokenIndex at = span.first; at < span.end; at++)
        if (token_may_be_atomic(unit, at))
            return true;
    return false;
}

/* The members of a struct are recorded under their own names. */
static bool specifiers_may_be_atomic(const TranslationUnit *unit, Span specifiers)
{
    const Source *source = unit->source;
    for (TokenIndex at = specifiers.first; at < specifiers.end;) {
        TokenIndex next = token_skip(source, at);
        if (!token_is(source, at, '{') && span_may_be_atomic(unit, (Span){at, next}))
            return true;
        at = next;
    }
    return false;
}

void record_atomic_name(const Parser *parser, TokenIndex name, Span specifiers, Span declarator)
{
    const TranslationUnit *unit = parser->unit;
    if (!unit->lvalues)
        return;
    if (name &&
        (specifiers_may_be_atomic(unit, specifiers) || span_may_be_atomic(unit, declarator)))
        g_hash_table_add(unit->lvalues->atomic_names, parser->source->tokens[name].name);
    if (name || !specifiers_may_be_atomic(unit, specifiers))
        return;
    for (TokenIndex at = specifiers.first; at < specifiers.end; at++)
        if (token_is_identifier(parser->source, at))
            g_hash_table_add(unit->lvalues->atomic_names, parser->source->tokens[at].name);
}

void record_bit_field(const Parser *parser, TokenIndex name)
{
    if (parser->unit->lvalues && name)
        g_hash_table_add(parser->unit->lvalues->bit_field_names, parser->source->tokens[name].name);
}

void record_storage_class(const Parser *parser, Symbol *symbol, Span specifiers)
{
    for (TokenIndex at = specifiers.first; parser->unit->lvalues && at < specifiers.end;
         at = token_skip(parser->source, at))
        if (token_get_keyword(parser->source, at) == KEYWORD_STORAGE &&
            token_is_word(parser->source, at, "register"))
            g_hash_table_add(parser->unit->lvalues->register_symbols, symbol);
}

/* ---- Expressions ---- */

typedef struct {
    Parser *parser;
    const Source *source;
    Lvalues *lvalues;
    TokenIndex end;         /* of the whole scan, which for an asm goto is inside its parentheses */
    TokenIndex checked_end; /* of the search for last_atomic */
    TokenIndex last_atomic;
} Scanner;

typedef struct {
    Span span;
    bool is_lvalue; /* and not in a register variable, for which gcc ignores _Atomic */
    bool may_be_bit_field;
} Operand;

/* Which operands of a sequence are passed on as lvalues, instead of being read. */
typedef enum {
    PASS_NONE,
    PASS_SOLE,         /* one that is the whole sequence, as in parentheses */
    PASS_ALTERNATIVES, /* one that is a whole item after the first, as in _Generic */
} PassMode;

static Operand scan_sequence(Scanner *scanner, Span span, PassMode mode);
static Operand scan_unary(Scanner *scanner, TokenIndex at, TokenIndex end);

/* Objects arrive in the order of their ends, so each token is checked once. */
static void add_access(Scanner *scanner, Operand object, Access access)
{
    for (; scanner->checked_end < object.span.end; scanner->checked_end++)
        if (token_may_be_atomic(scanner->parser->unit, scanner->checked_end))
            scanner->last_atomic = scanner->checked_end;
    if (!object.is_lvalue || scanner->last_atomic < object.span.first)
        return;
    access.object = object.span;
    access.may_be_bit_field = object.may_be_bit_field;
    const Node *parent = scanner->parser->parent;
    access.is_in_parameter =
        parent->kind == NODE_FUNCTION && object.span.first < parent->function.definition->body;
    g_array_append_val(scanner->lvalues->accesses, access);
}

static void add_load(Scanner *scanner, Operand object)
{
    add_access(scanner, object, (Access){.kind = ACCESS_LOAD, .span = object.span});
}

static Span get_contents(const Scanner *scanner, TokenIndex opening)
{
    return (Span){opening + 1, MIN(scanner->source->tokens[opening].partner, scanner->end)};
}

/* The result's span includes the brackets. */
static Operand scan_group(Scanner *scanner, TokenIndex opening, PassMode mode)
{
    Operand result = {};
    if (!token_starts_statement_expression(scanner->source, opening) &&
        parser_descend(scanner->parser)) {
        result = scan_sequence(scanner, get_contents(scanner, opening), mode);
        parser_ascend(scanner->parser);
    }
    result.span = (Span){opening, token_skip(scanner->source, opening)};
    return result;
}

static void scan_array_bound(Scanner *scanner, TokenIndex opening)
{
    Span bound = get_contents(scanner, opening);
    while (token_get_keyword(scanner->source, bound.first) >= KEYWORD_STATIC &&
           token_get_keyword(scanner->source, bound.first) <= KEYWORD_ATOMIC)
        bound.first++;
    if (parser_descend(scanner->parser)) {
        scan_sequence(scanner, bound, PASS_NONE);
        parser_ascend(scanner->parser);
    }
}

/* A type evaluates only array bounds and operands of typeof. `assume` is in an attribute. */
static void scan_type(Scanner *scanner, Span type)
{
    const Source *source = scanner->source;
    for (TokenIndex at = type.first; at < type.end;) {
        bool is_typeof = token_get_keyword(source, at) == KEYWORD_TYPEOF;
        if (token_starts_statement_expression(source, at)) {
            at = token_skip(source, at);
        } else if (token_is(source, at, '[') && token_is(source, at + 1, '[')) {
            at += 2;
        } else if (token_is(source, at, '[')) {
            scan_array_bound(scanner, at);
            at = token_skip(source, at);
        } else if (token_is(source, at + 1, '(') &&
                   (is_typeof ||
                    (source->tokens[at].enclosing >= type.first &&
                     token_is_word(source, at, "assume") && !source->tokens[at].name->symbol))) {
            at = scan_group(scanner, at + 1, is_typeof ? PASS_SOLE : PASS_NONE).span.end;
        } else {
            at++;
        }
    }
}

static bool is_type_in_parentheses(const Source *source, TokenIndex at)
{
    return token_is(source, at, '(') && token_starts_type(source, skip_attributes(source, at + 1));
}

static bool is_compound_literal(const Source *source, TokenIndex at)
{
    return is_type_in_parentheses(source, at) && token_is(source, token_skip(source, at), '{');
}

bool span_has_compound_literal(const Source *source, Span span)
{
    for (TokenIndex at = span.first; at + 1 < span.end;
         at = token_starts_statement_expression(source, at) ? token_skip(source, at) : at + 1)
        if (token_is(source, at, ')') && token_is(source, at + 1, '{'))
            return true;
    return false;
}

/* An asm statement does not read an output, or an input that must be in memory. */
static bool is_lvalue_constraint(const Source *source, Span strings)
{
    const char *memory = source->dialect.is_x86_64 ? "\"mVo<>,%?!*" : "\"mVo<>,%?!*Q";
    bool is_output = false, is_memory = true;
    for (TokenIndex at = strings.first; at < strings.end; at++) {
        const char *text = source->text + source->tokens[at].offset;
        size_t length = source->tokens[at].length;
        is_output |= strcspn(text, "=+\n") < length;
        is_memory &= strspn(text, memory) >= length;
    }
    return is_output || is_memory;
}

/* strings = string+ | constraint "(" expression ")" */
static Operand scan_strings(Scanner *scanner, TokenIndex first)
{
    Span strings = {first, first};
    while (scanner->source->tokens[strings.end].kind == TOKEN_STRING)
        strings.end++;
    if (token_is(scanner->source, strings.end, '('))
        strings.end =
            scan_group(scanner, strings.end,
                       is_lvalue_constraint(scanner->source, strings) ? PASS_SOLE : PASS_NONE)
                .span.end;
    return (Operand){.span = strings};
}

/* The parser declares neither built-ins nor the variable of a catch clause. */
static bool names_addressable_object(const Scanner *scanner, TokenIndex at)
{
    const Symbol *symbol = scanner->source->tokens[at].name->symbol;
    return !symbol || (symbol->kind == SYMBOL_OBJECT && symbol->type.kind != TYPE_FUNCTION &&
                       !g_hash_table_contains(scanner->lvalues->register_symbols, symbol));
}

static Operand scan_word(Scanner *scanner, TokenIndex at)
{
    const Source *source = scanner->source;
    Keyword keyword = token_get_keyword(source, at);
    Operand result = {.span = {at, token_skip(source, at + 1)}};
    if (!token_is(source, at + 1, '('))
        return (Operand){.span = {at, at + 1},
                         .is_lvalue = !keyword && names_addressable_object(scanner, at)};
    if (keyword == KEYWORD_GENERIC || token_is_word(source, at, "__builtin_choose_expr"))
        result = scan_group(scanner, at + 1, PASS_ALTERNATIVES);
    else if (keyword == KEYWORD_OFFSETOF)
        scan_type(scanner, get_contents(scanner, at + 1));
    else if (keyword != KEYWORD_JUMP && keyword != KEYWORD_IS_NOEXCEPT &&
             !token_is_word(source, at, "__builtin_has_attribute"))
        scan_group(scanner, at + 1, PASS_NONE);
    result.span.first = at;
    return result;
}

/* primary = word | call-of-word | number | strings | "(" expression ")" | "(" type ")" braces */
static Operand scan_primary(Scanner *scanner, TokenIndex at)
{
    const Source *source = scanner->source;
    if (is_compound_literal(source, at)) {
        scan_type(scanner, get_contents(scanner, at));
        TokenIndex end = scan_group(scanner, token_skip(source, at), PASS_NONE).span.end;
        return (Operand){.span = {at, end}, .is_lvalue = true};
    }
    if (token_is(source, at, '(') || token_is(source, at, '{'))
        return scan_group(scanner, at, token_is(source, at, '(') ? PASS_SOLE : PASS_NONE);
    if (source->tokens[at].kind == TOKEN_STRING)
        return scan_strings(scanner, at);
    return source->tokens[at].name ? scan_word(scanner, at) : (Operand){.span = {at, at + 1}};
}

/* postfix = primary ( "[" index "]" | "(" arguments ")" | ( "." | "->" ) name | "++" | "--" )*
 * gcc reads a callee and both operands of a subscript without an atomic load. */
static Operand scan_postfix(Scanner *scanner, TokenIndex first, TokenIndex end)
{
    const Source *source = scanner->source;
    Operand operand = scan_primary(scanner, first);
    for (TokenIndex at; (at = operand.span.end) < end;) {
        Operand next = {.span = {first, token_skip(source, at)}};
        bool is_arrow = token_is(source, at, PUNCTUATOR_ARROW);
        if (token_is(source, at, '[') || token_is(source, at, '(')) {
            next.is_lvalue = token_is(source, at, '[');
            scan_group(scanner, at, next.is_lvalue ? PASS_SOLE : PASS_NONE);
        } else if ((is_arrow || token_is(source, at, '.')) && source->tokens[at + 1].name) {
            if (is_arrow)
                add_load(scanner, operand);
            next = (Operand){{first, at + 2},
                             is_arrow || operand.is_lvalue,
                             g_hash_table_contains(scanner->lvalues->bit_field_names,
                                                   source->tokens[at + 1].name)};
        } else if (token_is(source, at, PUNCTUATOR_STEP)) {
            add_access(
                scanner, operand,
                (Access){.kind = ACCESS_POSTFIX_STEP, .span = next.span, .operator_token = at});
        } else {
            break;
        }
        operand = next;
    }
    return operand;
}

/* Does the prefix operator at `at` apply to its operand without reading it? */
static bool takes_lvalue(const Source *source, TokenIndex at)
{
    return token_is(source, at, '&') || token_get_keyword(source, at) == KEYWORD_SIZEOF ||
           token_is_word(source, at, "__real__") || token_is_word(source, at, "__real") ||
           token_is_word(source, at, "__imag__") || token_is_word(source, at, "__imag");
}

static bool is_prefix_operator(const Source *source, TokenIndex at)
{
    static const char operators[] = {'*', '+', '-', '~', '!', PUNCTUATOR_STEP, '\0'};
    char punctuator = source->tokens[at].punctuator;
    return (punctuator && strchr(operators, punctuator)) || takes_lvalue(source, at) ||
           token_get_keyword(source, at) == KEYWORD_EXTENSION ||
           (is_type_in_parentheses(source, at) && !is_compound_literal(source, at));
}

static Operand scan_prefixed(Scanner *scanner, TokenIndex at, TokenIndex end)
{
    const Source *source = scanner->source;
    if (token_is(source, at, '('))
        scan_type(scanner, get_contents(scanner, at));
    Operand operand = scan_unary(scanner, token_skip(source, at), end);
    Span span = {at, operand.span.end};
    if (token_get_keyword(source, at) == KEYWORD_EXTENSION)
        return (Operand){span, operand.is_lvalue, operand.may_be_bit_field};
    if (token_is(source, at, PUNCTUATOR_STEP))
        add_access(scanner, operand,
                   (Access){.kind = ACCESS_PREFIX_STEP, .span = span, .operator_token = at});
    else if (!takes_lvalue(source, at))
        add_load(scanner, operand);
    return (Operand){.span = span, .is_lvalue = token_is(source, at, '*') && span.end > at + 1};
}

/* unary = "&&" label | "sizeof" "(" type ")" | ( prefix-operator | "(" type ")" ) unary | postfix
 */
static Operand scan_unary(Scanner *scanner, TokenIndex at, TokenIndex end)
{
    const Source *source = scanner->source;
    Operand result = {.span = {at, MAX(at, end)}};
    if (at >= end || !parser_descend(scanner->parser))
        return result;
    if (token_is(source, at, PUNCTUATOR_AND_AND)) {
        result.span.end = MIN(at + 2, end);
    } else if (token_get_keyword(source, at) == KEYWORD_SIZEOF &&
               is_type_in_parentheses(source, at + 1) && !is_compound_literal(source, at + 1)) {
        scan_type(scanner, get_contents(scanner, at + 1));
        result.span.end = token_skip(source, at + 1);
    } else {
        result = is_prefix_operator(source, at) ? scan_prefixed(scanner, at, end)
                                                : scan_postfix(scanner, at, end);
    }
    parser_ascend(scanner->parser);
    return result;
}

/* The end of the text at `at` that stands where an operand could, but is none: a designator, the
 * name of an asm operand, or a separator. It is `at` if there is no such text. */
static TokenIndex skip_non_operand(const Source *source, TokenIndex at)
{
    bool is_old_designator = token_is_identifier(source, at) && token_is(source, at + 1, ':') &&
                             token_is(source, source->tokens[at].enclosing, '{') &&
                             (token_is(source, at - 1, '{') || token_is(source, at - 1, ','));
    if (token_is(source, at, '.') || is_old_designator)
        return at + 2;
    if (token_is(source, at, '[') || token_is(source, at, '=') || token_is(source, at, ':') ||
        token_is(source, at, ','))
        return token_skip(source, at);
    return at;
}

TokenIndex find_right_side_end(const Source *source, TokenIndex at, TokenIndex limit)
{
    for (unsigned open_conditionals = 0;; at++) {
        at = token_find(source, at, open_conditionals ? "?:;" : "?:,;");
        if (at >= limit ||
            !(token_is(source, at, '?') || (token_is(source, at, ':') && open_conditionals)))
            return MIN(at, limit);
        open_conditionals =
            token_is(source, at, '?') ? open_conditionals + 1 : open_conditionals - 1;
    }
}

static void add_assignment(Scanner *scanner, Operand object, TokenIndex end)
{
    TokenIndex at = object.span.end;
    Span operand = {at + 1, find_right_side_end(scanner->source, at + 1, end)};
    if (operand.first < operand.end)
        add_access(
            scanner, object,
            (Access){.kind = token_is(scanner->source, at, '=') ? ACCESS_STORE : ACCESS_UPDATE,
                     .span = {object.span.first, operand.end},
                     .operator_token = at,
                     .operand = operand});
}

/* sequence = ( ( type | unary ) operator? )*      The result combines the operands passed on. */
static Operand scan_sequence(Scanner *scanner, Span span, PassMode mode)
{
    const Source *source = scanner->source;
    Operand passed = {};
    TokenIndex passable = mode == PASS_SOLE ? span.first : 0;
    for (TokenIndex at = span.first; at < span.end && !scanner->parser->failed;) {
        if (skip_non_operand(source, at) > at) {
            at = skip_non_operand(source, at);
            continue;
        }
        Operand operand = {.span = {at, at + 1}};
        bool is_association = token_get_keyword(source, at) == KEYWORD_DEFAULT;
        if (token_starts_type(source, at)) {
            is_association = true;
            operand.span.end = MAX(token_find(source, at, ",:"), at + 1);
            scan_type(scanner, operand.span);
        } else {
            operand = scan_unary(scanner, at, span.end);
        }
        at = operand.span.end;
        bool ends_item = at >= span.end || (mode == PASS_ALTERNATIVES && token_is(source, at, ','));
        if (operand.span.first == passable && ends_item) {
            passed.is_lvalue |= operand.is_lvalue;
            passed.may_be_bit_field |= operand.may_be_bit_field;
        } else if (token_is(source, at, '=') || token_is(source, at, PUNCTUATOR_UPDATE)) {
            add_assignment(scanner, operand, span.end);
        } else {
            add_load(scanner, operand);
        }
        if (mode == PASS_ALTERNATIVES && (ends_item || is_association))
            passable = at + 1;
        at += source->tokens[at].punctuator != 0;
    }
    return passed;
}

/* Returns false if `span` needs no scan. The parser goes through a zcx_jump's values itself. */
static bool start_scan(Scanner *scanner, Parser *parser, Span span)
{
    Lvalues *lvalues = parser->unit->lvalues;
    if (!lvalues || !parser->parent || span.first >= span.end || lvalues->is_scanned[span.first])
        return false;
    const Source *source = parser->source;
    for (TokenIndex at = span.first; at < span.end;) {
        lvalues->is_scanned[at] = true;
        bool is_left_to_parser = token_starts_statement_expression(source, at) ||
                                 token_get_keyword(source, at - 1) == KEYWORD_JUMP;
        at = is_left_to_parser ? token_skip(source, at) : at + 1;
    }
    *scanner = (Scanner){parser, source, lvalues, span.end, span.first, 0};
    return true;
}

void scan_expression_accesses(Parser *parser, Span expression)
{
    Scanner scanner;
    if (!start_scan(&scanner, parser, expression))
        return;
    expression.first += token_get_keyword(parser->source, expression.first - 1) == KEYWORD_GOTO;
    scan_sequence(&scanner, expression, PASS_NONE);
}

void scan_type_accesses(Parser *parser, Span type)
{
    Scanner scanner;
    if (start_scan(&scanner, parser, type))
        scan_type(&scanner, type);
}
