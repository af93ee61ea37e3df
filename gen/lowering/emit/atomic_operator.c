/* `object += operand`, where no built-in does it in one step, becomes:
 *
 *   ({ auto value = operand; auto address = &object; T old, new;
 *      __atomic_load(address, &old);
 *      do new = old + value; while (!__atomic_compare_exchange(address, &old, &new));
 *      new; })
 */
#include "gen/lowering/emit/atomic_operator.h"

#include "gen/lowering/emit/writer.h"
#include "gen/lowering/lex/error.h"
#include "gen/lowering/lex/pragma.h"
#include "gen/lowering/objc_compat/probe.h"

#define SEQ_CST "5"
#define VALUE "__zcx_atomic_value"
#define ADDRESS "__zcx_atomic_address"
#define OLD "__zcx_atomic_old"
#define NEW "__zcx_atomic_new"
#define OBJECT_TYPE "__typeof_unqual__(*" ADDRESS ")"

/* Each level writes its operands twice. */
enum { MAX_BOX_DEPTH = 8 };

typedef struct {
    Writer writer;
    const TranslationUnit *unit;
    const GArray *accesses;
    GHashTable
        *first_indices; /* from a TokenIndex to 1 + that of the first access starting there */
    unsigned box_depth;
    unsigned box_count;
} OperatorWriter;

#define GENERATE(...) write_generated(&output->writer, get_anchor(atomic), __VA_ARGS__)

static TokenIndex get_anchor(const AtomicAccess *atomic)
{
    return atomic->access.operator_token ? atomic->access.operator_token
                                         : atomic->access.span.first;
}

static const AtomicAccess *get_access(const OperatorWriter *output, unsigned index)
{
    return index < output->accesses->len ? &g_array_index(output->accesses, AtomicAccess, index)
                                         : nullptr;
}

static void write_access(OperatorWriter *output, const AtomicAccess *atomic);

/* The outermost access that starts at `at`, is inside `outer`, if any, and ends by `end`. */
static const AtomicAccess *find_access(const OperatorWriter *output, const AtomicAccess *outer,
                                       TokenIndex at, TokenIndex end)
{
    unsigned number =
        GPOINTER_TO_UINT(g_hash_table_lookup(output->first_indices, GUINT_TO_POINTER(at)));
    if (outer && outer->access.span.first == at)
        number = (unsigned)(outer - get_access(output, 0)) + 2;
    const AtomicAccess *found = number ? get_access(output, number - 1) : nullptr;
    /* An empty replacement means that the text around the access is gone. */
    const char *replacement =
        g_hash_table_lookup(output->writer.replacements, GUINT_TO_POINTER(at));
    return found && found->access.span.first == at && found->access.span.end <= end &&
                   !(replacement && !*replacement)
               ? found
               : nullptr;
}

/* The directives before an access come before all of its text. */
static void write_operand(OperatorWriter *output, const AtomicAccess *outer, Span span)
{
    for (TokenIndex at = span.first; at < span.end;) {
        if (at != outer->access.span.first)
            write_gap(&output->writer, at);
        const AtomicAccess *inner = find_access(output, outer, at, span.end);
        if (inner)
            write_access(output, inner);
        else
            write_tokens_without_directives(&output->writer, (Span){at, at + 1});
        at = inner ? inner->access.span.end : at + 1;
    }
}

static void write_address(OperatorWriter *output, const AtomicAccess *atomic)
{
    GENERATE("&(");
    write_operand(output, atomic, atomic->access.object);
    GENERATE(")");
}

/* The comma makes a value of a bit-field, an array or a function. The conditional widens it
 * without the rounding of a cast. */
static void write_value(OperatorWriter *output, const AtomicAccess *atomic)
{
    if (atomic->operand_type)
        GENERATE("1 ?");
    GENERATE("((void)0,");
    write_operand(output, atomic, atomic->access.operand);
    GENERATE(")");
    if (atomic->operand_type)
        GENERATE(": (%s)0", atomic->operand_type);
}

/* ---- Evaluating the operands, the right one first ---- */

/* These need no temporary, so they may stand in a parameter's array bound too. */
static bool is_single_call(const AtomicAccess *atomic)
{
    TypeClass type = atomic->object_class;
    if (atomic->access.kind == ACCESS_LOAD)
        return type == CLASS_INTEGER || type == CLASS_ENUM || type == CLASS_POINTER;
    return type == CLASS_INTEGER && atomic->fetch_operation && atomic->access.is_in_parameter;
}

