#include "gen/lowering/probe_run.h"

#include "gen/lowering/lex/error.h"
#include "gen/lowering/objc_compat/designator.h"

GHashTable *create_replacements(void)
{
    return g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
}

static void copy_replacement(void *token, void *text, void *replacements)
{
    g_hash_table_insert(replacements, token, g_strdup(text));
}

GHashTable *copy_unit_replacements(const Lowering *lowering)
{
    GHashTable *copy = create_replacements();
    g_hash_table_foreach(lowering->unit->replacements, copy_replacement, copy);
    return copy;
}

void run_probe(Probe *probe, const Lowering *lowering, GHashTable *replacements,
               const FrontEnd *front_end, LoweringSteps steps)
{
    if (!probe->questions->len)
        return;
    g_autoptr(GHashTable) with_questions = copy_unit_replacements(lowering);
    if (replacements)
        g_hash_table_foreach(replacements, copy_replacement, with_questions);
    probe_write_questions(probe, with_questions);
    g_autoptr(GString) text = steps.emit_c(lowering, with_questions);
    probe_write_end(text);
    g_autoptr(GString) messages = front_end->check_syntax(text, front_end->context);
    if (probe_read_answers(probe, messages->str))
        return;
    /* A missing answer would be taken for an incomplete type. */
    error_at(lowering->source, lowering->source->end - 1,
             "gcc's C front end stopped before the end of this file while zcx asked it for types");
    lowering->source->has_syntax_error = true;
}

void lower_designators(const Lowering *lowering, const FrontEnd *front_end, LoweringSteps steps)
{
    g_auto(Probe) probe = probe_new(lowering->source);
    g_autoptr(GHashTable) questions = ask_designator_values(&probe);
    run_probe(&probe, lowering, nullptr, front_end, steps);
    regroup_designators(lowering->source, &probe, questions, lowering->unit->replacements);
}
