/* zcx_jump and zcx_when: a goto, with a variable before the try for each value that it carries. */
#include "gen/lowering/emit/emitter.h"

/* The temporaries of `clause` have the numbers that follow its own. */
static Temporary get_parameter_temporary(const Emitter *emitter, const Node *clause, unsigned index)
{
    /* Copied as bytes, since the type may be a struct with const members. */
    return (Temporary){.number = emitter_get_number(emitter, clause) + 1 + index,
                       .kind = TYPE_STRUCT,
                       .is_unassignable = true};
}

void emit_when_slots(Emitter *emitter, const Node *try)
{
    for (const Node *clause = try->first_child; clause; clause = clause->next) {
        if (clause->kind != NODE_WHEN)
            continue;
        emitter_assign_number(emitter, clause);
        emitter->last_number += clause->when_clause.parameters->len;
        for (unsigned i = 0; i < clause->when_clause.parameters->len; i++) {
            WhenParameter parameter =
                g_array_index(clause->when_clause.parameters, WhenParameter, i);
            Temporary temporary = get_parameter_temporary(emitter, clause, i);
            GENERATE(clause->keyword, "typedef");
            write_tokens(emitter->writer, (Span){parameter.declaration.first, parameter.name});
            GENERATE(clause->keyword, "__zcx_temporary_type_%u", temporary.number);
            write_tokens(emitter->writer, (Span){parameter.name + 1, parameter.declaration.end});
            GENERATE(clause->keyword, ";");
            emit_temporary_declaration(emitter, temporary, clause->keyword);
        }
    }
}

void emit_when_clauses(Emitter *emitter, const Node *try)
{
    for (const Node *clause = try->first_child; clause; clause = clause->next) {
        if (clause->kind != NODE_WHEN)
            continue;
        GENERATE(clause->keyword, "if (0) { __zcx_target_%u: {",
                 emitter_get_number(emitter, clause));
        write_gap(emitter->writer, clause->keyword);
        for (unsigned i = 0; i < clause->when_clause.parameters->len; i++) {
            unsigned n = get_parameter_temporary(emitter, clause, i).number;
            GENERATE(clause->keyword, "__typeof__(__zcx_temporary_%u)", n);
            TokenIndex name = g_array_index(clause->when_clause.parameters, WhenParameter, i).name;
            write_tokens(emitter->writer, (Span){name, name + 1});
            GENERATE(clause->keyword, "__attribute__((__unused__)) = __zcx_temporary_%u;", n);
        }
        emit_span(emitter, clause, clause->span);
        GENERATE(clause->span.end - 1, "} }");
    }
}

void emit_static_jump(Emitter *emitter, const Node *jump)
{
    write_gap(emitter->writer, jump->keyword);
    GENERATE(jump->keyword, "({");
    for (unsigned i = 0; i < jump->jump.values->len && !emitter->is_unevaluated; i++) {
        emit_checked_temporary_store(emitter,
                                     get_parameter_temporary(emitter, jump->jump.clause, i), jump,
                                     g_array_index(jump->jump.values, Span, i));
        GENERATE(jump->keyword, ";");
    }
    if (!emitter->is_unevaluated)
        emit_onward_jump(emitter, jump, jump->keyword);
    GENERATE(jump->keyword, "(void)0; })");
}