/* A statement expression would end the lifetime of a compound literal in the operands. */
static bool needs_box(const Source *source, const AtomicAccess *atomic)
{
    return !is_single_call(atomic) && span_has_compound_literal(source, atomic->access.span);
}

/* Declares the pointer to the box at the start of the enclosing block. The threads of an OpenMP
 * construct inside that block would share an automatic one. */
static void declare_box_pointer(const OperatorWriter *output, const AtomicAccess *atomic)
{
    const Source *source = output->unit->source;
    TokenIndex at = atomic->access.span.first;
    do
        at = source->tokens[at].enclosing;
    while (at && (!token_is(source, at, '{') || output->unit->lvalues->is_scanned[at]));
    if (!at)
        return;
    bool is_shared =
        find_pragma(source, (Span){at, atomic->access.span.first + 1}, PRAGMA_CONSTRUCT);
    while (token_get_keyword(source, at + 1) == KEYWORD_LOCAL_LABEL)
        at = token_find(source, at + 1, ";");
    g_autofree char *declaration = g_strdup_printf(
        "%svoid *__zcx_box_%u;", is_shared ? "static __thread " : "", get_anchor(atomic));
    wrap_tokens(source, output->writer.replacements, (Span){at, at + 1}, "", declaration);
}

/* Evaluates the operands into a compound literal, the box, outside the statement expression. */
static void write_boxed_operands(OperatorWriter *output, const AtomicAccess *atomic)
{
    bool has_value = atomic->access.kind >= ACCESS_STORE;
    unsigned pointer = get_anchor(atomic), tag = ++output->box_count;
    if (output->box_depth == MAX_BOX_DEPTH) {
        if (!output->unit->source->errors->len)
            error_at(output->unit->source, get_anchor(atomic),
                     "more than %d nested operators on atomic objects contain a compound literal; "
                     "assign the inner ones to variables",
                     MAX_BOX_DEPTH);
        return;
    }
    output->box_depth++;
    GENERATE("(__zcx_box_%u = (void *)&(struct __zcx_operands_%u {", pointer, tag);
    if (has_value) {
        GENERATE("__typeof__(");
        write_value(output, atomic);
        GENERATE(") " VALUE ";");
    }
    GENERATE("__typeof__(");
    write_address(output, atomic);
    GENERATE(") " ADDRESS "; }){");
    if (has_value) {
        write_value(output, atomic);
        GENERATE(",");
    }
    write_address(output, atomic);
    GENERATE("}, ({ struct __zcx_operands_%u *__zcx_box = __zcx_box_%u;", tag, pointer);
    if (has_value)
        GENERATE("__auto_type " VALUE " = __zcx_box->" VALUE ";");
    GENERATE("__auto_type " ADDRESS " = __zcx_box->" ADDRESS ";");
    output->box_depth--;
}

static void write_operands(OperatorWriter *output, const AtomicAccess *atomic)
{
    GENERATE("(({");
    if (atomic->access.kind >= ACCESS_STORE) {
        GENERATE("__auto_type " VALUE " =");
        write_value(output, atomic);
        GENERATE(";");
    }
    GENERATE("__auto_type " ADDRESS " =");
    write_address(output, atomic);
    GENERATE(";");
}

/* ---- The floating-point environment ----
 * Only the iteration that succeeds may raise an exception. This is what each target's
 * TARGET_ATOMIC_ASSIGN_EXPAND_FENV builds. */

typedef enum { PHASE_HOLD, PHASE_CLEAR, PHASE_UPDATE, PHASE_COUNT } EnvironmentPhase;

typedef struct {
    const char *phases[PHASE_COUNT];
    const char *raised; /* an expression for the exceptions, after PHASE_UPDATE */
} FloatingUnit;

/* The names of gcc's x87 built-ins end in a space, so no program can call them. */
#define X87_CLOBBERS                                                                        \
    "\"st\", \"st(1)\", \"st(2)\", \"st(3)\", \"st(4)\", \"st(5)\", \"st(6)\", \"st(7)\", " \
    "\"memory\""

