#include "gen/lowering/objc_compat/atomic_query.h"

#include "gen/lowering/lex/error.h"
#include "gen/lowering/lex/replacements.h"
#include "gen/lowering/objc_compat/atomic_type.h"
#include "gen/lowering/parse/lvalue.h"

typedef enum { QUERY_NONE, QUERY_GENERIC, QUERY_COMPATIBLE, QUERY_ALIGNOF, QUERY_TYPEOF } QueryKind;

typedef struct {
    QueryKind kind;
    Span span;
    QuestionNumber question;
} TypeQuery;

/* The type name or `default` of the first association after `after`. It is empty if there is none.
 */
static Span get_next_association_type(const Source *source, TokenIndex after)
{
    TokenIndex comma = token_find(source, after, ",");
    return (Span){comma + 1,
                  token_is(source, comma, ',') ? token_find(source, comma + 1, ":") : comma + 1};
}

#define FOR_EACH_ASSOCIATION(type, source, generic)                                               \
    for (Span type = get_next_association_type(source, (generic) + 2); (type).first < (type).end; \
         (type) = get_next_association_type(source, (type).end))

static QueryKind get_query_kind(const Source *source, TokenIndex at)
{
    if (!source->tokens[at].name || !token_is(source, at + 1, '('))
        return QUERY_NONE;
    Keyword keyword = token_get_keyword(source, at);
    if (keyword == KEYWORD_GENERIC || keyword == KEYWORD_TYPEOF)
        return keyword == KEYWORD_GENERIC ? QUERY_GENERIC : QUERY_TYPEOF;
    if (keyword == KEYWORD_SIZEOF &&
        (token_is_word(source, at, "alignof") || token_is_word(source, at, "_Alignof") ||
         token_is_word(source, at, "__alignof")))
        return QUERY_ALIGNOF;
    return token_is_word(source, at, "__builtin_types_compatible_p") ? QUERY_COMPATIBLE
                                                                     : QUERY_NONE;
}

/* The operand of alignof may go on after its parentheses, as in `__alignof__ (s).member`. */
static TokenIndex find_operand_end(const Source *source, TokenIndex at)
{
    for (at = token_skip(source, at);;) {
        if (token_is(source, at, '.') || token_is(source, at, PUNCTUATOR_ARROW))
            at = token_skip(source, at + 1);
        else if (token_is(source, at, '[') || token_is(source, at, '(') ||
                 token_is(source, at, '{'))
            at = token_skip(source, at);
        else
            return at;
    }
}

/* The answer counts the associations from 1. */
static QuestionNumber ask_selection(Probe *probe, const TranslationUnit *unit, Span generic)
{
    const Source *source = unit->source;
    Span operand = {generic.first + 2, token_find(source, generic.first + 2, ",")};
    bool may_differ = span_may_be_atomic(unit, operand);
    FOR_EACH_ASSOCIATION(type, source, generic.first)
    may_differ |= span_may_be_atomic(unit, type);
    if (!may_differ)
        return 0;
    g_autofree char *text = format_tokens(source, unit->replacements, operand);
    g_autoptr(GString) formula = g_string_new(nullptr);
    g_string_printf(formula, "_Generic(%s", text);
    unsigned number = 0;
    FOR_EACH_ASSOCIATION(type, source, generic.first)
    {
        g_autofree char *name = format_tokens(source, unit->replacements, type);
        g_string_append_printf(formula, ", %s: %u", name, ++number);
    }
    return probe_ask(probe, SUBJECT_EXPRESSION, generic, g_string_append_c(formula, ')')->str);
}

/* An element of an array has lost its atomic alignment, and a value that is read has kept it. */
static QuestionNumber ask_typeof_alignment(Probe *probe, Span type)
{
    g_autofree char *formula = g_strdup_printf(
        "1 << __builtin_classify_type(@) & %d || (!(1 << __builtin_classify_type(@) & %d) "
        "&& " IS_ATOMIC_FORMULA ") ? __alignof__(@) : 0",
        1 << CLASS_STRUCT | 1 << CLASS_UNION | 1 << CLASS_COMPLEX,
        1 << CLASS_ARRAY | 1 << CLASS_FUNCTION);
    return probe_ask(probe, SUBJECT_TYPE, type, formula);
}

GArray *ask_type_queries(Probe *probe, const TranslationUnit *unit)
{
    const Source *source = unit->source;
    GArray *records = g_array_new(false, false, sizeof(TypeQuery));
    for (TokenIndex at = 1; at < source->end; at++) {
        TypeQuery query = {.kind = get_query_kind(source, at)};
        if (!query.kind)
            continue;
        query.span = (Span){at, query.kind == QUERY_ALIGNOF ? find_operand_end(source, at + 1)
                                                            : token_skip(source, at + 1)};
        if (query.kind == QUERY_GENERIC)
            query.question = ask_selection(probe, unit, query.span);
        else if (span_may_be_atomic(unit, query.span))
            query.question = query.kind == QUERY_TYPEOF
                                 ? ask_typeof_alignment(probe, query.span)
                                 : probe_ask(probe, SUBJECT_CONSTANT, query.span, "");
        if (query.question)
            g_array_append_val(records, query);
    }
    return records;
}

static void select_association(const Source *source, GHashTable *replacements, TokenIndex generic,
                               int selected)
{
    int number = 0;
    FOR_EACH_ASSOCIATION(type, source, generic)
    replace_tokens(replacements, type,
                   ++number == selected ? g_strdup("default")
                                        : g_strdup_printf("struct __zcx_unselected_%d *", number));
}

/* The original stays as the other alternative, since it may use or declare a name. */
static void override_constant(const Source *source, GHashTable *replacements,
                              const TypeQuery *query, int value)
{
    g_autofree char *prefix = g_strdup_printf("__builtin_choose_expr(1, %d%s, ", value,
                                              query->kind == QUERY_ALIGNOF ? "UL" : "");
    wrap_tokens(source, replacements, query->span, prefix, ")");
}

/* Backwards, so that an inner query is applied before the text around it is replaced. */
void apply_type_queries(Source *source, const Probe *probe, const GArray *records,
                        bool includes_alignments, GHashTable *replacements)
{
    for (unsigned i = records->len; i-- > 0;) {
        const TypeQuery *query = &g_array_index(records, TypeQuery, i);
        int answer = probe_get_answer(probe, query->question);
        if (query->kind >= QUERY_ALIGNOF && !includes_alignments)
            continue;
        if (query->kind == QUERY_TYPEOF) {
            if (answer > 0)
                align_type(source, replacements, query->span, answer);
        } else if (answer == NO_ANSWER) {
            error_at(
                source, query->span.first,
                "with gcc, in a file with annotations and _Atomic, this '%s' cannot be evaluated",
                source->tokens[query->span.first].name->text);
            source->has_syntax_error = true;
        } else if (query->kind == QUERY_GENERIC) {
            select_association(source, replacements, query->span.first, answer);
        } else {
            override_constant(source, replacements, query, answer);
        }
    }
}
