/* Asks gcc's C front end for the values of constant expressions, each at its own position in the
 * unit. A question wraps a span of tokens in text that keeps its type and has one deliberate error,
 * whose message prints the value as an array bound. */
#ifndef ZCX_PROBE_H
#define ZCX_PROBE_H

#include "gen/lowering/lex/token.h"

/* What the span is. In the first three, "@" in the formula stands for its type. Their spans are not
 * repeated, so they may hold statements and definitions. */
typedef enum {
    SUBJECT_LVALUE, /* not a bit-field */
    SUBJECT_VALUE,
    SUBJECT_TYPE,
    SUBJECT_CONSTANT,   /* the answer is its value, and the formula is ignored */
    SUBJECT_EXPRESSION, /* with this and the next, the span only gives the formula its scope */
    SUBJECT_MEMBER_DECLARATION,
} ProbeSubject;

typedef struct {
    const Source *source;
    GArray *questions;
} Probe;

/* 0 is no question. */
typedef unsigned QuestionNumber;

/* The formula or its subject has an error. */
enum { NO_ANSWER = -1 };

Probe probe_new(const Source *source);
void probe_clear(Probe *probe);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Probe, probe_clear)

/* The value of `formula` must not be negative. Of two questions on one span, the first is inside.
 */
QuestionNumber probe_ask(Probe *probe, ProbeSubject subject, Span span, const char *formula);
/* The same with "@" as the type of a copy of `span`, for the last two subjects. */
QuestionNumber probe_ask_with_copy(Probe *probe, ProbeSubject subject, Span span, Span copied,
                                   const char *formula);

void probe_write_questions(const Probe *probe, GHashTable *replacements);
/* Appends a last question to the text with those replacements. */
void probe_write_end(GString *text);
/* Takes the compiler's messages on that text. Returns false if it has not reached the end. */
bool probe_read_answers(Probe *probe, const char *messages);
int probe_get_answer(const Probe *probe, QuestionNumber number);

/* Puts text around `span` and its earlier replacements. */
void wrap_tokens(const Source *source, GHashTable *replacements, Span span, const char *prefix,
                 const char *suffix);

/* The values of __builtin_classify_type. */
typedef enum {
    CLASS_INTEGER = 1,
    CLASS_ENUM = 3,
    CLASS_POINTER = 5,
    CLASS_REAL = 8,
    CLASS_COMPLEX = 9,
    CLASS_FUNCTION = 10,
    CLASS_STRUCT = 12,
    CLASS_UNION = 13,
    CLASS_ARRAY = 14,
    CLASS_VECTOR = 19,
} TypeClass;

/* A formula. It has no meaning for a function or an array. */
#define IS_ATOMIC_FORMULA "__builtin_types_compatible_p(@ *, _Atomic @ *)"

#endif
