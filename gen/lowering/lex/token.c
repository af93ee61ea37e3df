#include "gen/lowering/lex/token.h"

#include <string.h>

bool token_is_word(const Source *source, TokenIndex at, const char *word)
{
    const Name *name = source->tokens[at].name;
    return name && (strcmp(name->text, word) == 0 ||
                    (g_str_has_prefix(name->text, "__") && g_str_has_prefix(name->text + 2, word) &&
                     strcmp(name->text + 2 + strlen(word), "__") == 0));
}

TokenIndex token_find(const Source *source, TokenIndex at, const char *punctuators)
{
    for (; at < source->end; at = token_skip(source, at)) {
        const Token *token = &source->tokens[at];
        bool closes_group = token->partner && token->partner < at;
        if (closes_group || (token->punctuator && strchr(punctuators, token->punctuator)))
            break;
    }
    return at;
}

bool span_has_keyword(const Source *source, Span span, Keyword keyword)
{
    for (TokenIndex at = span.first; at < span.end; at++)
        if (token_get_keyword(source, at) == keyword)
            return true;
    return false;
}

bool span_may_have_side_effects(const Source *source, Span span)
{
    static const char effects[] = {'=', '{', PUNCTUATOR_STEP, PUNCTUATOR_UPDATE, '\0'};
    for (TokenIndex at = span.first; at < span.end; at++) {
        char punctuator = source->tokens[at].punctuator;
        bool is_call = punctuator == '(' && at > span.first &&
                       (token_is_identifier(source, at - 1) || token_is(source, at - 1, ')') ||
                        token_is(source, at - 1, ']'));
        if (is_call || (punctuator && strchr(effects, punctuator)))
            return true;
    }
    return false;
}

bool token_is_bare_rethrow(const Source *source, TokenIndex at)
{
    return token_get_keyword(source, at) == KEYWORD_RETHROW && token_is(source, at + 1, '(') &&
           token_is(source, at + 2, ')');
}

/* attributes = ( keyword "(" ... ")" | "[[" ... "]]" | "__extension__" | specifier )* */
TokenIndex skip_attributes(const Source *source, TokenIndex at)
{
    for (;;) {
        Keyword keyword = token_get_keyword(source, at);
        if (keyword == KEYWORD_EXTENSION || keyword == KEYWORD_NOEXCEPT)
            at++;
        else if ((keyword == KEYWORD_ATTRIBUTE || keyword == KEYWORD_THROWS) &&
                 token_is(source, at + 1, '('))
            at = token_skip(source, at + 1);
        else if (token_is(source, at, '[') && token_is(source, at + 1, '['))
            at = token_skip(source, at);
        else
            return at;
    }
}
