#include "gen/lowering/objc_compat/atomic_access.h"

typedef struct {
    QuestionNumber object, operand;
} AccessQuestions;

/* What an answer tells apart within a TypeClass. */
typedef enum { DETAIL_NONE, DETAIL_VOID_POINTER, DETAIL_HALF, DETAIL_FLOAT } Detail;

typedef struct {
    bool is_atomic;
    bool is_floating; /* real, or a complex or vector type of reals */
    Detail detail;
    TypeClass type_class;
} TypeFacts;

/* Both alternatives of __builtin_choose_expr must be valid, so it selects the operand instead. */
#define VALUE_IF(type_class, other) \
    "__builtin_choose_expr(__builtin_classify_type(@) == " #type_class ", *(@ *)0, " other ")"
#define IS_REAL(operand) "(__builtin_classify_type(__typeof__(" operand ")) == 8)"

/* clang-format off */
static const char type_formula[] =
    IS_ATOMIC_FORMULA
    " | (" IS_REAL("@") " | " IS_REAL("__real__ " VALUE_IF(9, "0")) " | "
        IS_REAL(VALUE_IF(19, "\"\"") "[0]") ") << 1"
    " | _Generic(*(@ *)0, void *: 1, const void *: 1, volatile void *: 1, const volatile void *: 1,"
        " _Float16: 2, __bf16: 2, float: 3, double: 3, default: 0) << 2"
    " | __builtin_classify_type(@) << 4";
/* clang-format on */
static_assert(CLASS_REAL == 8 && CLASS_COMPLEX == 9 && CLASS_VECTOR == 19);

static TypeFacts get_type_facts(const Probe *probe, QuestionNumber question)
{
    int answer = MAX(probe_get_answer(probe, question), 0);
    TypeClass type_class = (TypeClass)(answer >> 4);
    return (TypeFacts){answer & 1 && type_class != CLASS_ARRAY && type_class != CLASS_FUNCTION,
                       answer & 2, (Detail)(answer >> 2 & 3), type_class};
}

GArray *ask_access_types(Probe *probe, const TranslationUnit *unit)
{
    const GArray *accesses = unit->lvalues->accesses;
    GArray *records = g_array_new(false, true, sizeof(AccessQuestions));
    g_array_set_size(records, accesses->len);
    /* typeof refuses a bit-field, and its error would spread to the enclosing expression. */
    for (unsigned i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);
        g_array_index(records, AccessQuestions, i).object =
            access->may_be_bit_field
                ? probe_ask_with_copy(probe, SUBJECT_EXPRESSION, access->object, access->object,
                                      type_formula)
                : probe_ask(probe, SUBJECT_LVALUE, access->object, type_formula);
    }
    for (unsigned i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);
        if (access->kind >= ACCESS_STORE)
            g_array_index(records, AccessQuestions, i).operand =
                probe_ask(probe, SUBJECT_VALUE, access->operand, type_formula);
    }
    return records;
}

/* As build_atomic_assign in gcc's c-typeck.cc. bool, enum and _BitInt are classes of their own. */
static const char *select_fetch_operation(const Source *source, const Access *access,
                                          TypeFacts object, TypeFacts operand)
{
    static const char *const operations[128] = {
        ['+'] = "add", ['-'] = "sub", ['&'] = "and", ['|'] = "or", ['^'] = "xor"};
    if (access->kind == ACCESS_LOAD || object.detail == DETAIL_VOID_POINTER ||
        (object.type_class != CLASS_INTEGER && object.type_class != CLASS_POINTER) ||
        (access->kind >= ACCESS_STORE && operand.type_class != CLASS_INTEGER))
        return nullptr;
    return operations[source->text[source->tokens[access->operator_token].offset] & 127];
}

static const char *select_operand_type(const Source *source, Span span, TypeFacts operand)
{
    if (span.end == span.first + 1 && token_is_identifier(source, span.first))
        return nullptr;
    if (operand.detail >= DETAIL_HALF && source_find_name(source, "__zcx_evaluates_as_long_double"))
        return "long double";
    return operand.detail == DETAIL_HALF &&
                   !source_find_name(source, "__zcx_without_excess_precision")
               ? "float"
               : nullptr;
}

static int compare_positions(const void *left, const void *right)
{
    Span a = ((const AtomicAccess *)left)->access.span,
         b = ((const AtomicAccess *)right)->access.span;
    return a.first != b.first ? (int)a.first - (int)b.first : (int)b.end - (int)a.end;
}

GArray *select_atomic_accesses(const Probe *probe, const TranslationUnit *unit,
                               const GArray *records)
{
    GArray *selected = g_array_new(false, false, sizeof(AtomicAccess));
    for (unsigned i = 0; i < records->len; i++) {
        const Access *access = &g_array_index(unit->lvalues->accesses, Access, i);
        const AccessQuestions *questions = &g_array_index(records, AccessQuestions, i);
        TypeFacts object = get_type_facts(probe, questions->object),
                  operand = get_type_facts(probe, questions->operand);
        AtomicAccess atomic = {*access, object.type_class,
                               select_fetch_operation(unit->source, access, object, operand),
                               select_operand_type(unit->source, access->operand, operand),
                               object.is_floating || operand.is_floating};
        if (object.is_atomic)
            g_array_append_val(selected, atomic);
    }
    g_array_sort(selected, compare_positions);
    return selected;
}
