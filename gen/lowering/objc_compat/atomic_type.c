#include "gen/lowering/objc_compat/atomic_type.h"

#include <string.h>

#include "gen/lowering/lex/replacements.h"

/* One _Atomic, as a qualifier or with an operand. */
typedef struct {
    TokenIndex keyword;
    Span specifiers; /* empty for the form with an operand */
    Span type;       /* empty if _Atomic cannot change its alignment */
    bool is_inferred;
    QuestionNumber alignment;
} AtomicType;

/* The widest atomic alignment on x86-64 and AArch64. */
enum { MAX_ATOMIC_ALIGNMENT = 16 };

/* ---- The declaration specifiers around a qualifier ---- */

static bool is_tag_keyword(const Source *source, TokenIndex at)
{
    Keyword keyword = token_get_keyword(source, at);
    return keyword == KEYWORD_STRUCT || keyword == KEYWORD_ENUM;
}

static bool takes_operand(const Source *source, TokenIndex at)
{
    Keyword keyword = token_get_keyword(source, at);
    return token_is(source, at + 1, '(') &&
           (keyword == KEYWORD_TYPEOF || keyword == KEYWORD_ATTRIBUTE ||
            keyword == KEYWORD_ATOMIC || token_is_word(source, at, "_BitInt"));
}

static bool is_specifier_word(const Source *source, TokenIndex at)
{
    return source->tokens[at].name && token_get_keyword(source, at) <= KEYWORD_LAST_SPECIFIER;
}

/* The start of the words, operands and attributes that end before `at`. */
static TokenIndex find_words_start(const Source *source, TokenIndex at)
{
    for (;;) {
        TokenIndex opening = source->tokens[at - 1].partner;
        if (is_specifier_word(source, at - 1))
            at--;
        else if (token_is(source, at - 1, ')') && takes_operand(source, opening - 1))
            at = opening - 1;
        else if (token_is(source, at - 1, ']') && token_is(source, opening + 1, '['))
            at = opening;
        else
            return at;
    }
}

/* tagged = keyword attributes name? ( ":" base-type )? ( "{" ... "}" attributes )? */
static TokenIndex find_tagged_type_end(const Source *source, TokenIndex at)
{
    at = skip_attributes(source, at + 1);
    at += token_is_identifier(source, at);
    if (!token_is(source, at, '{'))
        return at;
    for (at = token_skip(source, at);
         token_is_word(source, at, "__attribute") || token_is_word(source, at, "__attribute__");)
        at = token_skip(source, at + 1);
    return at;
}

static TokenIndex find_specifiers_start(const Source *source, TokenIndex keyword)
{
    TokenIndex start = find_words_start(source, keyword);
    if (!token_is(source, start - 1, '}'))
        return start;
    TokenIndex brace = source->tokens[start - 1].partner, head = find_words_start(source, brace);
    for (TokenIndex at = head; at < brace; at = token_skip(source, at))
        if (is_tag_keyword(source, at) && find_tagged_type_end(source, at) > brace)
            return head;
    return start;
}

/* Moves the words of a complex type to the first of them, since others may stand between them. */
static Span gather_complex_type(const Source *source, GHashTable *replacements, Span specifiers)
{
    g_autoptr(GString) words = g_string_new(nullptr);
    TokenIndex first = 0;
    for (TokenIndex at = specifiers.first; at < specifiers.end; at = token_skip(source, at)) {
        if (token_get_keyword(source, at) == KEYWORD_SCALAR) {
            first = first ? first : at;
            g_string_append_printf(words, "%s ", source->tokens[at].name->text);
        }
    }
    if (!strstr(words->str, "omplex"))
        return (Span){};
    for (TokenIndex at = first; at < specifiers.end; at = token_skip(source, at))
        if (token_get_keyword(source, at) == KEYWORD_SCALAR)
            replace_token(replacements, at, g_strdup(at == first ? words->str : ""));
    return (Span){first, first + 1};
}

