#include "personality/lsda/fields.h"

#include <stdint.h>
#include <string.h>

typedef enum {
    TOKEN_END,
    TOKEN_TEXT,       /* compared by its characters */
    TOKEN_INTEGER,    /* compared by its value, as are the next two */
    TOKEN_KEYWORD,    /* an Operator */
    TOKEN_SPECIFIERS, /* a set of Specifier */
    TOKEN_IGNORED,
    TOKEN_IGNORED_CALL, /* ignored, with its parenthesized operand */
    TOKEN_ASSERTION,    /* the same, and with its semicolon */
} TokenKind;

typedef enum { OPERATOR_TYPEOF, OPERATOR_TYPEOF_UNQUAL, OPERATOR_ALIGNOF } Operator;

typedef enum {
    SIGNED = 1 << 0,
    UNSIGNED = 1 << 1,
    CHAR = 1 << 2,
    SHORT = 1 << 3,
    INT = 1 << 4,
    LONG = 1 << 5,
    LONG_LONG = 1 << 6,
    BOOL = 1 << 7,
    FLOAT = 1 << 8,
    DOUBLE = 1 << 9,
    COMPLEX = 1 << 10,
    CONST = 1 << 11,
    VOLATILE = 1 << 12,
} Specifier;

typedef struct {
    TokenKind kind;
    uint64_t value;
    const char *text;
    size_t length;
} Token;

/* Each row lists the spellings of one token, with a space after each. The typedefs are LP64's. */
static const struct {
    const char *spellings;
    TokenKind kind;
    unsigned value;
} keywords[] = {
    {"bool _Bool ", TOKEN_SPECIFIERS, BOOL},
    {"char ", TOKEN_SPECIFIERS, CHAR},
    {"short int16_t ", TOKEN_SPECIFIERS, SHORT},
    {"int int32_t ", TOKEN_SPECIFIERS, INT},
    {"long int64_t intptr_t ptrdiff_t ssize_t ", TOKEN_SPECIFIERS, LONG},
    {"int8_t ", TOKEN_SPECIFIERS, SIGNED | CHAR},
    {"uint8_t ", TOKEN_SPECIFIERS, UNSIGNED | CHAR},
    {"uint16_t ", TOKEN_SPECIFIERS, UNSIGNED | SHORT},
    {"uint64_t uintptr_t size_t ", TOKEN_SPECIFIERS, UNSIGNED | LONG},
    {"unsigned uint32_t ", TOKEN_SPECIFIERS, UNSIGNED},
    {"signed __signed __signed__ ", TOKEN_SPECIFIERS, SIGNED},
    {"float ", TOKEN_SPECIFIERS, FLOAT},
    {"double ", TOKEN_SPECIFIERS, DOUBLE},
    {"complex _Complex __complex __complex__ ", TOKEN_SPECIFIERS, COMPLEX},
    {"const __const __const__ ", TOKEN_SPECIFIERS, CONST},
    {"volatile __volatile __volatile__ ", TOKEN_SPECIFIERS, VOLATILE},
    {"false ", TOKEN_INTEGER, 0},
    {"true ", TOKEN_INTEGER, 1},
    {"typeof __typeof __typeof__ ", TOKEN_KEYWORD, OPERATOR_TYPEOF},
    {"typeof_unqual __typeof_unqual __typeof_unqual__ ", TOKEN_KEYWORD, OPERATOR_TYPEOF_UNQUAL},
    {"alignof _Alignof __alignof __alignof__ ", TOKEN_KEYWORD, OPERATOR_ALIGNOF},
    {"restrict __restrict __restrict__ __extension__ ", TOKEN_IGNORED, 0},
    {"_Nonnull _Nullable _Null_unspecified ", TOKEN_IGNORED, 0},
    {"alignas _Alignas __attribute __attribute__ ", TOKEN_IGNORED_CALL, 0},
    {"static_assert _Static_assert ", TOKEN_ASSERTION, 0},
};

/* Not <ctype.h>, which depends on the locale. Returns 36 for any other character. */
static unsigned get_digit_value(char character)
{
    if (character >= '0' && character <= '9')
        return (unsigned)(character - '0');
    int letter = character | ('a' - 'A');
    return letter >= 'a' && letter <= 'z' ? (unsigned)(letter - 'a' + 10) : 36;
}

static bool is_word_character(char character)
{
    return get_digit_value(character) < 36 || character == '_' || character == '$' ||
           (unsigned char)character >= 0x80;
}

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " ");
}