static const FloatingUnit x87_unit = {
    {"struct { int words[7]; } __zcx_x87;"
     " __asm__ __volatile__(\"fnstenv %0\" : \"=m\"(__zcx_x87) : : " X87_CLOBBERS ");"
     " __asm__ __volatile__(\"fnclex\" : :);",
     "__asm__ __volatile__(\"fnclex\" : :);",
     "unsigned short __zcx_status; __asm__ __volatile__(\"fnstsw %0\" : \"=a\"(__zcx_status));"
     " __asm__ __volatile__(\"fldenv %0\" : : \"m\"(__zcx_x87) : " X87_CLOBBERS ");"},
    "__zcx_status"};

static const FloatingUnit sse_unit = {
    {"unsigned __zcx_mxcsr = __builtin_ia32_stmxcsr(), __zcx_masked = __zcx_mxcsr | 0x1f80;"
     " __zcx_masked &= 0xffffffc0; __builtin_ia32_ldmxcsr(__zcx_masked);",
     "__builtin_ia32_ldmxcsr(__zcx_masked);",
     "int __zcx_flags = (int)__builtin_ia32_stmxcsr(); __builtin_ia32_ldmxcsr(__zcx_mxcsr);"},
    "__zcx_flags"};

static const FloatingUnit aarch64_unit = {{"unsigned __zcx_fpcr = __builtin_aarch64_get_fpcr(), "
                                           "__zcx_fpsr = __builtin_aarch64_get_fpsr();"
                                           " __builtin_aarch64_set_fpcr(__zcx_fpcr & ~0x1f00U);"
                                           " __builtin_aarch64_set_fpsr(__zcx_fpsr & ~0x1fU);",
                                           "__builtin_aarch64_set_fpsr(__zcx_fpsr & ~0x1fU);",
                                           "int __zcx_flags = (int)__builtin_aarch64_get_fpsr(); "
                                           "__builtin_aarch64_set_fpsr(__zcx_fpsr);"},
                                          "__zcx_flags"};

static void write_environment(OperatorWriter *output, const AtomicAccess *atomic,
                              EnvironmentPhase phase)
{
    const Source *source = output->unit->source;
    if (!atomic->is_floating || source_find_name(source, "__zcx_without_trapping_math"))
        return;
    const FloatingUnit *units[2];
    size_t unit_count = 0;
    if (source->dialect.is_x86_64 && !source_find_name(source, "__zcx_without_x87"))
        units[unit_count++] = &x87_unit;
    if (!source_find_name(source, "__zcx_without_sse_math"))
        units[unit_count++] = source->dialect.is_x86_64 ? &sse_unit : &aarch64_unit;
    for (size_t i = 0; i < unit_count; i++)
        GENERATE("%s", units[i]->phases[phase]);
    if (phase == PHASE_UPDATE && unit_count)
        GENERATE("__atomic_feraiseexcept(%s | %s);", units[0]->raised,
                 unit_count == 2 ? units[1]->raised : "0");
}

/* ---- The operations ---- */

static void write_fetch_name(OperatorWriter *output, const AtomicAccess *atomic)
{
    if (atomic->access.kind == ACCESS_POSTFIX_STEP)
        GENERATE("__atomic_fetch_%s(", atomic->fetch_operation);
    else
        GENERATE("__atomic_%s_fetch(", atomic->fetch_operation);
}

static void write_single_call(OperatorWriter *output, const AtomicAccess *atomic)
{
    if (atomic->access.kind == ACCESS_LOAD)
        GENERATE("__atomic_load_n(");
    else
        write_fetch_name(output, atomic);
    write_address(output, atomic);
    if (atomic->access.kind == ACCESS_UPDATE) {
        GENERATE(",");
        write_value(output, atomic);
    } else if (atomic->access.kind != ACCESS_LOAD) {
        GENERATE(", 1");
    }
    GENERATE(", " SEQ_CST ")");
}

/* The built-ins add bytes to a pointer. */
static void write_fetch(OperatorWriter *output, const AtomicAccess *atomic)
{
    write_fetch_name(output, atomic);
    GENERATE(ADDRESS ", %s " VALUE ", " SEQ_CST ");",
             atomic->object_class == CLASS_POINTER ? "(long)sizeof *(" OBJECT_TYPE ")0 * (long)"
                                                   : "");
}