static AtomicType read_specifiers(const Source *source, GHashTable *replacements,
                                  TokenIndex keyword)
{
    AtomicType atomic = {.keyword = keyword};
    TokenIndex first = find_specifiers_start(source, keyword), at = first;
    /* A pointer is as aligned as its atomic version, and so is an array parameter. */
    if (token_is(source, first - 1, '*') || token_is(source, first - 1, '['))
        return atomic;
    bool has_type = false, has_auto = false;
    for (at = skip_attributes(source, at);
         is_specifier_word(source, at) && !(has_type && token_is_identifier(source, at));) {
        Keyword word = token_get_keyword(source, at);
        TokenIndex end = is_tag_keyword(source, at)  ? find_tagged_type_end(source, at)
                         : takes_operand(source, at) ? token_skip(source, at + 1)
                                                     : at + 1;
        if (has_auto && !word && token_is(source, skip_attributes(source, end), '='))
            break;
        if (!word || word == KEYWORD_TYPEOF || word == KEYWORD_STRUCT)
            atomic.type = (Span){at, end};
        has_type |= !word || word >= KEYWORD_VOID || end > at + 1;
        has_auto |= token_is_word(source, at, "auto");
        atomic.is_inferred |= word == KEYWORD_AUTO_TYPE;
        at = skip_attributes(source, end);
    }
    atomic.is_inferred |= has_auto && !has_type;
    atomic.specifiers = (Span){first, at};
    if (atomic.type.first == atomic.type.end)
        atomic.type = gather_complex_type(source, replacements, atomic.specifiers);
    return atomic;
}

static bool has_no_declarator(const Source *source, const AtomicType *atomic)
{
    return atomic->specifiers.end && token_is(source, atomic->specifiers.end, ';');
}

/* declarator = ( "*" | qualifier | attributes )* ( name | group ) group* */
static TokenIndex find_declarator_end(const Source *source, TokenIndex at)
{
    for (at = skip_attributes(source, at);
         token_is(source, at, '*') || token_get_keyword(source, at);)
        at = skip_attributes(source, at + 1);
    do
        at = token_skip(source, at);
    while (token_is(source, at, '(') || token_is(source, at, '['));
    return at;
}

/* A function's result is not atomic. The emitter may copy its type without a struct's body. */
static bool is_result_type(const Source *source, const AtomicType *atomic)
{
    TokenIndex name = skip_attributes(source, atomic->specifiers.end);
    return atomic->specifiers.end && token_is(source, atomic->type.end - 1, '}') &&
           !token_is(source, name, ')') && token_is(source, find_declarator_end(source, name), '{');
}

static bool is_anonymous_member(const Source *source, const AtomicType *atomic)
{
    return has_no_declarator(source, atomic) &&
           token_is(source, skip_attributes(source, atomic->type.first + 1), '{');
}

GArray *ask_atomic_alignments(Probe *probe, GHashTable *replacements)
{
    static const char formula[] =
        "__alignof__(_Atomic @) > __alignof__(@) ? __alignof__(_Atomic @) : 0";
    const Source *source = probe->source;
    GArray *records = g_array_new(false, false, sizeof(AtomicType));
    for (TokenIndex at = 1; at < source->end; at++) {
        if (token_get_keyword(source, at) != KEYWORD_ATOMIC)
            continue;
        /* In `int *_Atomic (p)` it is a qualifier. */
        AtomicType atomic =
            takes_operand(source, at) && !token_is(source, find_words_start(source, at) - 1, '*')
                ? (AtomicType){.keyword = at, .type = {at + 2, source->tokens[at + 1].partner}}
                : read_specifiers(source, replacements, at);
        if (atomic.type.first < atomic.type.end && is_anonymous_member(source, &atomic))
            atomic.alignment = probe_ask_with_copy(probe, SUBJECT_MEMBER_DECLARATION,
                                                   atomic.specifiers, atomic.type, formula);
        else if (atomic.type.first < atomic.type.end && !has_no_declarator(source, &atomic) &&
                 !is_result_type(source, &atomic))
            atomic.alignment = probe_ask(probe, SUBJECT_TYPE, atomic.type, formula);
        g_array_append_val(records, atomic);
    }
    return records;
}

/* ---- Alignment ---- */

/* gcc applies the attribute to a struct type, yet warns that it does not, so the text from
 * `before` to `after` is marked as a system header's. */
static char *format_alignment(const Source *source, TokenIndex at, const char *before,
                              int alignment, const char *after)
{
    g_autofree char *text =
        g_strdup_printf("%s __attribute__((__aligned__(%d))) %s", before, alignment, after);
    return format_as_system_text(source, at, text);
}

