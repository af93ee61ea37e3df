/*   unit ─ questions ─ C front end ─ answers ─ rewritten text ─ C front end, on both ─ comparison
 */
#include "gen/lowering/atomics.h"

#include "gen/lowering/emit/atomic_operator.h"
#include "gen/lowering/lex/error.h"
#include "gen/lowering/objc_compat/atomic_query.h"
#include "gen/lowering/objc_compat/atomic_type.h"

static GString *rewrite_unit(const Lowering *original, const FrontEnd *front_end,
                             LoweringSteps steps)
{
    const TranslationUnit *unit = original->unit;
    g_auto(Probe) probe = probe_new(unit->source);
    g_autoptr(GHashTable) replacements = create_replacements();
    g_autoptr(GArray) queries = ask_type_queries(&probe, unit);
    g_autoptr(GArray) types = ask_atomic_alignments(&probe, replacements);
    g_autoptr(GArray) access_types = ask_access_types(&probe, unit);
    run_probe(&probe, original, replacements, front_end, steps);

    bool raises_alignment = remove_atomic_keywords(&probe, types, replacements);
    apply_type_queries(unit->source, &probe, queries, raises_alignment, replacements);
    g_autoptr(GArray) accesses = select_atomic_accesses(&probe, unit, access_types);
    return emit_atomic_operators(unit, accesses, replacements);
}

/* Adds `step` for each atomic operation in `gimple` to the count of its "file:line", or of "".
 * Returns the sum. A loop counts once, for its load. */
static int count_operations(GHashTable *counts, const char *gimple, int step)
{
    g_autoptr(GRegex) call = g_regex_new(
        "^ *(?:\\[(.*?:\\d+):\\d+[^]]*\\] )?.*\\b(__atomic_)(?!compare|feraise)\\w+ \\(",
        G_REGEX_RAW | G_REGEX_MULTILINE, 0, nullptr);
    g_autoptr(GMatchInfo) match = nullptr;
    int sum = 0;
    for (g_regex_match(call, gimple, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, nullptr), sum += step) {
        char *location = g_match_info_fetch(match, 1);
        g_hash_table_insert(
            counts, location,
            GINT_TO_POINTER(GPOINTER_TO_INT(g_hash_table_lookup(counts, location)) + step));
    }
    return sum;
}

/* The lines of one operation may differ between the dumps, so only the total decides. */
static void refuse_lost_operations(Source *source, const char *before, const char *after)
{
    static const char message[] =
        "with gcc, in a file with annotations, zcx cannot keep this access to an _Atomic object "
        "atomic; write atomic_load, atomic_store or the like in a statement of its own";
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    if (count_operations(counts, before, 1) + count_operations(counts, after, -1) <= 0)
        return;
    for (TokenIndex at = 1; at < source->end; at++) {
        const Token *token = &source->tokens[at];
        if (token->line == token[-1].line && token->file == token[-1].file)
            continue;
        g_autofree char *path = get_token_path(source, token);
        /* A pragma has no token, so the line before is looked up too. */
        for (uint32_t line = token->line - (token->pragmas != 0); line <= token->line; line++) {
            g_autofree char *location = g_strdup_printf("%s:%u", path, line);
            if (GPOINTER_TO_INT(g_hash_table_lookup(counts, location)) > 0 &&
                g_hash_table_remove(counts, location))
                error_at(source, at, message);
        }
    }
    if (!source->errors->len)
        error_at(source, source->end, message);
}

/* The scanner and the probe can miss an access, so the C front end has the last word. */
static void compare_operations(const Lowering *original, const Lowering *rewritten,
                               const char *path, const FrontEnd *front_end, LoweringSteps steps)
{
    g_autoptr(GHashTable) original_replacements = copy_unit_replacements(original),
                          rewritten_replacements = copy_unit_replacements(rewritten);
    g_autoptr(GString) before = steps.emit_c(original, original_replacements),
                       after = steps.emit_c(rewritten, rewritten_replacements);
    GString *dumps[2];
    g_autoptr(GString) failure =
        front_end->dump_gimple((GString *[]){before, after}, dumps, front_end->context);
    if (failure) {
        g_string_prepend(failure, "with gcc, this file cannot be compiled with built-ins in place "
                                  "of its _Atomic types:\n");
        add_file_error(original->source, path, g_strchomp(failure->str));
        original->source->has_syntax_error = true;
    } else {
        refuse_lost_operations(original->source, dumps[0]->str, dumps[1]->str);
    }
    g_string_free(dumps[0], true);
    g_string_free(dumps[1], true);
}

Lowering *lower_atomics(Lowering *original, const char *path, const FrontEnd *front_end,
                        LoweringSteps steps)
{
    g_autoptr(GString) text = rewrite_unit(original, front_end, steps);
    if (text->len >= SOURCE_MAX_LENGTH)
        add_file_error(original->source, path, "it is too large once its _Atomic is rewritten");
    if (original->source->errors->len)
        return original;
    Lowering *rewritten = steps.analyze(text->str, text->len, path);
    g_ptr_array_add(rewritten->unit->memory, g_string_free(g_steal_pointer(&text), false));
    if (!rewritten->source->errors->len)
        compare_operations(original, rewritten, path, front_end, steps);
    bool has_failed = original->source->errors->len;
    lowering_free(has_failed ? rewritten : original);
    return has_failed ? original : rewritten;
}