/* Returns the end of the word, number, literal or other character that starts at `text`. */
static const char *find_token_end(const char *text)
{
    const char *end = text + (*text != '\0');
    if (*text == '"' || *text == '\'') {
        while (*end && *end != *text)
            end += *end == '\\' && end[1] ? 2 : 1;
        return end + (*end != '\0');
    }
    bool is_number = get_digit_value(*text) < 10;
    while (is_word_character(*text) && (is_word_character(*end) || (is_number && *end == '\'')))
        end++;
    return end;
}

/* Returns the text after the bracket that matches the one at `text`. */
static const char *skip_brackets(const char *text)
{
    for (int depth = 0; *text;) {
        depth += (*text == '(' || *text == '[') - (*text == ')' || *text == ']');
        text = find_token_end(text);
        if (depth <= 0)
            break;
    }
    return text;
}

/* A floating constant stays TOKEN_TEXT. */
static void classify_number(Token *token)
{
    const char *digit = token->text, *end = digit + token->length;
    const char *prefix = *digit == '0' && token->length > 1 ? strchr("xXbBoO", digit[1]) : nullptr;
    unsigned base = *digit == '0' ? 8 : 10;
    if (prefix) {
        base = strchr("xX", *prefix) ? 16 : strchr("bB", *prefix) ? 2 : 8;
        digit += 2;
    }
    for (; digit < end && (*digit == '\'' || get_digit_value(*digit) < base); digit++)
        if (*digit != '\'')
            token->value = token->value * base + get_digit_value(*digit);
    if (digit + strspn(digit, "uUlL") >= end)
        token->kind = TOKEN_INTEGER;
}

static void classify_word(Token *token)
{
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++)
        for (const char *word = keywords[i].spellings; *word; word = strchr(word, ' ') + 1)
            if (strncmp(word, token->text, token->length) == 0 && word[token->length] == ' ') {
                token->kind = keywords[i].kind;
                token->value = keywords[i].value;
                return;
            }
}

static Token read_token(const char **cursor)
{
    const char *text = skip_spaces(*cursor);
    *cursor = find_token_end(text);
    Token token = {*text ? TOKEN_TEXT : TOKEN_END, 0, text, (size_t)(*cursor - text)};
    if (get_digit_value(*text) < 10)
        classify_number(&token);
    else if (is_word_character(*text))
        classify_word(&token);
    return token;
}

static Token read_significant_token(const char **cursor)
{
    for (;;) {
        Token token = read_token(cursor);
        const char *next = skip_spaces(*cursor);
        if (*token.text == '[' && *next == '[') {
            *cursor = skip_brackets(token.text);
        } else if (token.kind == TOKEN_IGNORED_CALL || token.kind == TOKEN_ASSERTION) {
            if (*next != '(') /* an identifier, before C23 */
                return (Token){TOKEN_TEXT, 0, token.text, token.length};
            *cursor = skip_spaces(skip_brackets(next));
            *cursor += token.kind == TOKEN_ASSERTION && **cursor == ';';
        } else if (token.kind != TOKEN_IGNORED) {
            return token;
        }
    }
}

/* Combines consecutive specifiers, whose order is free, and adds or drops the implied ones. */
static Token read_canonical_token(const char **cursor)
{
    Token token = read_significant_token(cursor);
    if (token.kind != TOKEN_SPECIFIERS)
        return token;
    const char *lookahead = *cursor;
    for (Token next; (next = read_significant_token(&lookahead)).kind == TOKEN_SPECIFIERS;) {
        token.value |= token.value & next.value & LONG ? LONG_LONG : next.value;
        *cursor = lookahead;
    }
    if (token.value & (SIGNED | UNSIGNED | SHORT | LONG) && !(token.value & (CHAR | DOUBLE)))
        token.value = (token.value | INT) & ~(uint64_t)SIGNED;
    return token;
}

static bool are_tokens_equal(Token left, Token right)
{
    if (left.kind != TOKEN_TEXT)
        return left.kind == right.kind && left.value == right.value;
    return left.length == right.length && memcmp(left.text, right.text, left.length) == 0;
}

bool fields_are_equal(const char *left, const char *right)
{
    if (strcmp(left, right) == 0)
        return true;
    for (;;) {
        Token token = read_canonical_token(&left);
        if (!are_tokens_equal(token, read_canonical_token(&right)))
            return false;
        if (token.kind == TOKEN_END)
            return true;
    }
}
