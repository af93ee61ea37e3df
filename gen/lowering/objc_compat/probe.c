#include "gen/lowering/objc_compat/probe.h"

#include <stdlib.h>
#include <string.h>

#include "gen/lowering/lex/replacements.h"

typedef struct {
    ProbeSubject subject;
    Span span;
    char *formula;
    int answer;
} Question;

enum { END_QUESTION = INT_MAX };

/* "$" is the question's number, and "?" the assertion that has the error. A tag or an enumerator
 * that an operand of sizeof declares stays in scope, which gives the subject a name. */
#define ANSWER_TYPE "struct __zcx_answer *"
#define NAMED_OBJECT "*((struct __zcx_question_$ *)0)->p"
#define BEFORE_OBJECT "__builtin_choose_expr(sizeof(struct __zcx_question_$ { __typeof__("
#define AFTER_OBJECT ") *p; }) + sizeof(struct { ? }), " NAMED_OBJECT ", 0)"

static const struct {
    const char *prefix, *suffix;
} wrappers[] = {
    [SUBJECT_LVALUE] = {BEFORE_OBJECT, AFTER_OBJECT},
    [SUBJECT_VALUE] = {BEFORE_OBJECT "(void)0, ", AFTER_OBJECT},
    [SUBJECT_TYPE] = {"__typeof__(" BEFORE_OBJECT, AFTER_OBJECT ")"},
    [SUBJECT_CONSTANT] = {"__builtin_choose_expr(1 + sizeof(struct { enum { __zcx_question_$ = ",
                          " } c; ? }), __zcx_question_$, 0)"},
    [SUBJECT_EXPRESSION] = {"__builtin_choose_expr(1 + sizeof(struct { ? }), ", ", 0)"},
    [SUBJECT_MEMBER_DECLARATION] = {"? ", ""},
};

static void clear_question(void *question)
{
    g_free(((Question *)question)->formula);
}

Probe probe_new(const Source *source)
{
    Probe probe = {source, g_array_new(false, false, sizeof(Question))};
    g_array_set_clear_func(probe.questions, clear_question);
    return probe;
}

void probe_clear(Probe *probe)
{
    g_array_unref(probe->questions);
}

static Question *get_question(const Probe *probe, QuestionNumber number)
{
    return &g_array_index(probe->questions, Question, number - 1);
}

static char *replace_text(const char *text, const char *placeholder, const char *replacement)
{
    GString *result = g_string_new(text);
    g_string_replace(result, placeholder, replacement, 0);
    return g_string_free(result, false);
}

static char *insert_number(const char *text, QuestionNumber number)
{
    g_autofree char *digits = g_strdup_printf("%u", number);
    return replace_text(text, "$", digits);
}

static QuestionNumber add_question(Probe *probe, ProbeSubject subject, Span span, char *formula)
{
    g_array_append_vals(probe->questions, &(Question){subject, span, formula, NO_ANSWER}, 1);
    return probe->questions->len;
}

QuestionNumber probe_ask(Probe *probe, ProbeSubject subject, Span span, const char *formula)
{
    if (subject > SUBJECT_CONSTANT)
        return add_question(probe, subject, span, g_strdup(formula));
    g_autofree char *text = subject == SUBJECT_CONSTANT
                                ? g_strdup("__zcx_question_$")
                                : replace_text(formula, "@", "__typeof__(" NAMED_OBJECT ")");
    return add_question(probe, subject, span, insert_number(text, probe->questions->len + 1));
}

QuestionNumber probe_ask_with_copy(Probe *probe, ProbeSubject subject, Span span, Span copied,
                                   const char *formula)
{
    g_autoptr(GHashTable) no_replacements = g_hash_table_new(nullptr, nullptr);
    g_autofree char *copy = format_tokens(probe->source, no_replacements, copied);
    g_autofree char *type = g_strdup_printf("__typeof__(%s)", copy);
    return add_question(probe, subject, span, replace_text(formula, "@", type));
}

void wrap_tokens(const Source *source, GHashTable *replacements, Span span, const char *prefix,
                 const char *suffix)
{
    GString *first = g_string_new(prefix), *last = g_string_new(nullptr);
    append_replaced(first, source, replacements, span.first);
    /* The previous token may be adjacent. */
    replace_token(replacements, span.first, g_string_free(g_string_prepend_c(first, ' '), false));
    append_replaced(last, source, replacements, span.end - 1);
    g_string_append_printf(last, " %s ", suffix);
    replace_token(replacements, span.end - 1, g_string_free(last, false));
}

static char *format_assertion(QuestionNumber number, const char *formula)
{
    return g_strdup_printf("_Static_assert((" ANSWER_TYPE "(*)[%u][1 + (%s)])0 * 1, \"\");", number,
                           formula);
}

static void write_question(const Probe *probe, QuestionNumber number, GHashTable *replacements)
{
    const Question *question = get_question(probe, number);
    g_autofree char *assertion = format_assertion(number, question->formula);
    g_autofree char *prefix = insert_number(wrappers[question->subject].prefix, number),
                    *suffix = insert_number(wrappers[question->subject].suffix, number);
    g_autofree char *before = replace_text(prefix, "?", assertion),
                    *after = replace_text(suffix, "?", assertion);
    wrap_tokens(probe->source, replacements, question->span, before, after);
}

static int compare_lengths(const void *left, const void *right, void *probe)
{
    Span a = get_question(probe, *(const QuestionNumber *)left)->span,
         b = get_question(probe, *(const QuestionNumber *)right)->span;
    return (int)(a.end - a.first) - (int)(b.end - b.first);
}

/* Inner spans first. The sort is stable. */
void probe_write_questions(const Probe *probe, GHashTable *replacements)
{
    g_autoptr(GArray) order = g_array_new(false, false, sizeof(QuestionNumber));
    for (QuestionNumber number = 1; number <= probe->questions->len; number++)
        g_array_append_val(order, number);
    g_array_sort_with_data(order, compare_lengths, (void *)(uintptr_t)probe);
    for (unsigned i = 0; i < order->len; i++)
        write_question(probe, g_array_index(order, QuestionNumber, i), replacements);
}

void probe_write_end(GString *text)
{
    g_autofree char *assertion = format_assertion(END_QUESTION, "0");
    g_string_append(text, assertion);
}

/* invalid operands to binary * (have 'struct __zcx_answer * (*)[NUMBER][1 + ANSWER]' and 'int') */
bool probe_read_answers(Probe *probe, const char *messages)
{
    static const char marker[] = ANSWER_TYPE " (*)[";
    bool is_complete = false;
    for (char *rest; (messages = strstr(messages, marker)); messages = rest) {
        unsigned long number = strtoul(messages + strlen(marker), &rest, 10);
        unsigned long bound = g_str_has_prefix(rest, "][") ? strtoul(rest + 2, &rest, 10) : 0;
        if (number && number <= probe->questions->len && bound <= INT_MAX)
            get_question(probe, (QuestionNumber)number)->answer = (int)bound - 1;
        is_complete |= number == END_QUESTION;
    }
    return is_complete;
}

int probe_get_answer(const Probe *probe, QuestionNumber number)
{
    return number ? get_question(probe, number)->answer : NO_ANSWER;
}
