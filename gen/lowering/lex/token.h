/* Preprocessed C as an array of tokens. Directives other than #embed stay in the gaps between the
 * tokens. */
#ifndef ZCX_TOKEN_H
#define ZCX_TOKEN_H

#include <glib.h>
#include <stdint.h>

#include "gen/common/compiler_traits.h"

typedef uint32_t TokenIndex;

/* Keywords, grouped by their role for the parser: all qualifiers are one Keyword, for example. */
typedef enum {
    KEYWORD_NONE,

    KEYWORD_TYPEDEF,
    KEYWORD_STATIC,
    KEYWORD_STORAGE,
    KEYWORD_CONST,
    KEYWORD_QUALIFIER,
    KEYWORD_ATOMIC,
    KEYWORD_VOID,
    KEYWORD_SCALAR,
    KEYWORD_AUTO_TYPE,
    KEYWORD_TYPEOF,
    KEYWORD_STRUCT,
    KEYWORD_ENUM,

    KEYWORD_ATTRIBUTE, /* any word that takes parentheses and does not change the type */
    KEYWORD_NOEXCEPT,
    KEYWORD_THROWS,
    KEYWORD_IS_NOEXCEPT,
    KEYWORD_EXTENSION,
    KEYWORD_LOCAL_LABEL,
    KEYWORD_ASM,
    KEYWORD_SIZEOF,
    KEYWORD_OFFSETOF,
    KEYWORD_FUNCTION_NAME,
    KEYWORD_STATIC_ASSERT,
    KEYWORD_GENERIC,

    KEYWORD_IF,
    KEYWORD_STANDARD_DEFER, /* _Defer, of TS 25755 */
    KEYWORD_TRANSACTION,    /* of gcc's -fgnu-tm */
    KEYWORD_ELSE,
    KEYWORD_SWITCH,
    KEYWORD_CASE,
    KEYWORD_DEFAULT,
    KEYWORD_WHILE,
    KEYWORD_DO,
    KEYWORD_FOR,
    KEYWORD_GOTO,
    KEYWORD_CONTINUE,
    KEYWORD_BREAK,
    KEYWORD_RETURN,

    KEYWORD_CREATE, /* the runtime calls in the expansions of the throwing macros */
    KEYWORD_RETHROW,
    KEYWORD_JUMP,

    KEYWORD_TRY,
    KEYWORD_RETRY,
    KEYWORD_CATCH,
    KEYWORD_CATCH_ALL,
    KEYWORD_WHEN,
    KEYWORD_FINALLY,
    KEYWORD_DEFER,
    KEYWORD_ERRDEFER,
    KEYWORD_ON_SUCCESS, /* zcx_ensure: a defer that does not run for an exception */
    KEYWORD_ON_EXCEPTION,
} Keyword;

constexpr Keyword KEYWORD_LAST_SPECIFIER = KEYWORD_ENUM;
constexpr Keyword KEYWORD_FIRST_ANNOTATION = KEYWORD_TRY;

/* One for each distinct identifier. */
typedef struct {
    Keyword keyword;
    struct Symbol *symbol;      /* its innermost declaration at the parser's position */
    struct Symbol *tag;         /* likewise, as a struct's or union's tag */
    struct Function *function;  /* the definition at file scope */
    struct ExceptionSpec *spec; /* from zcx_noexcept or zcx_throws */
    const char *substitute;     /* what to write instead, if Objective-C reserves the name */
    /* These hold if any declaration of the name, in any scope or struct, says so. */
    bool may_yield_struct; /* a call of it, or through it, may return a struct or union */
    bool is_declared_nothrow;
    TokenIndex asm_label; /* the first string of a function's `asm("symbol")`, or 0 */
    bool never_inlined;
    bool preserves_extra_registers; /* a call of it, or through it, has such a calling convention */
    char text[];
} Name;

typedef enum : uint8_t {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_PUNCTUATOR,
    TOKEN_EMBED, /* an #embed directive, which gcc leaves in preprocessed text */
} TokenKind;

/* A punctuator of one character is that character, and so is its digraph. */
enum {
    PUNCTUATOR_AND_AND = 1,
    PUNCTUATOR_ARROW,
    PUNCTUATOR_STEP,
    PUNCTUATOR_UPDATE,
    PUNCTUATOR_OTHER
};

typedef struct {
    TokenIndex first;
    TokenIndex end; /* one past the last */
} Span;