/* The value of a null pointer constant converts only with a cast. */
static void write_store(OperatorWriter *output, const AtomicAccess *atomic)
{
    TypeClass type = atomic->object_class;
    if (type == CLASS_STRUCT || type == CLASS_UNION)
        GENERATE("__atomic_store(" ADDRESS ", &" VALUE ", " SEQ_CST "); " VALUE ";");
    else
        GENERATE(OBJECT_TYPE " " NEW " = %s " VALUE "; __atomic_store(" ADDRESS ", &" NEW
                             ", " SEQ_CST "); " NEW ";",
                 type == CLASS_POINTER ? "(" OBJECT_TYPE ")" : "");
}

static void write_load(OperatorWriter *output, const AtomicAccess *atomic)
{
    GENERATE(OBJECT_TYPE " " OLD "; __atomic_load(" ADDRESS ", &" OLD ", " SEQ_CST ");");
}

static void write_loop(OperatorWriter *output, const AtomicAccess *atomic)
{
    const Source *source = output->unit->source;
    const Token *operator_token = &source->tokens[atomic->access.operator_token];
    write_load(output, atomic);
    GENERATE(OBJECT_TYPE " " NEW ";");
    write_environment(output, atomic, PHASE_HOLD);
    GENERATE("for (;;) { " NEW " = " OLD " %.*s " VALUE "; if (__atomic_compare_exchange(" ADDRESS
             ", &" OLD ", &" NEW ", 0, " SEQ_CST ", " SEQ_CST ")) break;",
             (int)operator_token->length - 1, source->text + operator_token->offset);
    write_environment(output, atomic, PHASE_CLEAR);
    GENERATE("}");
    write_environment(output, atomic, PHASE_UPDATE);
    GENERATE(atomic->access.kind == ACCESS_POSTFIX_STEP ? OLD ";" : NEW ";");
}

static void write_access(OperatorWriter *output, const AtomicAccess *atomic)
{
    AccessKind kind = atomic->access.kind;
    if (is_single_call(atomic)) {
        write_single_call(output, atomic);
        return;
    }
    if (atomic->access.is_in_parameter) {
        error_at(output->unit->source, get_anchor(atomic),
                 "with gcc, in a file with annotations, this access to an _Atomic object cannot "
                 "stand in a parameter's type; move it into the function's body");
        return;
    }
    if (needs_box(output->unit->source, atomic))
        write_boxed_operands(output, atomic);
    else
        write_operands(output, atomic);
    if (kind == ACCESS_PREFIX_STEP || kind == ACCESS_POSTFIX_STEP)
        GENERATE("const int " VALUE " = 1;");
    if (kind == ACCESS_LOAD) {
        write_load(output, atomic);
        GENERATE(OLD ";");
    } else if (kind == ACCESS_STORE) {
        write_store(output, atomic);
    } else if (atomic->fetch_operation) {
        write_fetch(output, atomic);
    } else {
        write_loop(output, atomic);
    }
    GENERATE("}))");
}

GString *emit_atomic_operators(const TranslationUnit *unit, const GArray *accesses,
                               GHashTable *replacements)
{
    const Source *source = unit->source;
    g_autoptr(GHashTable) first_indices = g_hash_table_new(nullptr, nullptr);
    OperatorWriter output = {.writer = {.source = source,
                                        .text = g_string_sized_new(source->length),
                                        .replacements = replacements,
                                        .file = UINT32_MAX},
                             .unit = unit,
                             .accesses = accesses,
                             .first_indices = first_indices};
    for (unsigned i = accesses->len; i-- > 0;) {
        const AtomicAccess *atomic = get_access(&output, i);
        g_hash_table_insert(first_indices, GUINT_TO_POINTER(atomic->access.span.first),
                            GUINT_TO_POINTER(i + 1));
        if (needs_box(source, atomic))
            declare_box_pointer(&output, atomic);
    }
    for (TokenIndex at = 1; at <= source->end;) {
        const AtomicAccess *atomic = find_access(&output, nullptr, at, source->end);
        if (!atomic) {
            write_verbatim(&output.writer, (Span){at, at + 1});
            at++;
            continue;
        }
        write_markers_before(&output.writer, at);
        write_gap(&output.writer, at);
        write_access(&output, atomic);
        at = atomic->access.span.end;
        write_as_user_text(&output.writer, at - 1, "");
    }
    return g_string_append_c(output.writer.text, '\n');
}