void align_type(const Source *source, GHashTable *replacements, Span type, int alignment)
{
    g_autofree char *suffix = format_alignment(source, type.end - 1, ")", alignment, ")");
    wrap_tokens(source, replacements, type, "__typeof__(__typeof__(", suffix);
}

/* Is the first type that the declarator at `at` derives from the specified one an array? */
static bool derives_array(const Source *source, TokenIndex at)
{
    for (;; at++) {
        at = skip_attributes(source, at);
        if (token_is(source, at, '*'))
            return false;
        TokenIndex suffix = token_is(source, at, '(') || token_is_identifier(source, at)
                                ? skip_attributes(source, token_skip(source, at))
                                : at;
        if (token_is(source, suffix, '['))
            return true;
        if (!token_is(source, at, '(') || token_is(source, suffix, '('))
            return false;
    }
}

/* The first token of each declarator. In parentheses, a comma separates parameters or operands. */
static GArray *list_declarators(const Source *source, const AtomicType *atomic)
{
    GArray *declarators = g_array_new(false, false, sizeof(TokenIndex));
    TokenIndex opening = source->tokens[atomic->keyword].enclosing;
    bool has_list =
        !token_is(source, opening, '(') || token_is_statement_keyword(source, opening - 1);
    for (TokenIndex at = atomic->specifiers.end;; at++) {
        g_array_append_val(declarators, at);
        at = find_declarator_end(source, at);
        bool is_definition = token_is(source, at, '{');
        at = token_find(source, at, ",;");
        if (!has_list || is_definition || !token_is(source, at, ','))
            return declarators;
    }
}

/* gcc builds an array from the unqualified element type, so `_Atomic T a[2]` is less aligned than
 * `_Atomic(T) a[2]`. Beside an array, each other declarator gets the attribute for itself. */
static void align_declarators(const Source *source, GHashTable *replacements,
                              const AtomicType *atomic, int alignment)
{
    g_autoptr(GArray) declarators = list_declarators(source, atomic);
    bool has_array = false;
    for (unsigned i = 0; i < declarators->len; i++)
        has_array |= derives_array(source, g_array_index(declarators, TokenIndex, i));
    if (!has_array)
        align_type(source, replacements, atomic->type, alignment);
    for (unsigned i = 0; has_array && i < declarators->len; i++) {
        TokenIndex at = g_array_index(declarators, TokenIndex, i);
        g_autofree char *prefix = format_alignment(source, at, "(", alignment, "");
        if (!derives_array(source, at))
            wrap_tokens(source, replacements, (Span){at, find_declarator_end(source, at)}, prefix,
                        ")");
    }
}

static char *format_keyword(const Probe *probe, const AtomicType *atomic)
{
    int alignment = probe_get_answer(probe, atomic->alignment);
    if (atomic->is_inferred)
        return g_strdup_printf("_Alignas(%d)", MAX_ATOMIC_ALIGNMENT);
    if (alignment > 0 && is_anonymous_member(probe->source, atomic))
        return g_strdup_printf("_Alignas(%d)", alignment);
    return g_strdup(
        atomic->type.first == atomic->keyword + 2 && !atomic->specifiers.end ? "__typeof__" : " ");
}

bool remove_atomic_keywords(const Probe *probe, const GArray *records, GHashTable *replacements)
{
    for (unsigned i = 0; i < records->len; i++) {
        const AtomicType *atomic = &g_array_index(records, AtomicType, i);
        replace_token(replacements, atomic->keyword, format_keyword(probe, atomic));
    }
    bool raises_alignment = false;
    for (unsigned i = records->len; i-- > 0;) {
        const AtomicType *atomic = &g_array_index(records, AtomicType, i);
        int alignment = probe_get_answer(probe, atomic->alignment);
        raises_alignment |= alignment > 0 || atomic->is_inferred;
        if (alignment <= 0 || is_anonymous_member(probe->source, atomic))
            continue;
        if (atomic->specifiers.end)
            align_declarators(probe->source, replacements, atomic, alignment);
        else
            align_type(probe->source, replacements, atomic->type, alignment);
    }
    return raises_alignment;
}