typedef struct {
    Name *name; /* of a word */
    uint32_t offset;
    uint32_t length;
    uint32_t line;
    uint32_t file;        /* an index into Source.files */
    TokenIndex partner;   /* the matching bracket, if this is one */
    TokenIndex enclosing; /* the innermost opening bracket around the token, or 0 */
    uint16_t column;      /* in the preprocessed text, from 0, and saturating */
    TokenKind kind;
    char punctuator;
    uint8_t pragmas; /* the PragmaKind flags of the pragmas in the gap before the token */
    bool is_parsed;  /* for a statement's keyword: the parser has taken it as one */
} Token;

typedef struct {
    char *quoted; /* as the line marker spells it */
    bool is_system;
} SourceFile;

/* The compiler and options that the text was preprocessed for. <zcx/dialect.h> declares them. */
typedef struct {
    long c_version; /* __STDC_VERSION__, or 0 for C89 */
    bool is_strict_iso;
    const CompilerTraits *compiler;
    bool is_x86_64;
    bool has_blocks; /* clang's -fblocks */
} SourceDialect;

typedef struct {
    const char *text;
    size_t length;
    SourceDialect dialect;
    Token *tokens; /* from index 1, with a TOKEN_END before the first and after the last */
    TokenIndex end;
    GArray *files;
    GHashTable *names;
    TokenIndex unbalanced; /* the first bracket without a partner, or 0 */
    GPtrArray *errors;     /* of SourceError */
    bool has_syntax_error; /* the C itself is invalid, so the compiler's message is preferred */
} Source;

/* `text` must end in a NUL, be shorter than SOURCE_MAX_LENGTH and outlive the result. */
#define SOURCE_MAX_LENGTH ((size_t)1 << 30)
Source *source_lex(const char *text, size_t length, const char *path);
void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

static inline Name *source_find_name(const Source *source, const char *text)
{
    return g_hash_table_lookup(source->names, text);
}

static inline const SourceFile *token_get_file(const Source *source, const Token *token)
{
    return &g_array_index(source->files, SourceFile, token->file);
}

/* The offset after the token at `at`. */
static inline size_t get_token_end(const Source *source, TokenIndex at)
{
    return source->tokens[at].offset + source->tokens[at].length;
}

static inline bool is_word_character(char c)
{
    return g_ascii_isalnum(c) || c == '_' || (unsigned char)c >= 0x80;
}

static inline bool token_is(const Source *source, TokenIndex at, char punctuator)
{
    return source->tokens[at].punctuator == punctuator;
}

static inline Keyword token_get_keyword(const Source *source, TokenIndex at)
{
    return source->tokens[at].name ? source->tokens[at].name->keyword : KEYWORD_NONE;
}

static inline bool token_is_identifier(const Source *source, TokenIndex at)
{
    return source->tokens[at].name && !source->tokens[at].name->keyword;
}

static inline bool token_is_annotation(const Source *source, TokenIndex at)
{
    return token_get_keyword(source, at) >= KEYWORD_FIRST_ANNOTATION;
}

/* Does the token start or continue a statement that is not an expression statement? */
static inline bool token_is_statement_keyword(const Source *source, TokenIndex at)
{
    Keyword keyword = token_get_keyword(source, at);
    return (keyword >= KEYWORD_IF && keyword <= KEYWORD_RETURN) || token_is_annotation(source, at);
}

static inline bool token_starts_statement_expression(const Source *source, TokenIndex at)
{
    return token_is(source, at, '(') && token_is(source, at + 1, '{');
}

bool span_has_keyword(const Source *source, Span span, Keyword keyword);

/* False only if evaluating the expression in `span` cannot have a side effect. */
bool span_may_have_side_effects(const Source *source, Span span);

/* Is the token `word`, or `__word__` as attributes allow? */
bool token_is_word(const Source *source, TokenIndex at, const char *word);

/* The token after `at`, or after its matching bracket if it opens a group. At most source->end. */
static inline TokenIndex token_skip(const Source *source, TokenIndex at)
{
    return at >= source->end ? source->end : MAX(at, source->tokens[at].partner) + 1;
}

/* The first of `punctuators` from `at` on, skipping bracketed groups, or else the closing bracket
 * around `at`. */
TokenIndex token_find(const Source *source, TokenIndex at, const char *punctuators);

/* The first token from `at` on that is not part of an attribute, a specifier of zcx, or
 * __extension__. */
TokenIndex skip_attributes(const Source *source, TokenIndex at);

/* Is this the start of zcx_rethrow(), with no argument? */
bool token_is_bare_rethrow(const Source *source, TokenIndex at);

#endif
