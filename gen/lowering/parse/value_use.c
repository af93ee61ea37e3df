/* Finds from an operand's context whether its value is used. The lowering needs to know whether a
 * statement expression is void, and the parser does not compute the types of expressions. */
#include <string.h>

#include "gen/lowering/parse/parser.h"

static bool is_one_of(const Source *source, TokenIndex at, const char *punctuators)
{
    char punctuator = source->tokens[at].punctuator;
    return punctuator && strchr(punctuators, punctuator);
}

static bool ends_cast(const Source *source, TokenIndex at)
{
    return token_is(source, at, ')') && token_starts_type(source, source->tokens[at].partner + 1);
}

static ValueUse find_cast_use(const Source *source, TokenIndex closing)
{
    ValueUse use = VALUE_USED;
    for (TokenIndex at = source->tokens[closing].partner + 1; at < closing;
         at = token_skip(source, at)) {
        const Symbol *named = find_typedef(source, at);
        if (token_is(source, at, '*') ||
            (token_is(source, at, '(') && token_is(source, at + 1, '*')))
            return VALUE_USED;
        if (token_get_keyword(source, at) == KEYWORD_VOID ||
            (named && named->type.kind == TYPE_VOID))
            use = VALUE_DISCARDED;
        if (token_get_keyword(source, at) == KEYWORD_TYPEOF ||
            (named && named->type.kind == TYPE_UNKNOWN))
            use = VALUE_USE_UNKNOWN;
    }
    return use;
}

static bool opens_arguments(const Source *source, TokenIndex opening)
{
    return token_is_identifier(source, opening - 1) || token_is(source, opening - 1, ']') ||
           token_get_keyword(source, opening - 1) == KEYWORD_CREATE ||
           (token_is(source, opening - 1, ')') && !ends_cast(source, opening - 1));
}

/* These take operands of type void, or select one operand of several. */
static bool takes_void_operand(const Source *source, TokenIndex at)
{
    Keyword keyword = token_get_keyword(source, at);
    const Name *name = source->tokens[at].name;
    return keyword == KEYWORD_SIZEOF || keyword == KEYWORD_TYPEOF || keyword == KEYWORD_GENERIC ||
           (name && (g_str_equal(name->text, "__builtin_choose_expr") ||
                     g_str_equal(name->text, "__builtin_classify_type") ||
                     g_str_equal(name->text, "__builtin_constant_p")));
}

/* Each iteration widens `operand` to the parentheses around it, whose value is then its value. */
ValueUse find_value_use(const Source *source, Span operand, Span expression,
                        ValueUse expression_use)
{
    /* In `x += c ? a : b;` the statement's value is discarded, but the branch's is not. */
    ValueUse discarded = VALUE_DISCARDED;
    for (;;) {
        while (operand.first > expression.first &&
               token_get_keyword(source, operand.first - 1) == KEYWORD_EXTENSION)
            operand.first--;
        TokenIndex before = operand.first > expression.first ? operand.first - 1 : 0;
        TokenIndex after = operand.end < expression.end ? operand.end : 0;
        if (takes_void_operand(source, before))
            return VALUE_USE_UNKNOWN;
        if (ends_cast(source, before)) {
            ValueUse use = find_cast_use(source, before);
            return use == VALUE_DISCARDED ? discarded : use;
        }
        if ((before && !is_one_of(source, before, "(,?:")) ||
            (after && !is_one_of(source, after, "),:")))
            return VALUE_USED;

        TokenIndex opening = source->tokens[operand.first].enclosing;
        bool is_enclosed = opening >= expression.first;
        if (is_enclosed && takes_void_operand(source, opening - 1))
            return VALUE_USE_UNKNOWN;
        if (is_enclosed && (token_is(source, opening, '{') ||
                            (opening > expression.first && token_is(source, opening, '(') &&
                             opens_arguments(source, opening))))
            return VALUE_USED;

        bool is_branch = is_one_of(source, before, "?:") || token_is(source, after, ':');
        TokenIndex comma = token_find(source, operand.end, ",;");
        if (comma < expression.end && token_is(source, comma, ','))
            return is_branch ? VALUE_USE_UNKNOWN : discarded;
        if (is_branch)
            discarded = VALUE_USE_UNKNOWN;
        if (!is_enclosed)
            return expression_use == VALUE_DISCARDED ? discarded : expression_use;
        if (token_is(source, opening, '['))
            return VALUE_USED;
        operand = (Span){opening, token_skip(source, opening)};
    }
}
