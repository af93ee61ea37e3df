/* A temporary holds a value while cleanups run. Its type may be void behind a typeof, or a struct
 * that has const members and so cannot be assigned. */
#include "gen/lowering/emit/emitter.h"
#include "gen/lowering/lex/error.h"

/* A value that may be void is written twice, once for each case. This bounds the nested copies. */
enum { MAX_VALUE_COPY_COUNT = 256 };

#define IS_VOID "__builtin_types_compatible_p(__zcx_temporary_type_%u, void)"

static bool changes_type(const Source *source, Span attributes)
{
    for (TokenIndex at = attributes.first; at < attributes.end; at++)
        if (token_is_word(source, at, "vector_size") || token_is_word(source, at, "mode") ||
            token_is_word(source, at, "ext_vector_type") ||
            token_is_word(source, at, "matrix_type") || token_is_word(source, at, "address_space"))
            return true;
    return false;
}

/* The typedef can refer to the struct defined at `brace` only if that has a tag. */
static void assign_tag(Emitter *emitter, TokenIndex brace)
{
    GENERATE(brace, "__zcx_tag_%u", brace);
    replace_token(emitter->writer->replacements, brace, g_strdup_printf(" __zcx_tag_%u {", brace));
}

/* The typedef is the declaration of `function` without its parameter list. */
Temporary emit_result_type(Emitter *emitter, const Function *function)
{
    const Source *source = emitter->source;
    Temporary temporary = {.number = ++emitter->last_number,
                           .kind = function->type.result_kind,
                           .is_unassignable = function->is_result_unassignable};
    if (temporary.kind == TYPE_VOID)
        return temporary;
    GENERATE(function->name, "typedef");
    emitter->writer->omits_directives = true; /* a pragma belongs to the function */
    for (TokenIndex at = function->span.first, next; at < function->old_style_declarations;
         at = next) {
        Keyword keyword = token_get_keyword(source, at);
        next = skip_attributes(source, at);
        if (next > at) {
            if (changes_type(source, (Span){at, next}))
                write_tokens(emitter->writer, (Span){at, next});
        } else if (at == function->parameters || token_is(source, at, '{')) {
            next = token_skip(source, at);
            if (token_is(source, at, '{') && !token_is_identifier(source, at - 1))
                assign_tag(emitter, at);
        } else {
            next = keyword == KEYWORD_TYPEOF ? token_skip(source, at + 1) : at + 1;
            if (at == function->name)
                GENERATE(at, "__zcx_temporary_type_%u", temporary.number);
            else if (keyword != KEYWORD_STATIC && keyword != KEYWORD_STORAGE)
                write_tokens(emitter->writer, (Span){at, next});
        }
    }
    GENERATE(function->name, ";");
    emitter->writer->omits_directives = false;
    return temporary;
}

/* The comma drops the type's qualifiers. */
void emit_temporary_declaration(Emitter *emitter, Temporary temporary, TokenIndex anchor)
{
    unsigned n = temporary.number;
    if (temporary.kind != TYPE_VOID)
        GENERATE(anchor,
                 "__typeof__(((void)0, __builtin_choose_expr(" IS_VOID
                 ", 0, *(__zcx_temporary_type_%u *)0))) __zcx_temporary_%u;",
                 n, n, n);
}

static void emit_operand(Emitter *emitter, const Node *parent, Span expression)
{
    GENERATE(expression.first, "(");
    emit_span(emitter, parent, expression);
    GENERATE(expression.end - 1, ")");
}

static void emit_copy_to_temporary(Emitter *emitter, Temporary temporary, TokenIndex anchor)
{
    GENERATE(
        anchor,
        "; __builtin_memcpy((void *)&__zcx_temporary_%u, (const void *)&__zcx_copy_source, sizeof "
        "__zcx_copy_source); })",
        temporary.number);
}

void emit_checked_temporary_store(Emitter *emitter, Temporary temporary, const Node *parent,
                                  Span value)
{
    GENERATE(value.first, "({ __typeof__(__zcx_temporary_%u)", temporary.number);
    write_as_user_text(emitter->writer, value.first, "__zcx_copy_source =");
    emit_span(emitter, parent, value);
    emit_copy_to_temporary(emitter, temporary, value.end - 1);
}

void emit_temporary_store(Emitter *emitter, Temporary temporary, const Node *parent,
                          Span expression)
{
    unsigned n = temporary.number;
    TokenIndex first = expression.first, last = expression.end - 1;
    if (temporary.kind == TYPE_VOID) {
        emit_operand(emitter, parent, expression);
        return;
    }
    unsigned outer_copy_count = emitter->value_copy_count;
    if (temporary.kind == TYPE_UNKNOWN && outer_copy_count == MAX_VALUE_COPY_COUNT) {
        if (!emitter->source->errors->len)
            error_at(emitter->source, first,
                     "more than %u nested values that may be void pass a cleanup; assign the inner "
                     "ones to variables",
                     g_bit_storage(MAX_VALUE_COPY_COUNT) - 1);
        return;
    }
    if (temporary.is_inferred)
        GENERATE(first, "({ __auto_type __zcx_copy_source = ((void)0,");
    else if (temporary.is_unassignable)
        GENERATE(first, "({ __typeof__(__zcx_temporary_%u) __zcx_copy_source = (", n);
    else
        GENERATE(first, "__zcx_temporary_%u = (", n);
    if (temporary.kind == TYPE_UNKNOWN) {
        emitter->value_copy_count *= 2;
        GENERATE(first, "__builtin_choose_expr(" IS_VOID ", (", n);
        emit_operand(emitter, parent, expression);
        GENERATE(last, ", 0),");
    }
    emit_operand(emitter, parent, expression);
    emitter->value_copy_count = outer_copy_count;
    GENERATE(last, temporary.kind == TYPE_UNKNOWN ? "))" : ")");
    if (temporary.is_unassignable)
        emit_copy_to_temporary(emitter, temporary, last);
}

void emit_temporary_load(Emitter *emitter, Temporary temporary, TokenIndex anchor)
{
    if (temporary.kind == TYPE_UNKNOWN)
        GENERATE(anchor, "__builtin_choose_expr(" IS_VOID ", (void)0, __zcx_temporary_%u)",
                 temporary.number, temporary.number);
    else if (temporary.kind != TYPE_VOID)
        GENERATE(anchor, "__zcx_temporary_%u", temporary.number);
}
