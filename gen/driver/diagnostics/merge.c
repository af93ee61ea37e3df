#include "gen/driver/diagnostics/merge.h"

#include <string.h>

#include "gen/driver/command/options.h"
#include "gen/lowering/lex/error.h"

static bool has_identical(const Report *report, const Diagnostic *diagnostic)
{
    return report && g_hash_table_contains(report->by_identity, diagnostic->identity);
}

/* Finds `diagnostic`, which belongs to `owner`, with another message: one of `report` that has the
 * same key and that `owner` lacks. Messages hold columns, sizes and the kind of a conversion. */
static const Diagnostic *find_variant(const Report *report, const Diagnostic *diagnostic,
                                      const Report *owner)
{
    const GPtrArray *candidates =
        report ? g_hash_table_lookup(report->by_key, diagnostic->key) : nullptr;
    for (unsigned i = 0; candidates && i < candidates->len; i++)
        if (!has_identical(owner, candidates->pdata[i]))
            return candidates->pdata[i];
    return nullptr;
}

static bool has_counterpart(const Report *report, const Diagnostic *diagnostic, const Report *owner)
{
    return has_identical(report, diagnostic) || find_variant(report, diagnostic, owner);
}

static bool names_generated_code(const Diagnostic *diagnostic)
{
    return strstr(diagnostic->message, "__zcx_") != nullptr;
}

bool is_user_diagnostic(const Report *report, const Diagnostic *diagnostic)
{
    return g_hash_table_lookup(report->by_identity, diagnostic->identity) == diagnostic &&
           (is_hard_error(diagnostic) || (diagnostic->line && !names_generated_code(diagnostic)));
}

/* Only the text has the macro backtrace. */
static bool expands_zcx_statement(const Diagnostic *diagnostic)
{
    return strstr(diagnostic->text->str, "zcx/stand_ins.h") ||
           strstr(diagnostic->text->str, "zcx/CException.h");
}

/* For a diagnostic of `source`. */
static bool comes_from_stand_in(const Reports *reports, const Diagnostic *diagnostic)
{
    const Diagnostic *variant = find_variant(reports->lowered, diagnostic, reports->source);
    if (has_identical(reports->lowered, diagnostic) || (variant && names_generated_code(variant)))
        return false;
    /* The preprocessor's warnings on zcx's macros: on __COUNTER__, or an empty argument in C89. */
    if (reports->preprocessed && !is_hard_error(diagnostic) && expands_zcx_statement(diagnostic) &&
        !has_counterpart(reports->preprocessed, diagnostic, reports->source))
        return true;
    /* Error recovery differs between the texts, so hard errors do not pair up. */
    if (is_hard_error(diagnostic) && reports->plain)
        return !has_identical(reports->erased, diagnostic) &&
               !has_hard_error(reports->plain->diagnostics) &&
               !has_hard_error(reports->lowered->diagnostics) &&
               has_counterpart(reports->preprocessed, diagnostic, reports->source);
    return reports->preprocessed &&
           (has_counterpart(reports->preprocessed, diagnostic, reports->source) ||
            matches_any(diagnostic->option, reports->inexact_warnings)) &&
           !has_counterpart(reports->plain, diagnostic, reports->source) &&
           !has_identical(reports->erased, diagnostic);
}

/* For a diagnostic of `lowered`. */
static bool is_unexplained(const Reports *reports, const Diagnostic *diagnostic)
{
    if (has_identical(reports->source, diagnostic) ||
        has_identical(reports->preprocessed, diagnostic) ||
        g_hash_table_contains(reports->spurious, diagnostic->identity))
        return false;
    const Diagnostic *variant = find_variant(reports->source, diagnostic, reports->lowered);
    return variant ? comes_from_stand_in(reports, variant)
                   : !find_variant(reports->preprocessed, diagnostic, reports->lowered);
}

static bool is_subset(const Report *report, const Report *other)
{
    for (unsigned i = 0; i < report->diagnostics->len; i++)
        if (!has_identical(other, report->diagnostics->pdata[i]))
            return false;
    return true;
}

bool reports_agree(const Reports *reports)
{
    return is_subset(reports->source, reports->lowered) &&
           is_subset(reports->lowered, reports->source);
}

bool has_unexplained_diagnostic(const Reports *reports)
{
    for (unsigned i = 0; i < reports->source->diagnostics->len; i++) {
        const Diagnostic *diagnostic = reports->source->diagnostics->pdata[i];
        if (is_hard_error(diagnostic) && !comes_from_stand_in(reports, diagnostic))
            return false;
    }
    for (unsigned i = 0; i < reports->lowered->diagnostics->len; i++)
        if (is_unexplained(reports, reports->lowered->diagnostics->pdata[i]))
            return true;
    return false;
}

bool needs_confirmation(const Reports *reports)
{
    for (unsigned i = 0; !reports->plain && i < reports->source->diagnostics->len; i++)
        if (comes_from_stand_in(reports, reports->source->diagnostics->pdata[i]))
            return true;
    return false;
}

void mark_spurious_diagnostics(const Reports *reports, const Report *source,
                               const Report *preprocessed)
{
    for (unsigned i = 0; i < preprocessed->diagnostics->len; i++) {
        const Diagnostic *diagnostic = preprocessed->diagnostics->pdata[i];
        if (!has_counterpart(source, diagnostic, preprocessed))
            g_hash_table_add(reports->spurious, g_strdup(diagnostic->identity));
    }
}

static GHashTable *find_static_jump_lines(const Source *source)
{
    GHashTable *lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (TokenIndex at = 1, end = 0; at < source->end; at++) {
        if (token_get_keyword(source, at) == KEYWORD_JUMP)
            end = MAX(end, token_skip(source, at + 1));
        if (at < end) {
            g_autofree char *path = get_token_path(source, &source->tokens[at]);
            g_hash_table_add(lines, g_strdup_printf("%s:%u", path, source->tokens[at].line));
        }
    }
    return lines;
}

void mark_lowering_diagnostics(const Reports *reports, const Report *parsed, const Source *source)
{
    g_autoptr(GHashTable) jump_lines = find_static_jump_lines(source);
    for (unsigned i = 0; i < parsed->diagnostics->len; i++) {
        const Diagnostic *diagnostic = parsed->diagnostics->pdata[i];
        g_autofree char *line = g_strdup_printf("%s:%u", diagnostic->path, diagnostic->line);
        if (!is_hard_error(diagnostic) && !has_identical(reports->erased, diagnostic) &&
            !g_hash_table_contains(jump_lines, line))
            g_hash_table_add(reports->spurious, g_strdup(diagnostic->identity));
    }
}

/* The first index from `start` on whose diagnostic is not on an earlier line of the same file. */
static unsigned skip_earlier_lines(const GPtrArray *merged, unsigned start,
                                   const Diagnostic *diagnostic)
{
    for (; start < merged->len; start++) {
        const Diagnostic *other = merged->pdata[start];
        if (!g_str_equal(other->path, diagnostic->path) || other->line > diagnostic->line)
            break;
    }
    return start;
}

/* Each goes after the last diagnostic that precedes it in `lowered` and is in `merged` too. */
static void insert_lowered_diagnostics(const Reports *reports, GPtrArray *merged)
{
    unsigned position = 0;
    for (unsigned i = 0; i < reports->lowered->diagnostics->len; i++) {
        Diagnostic *diagnostic = reports->lowered->diagnostics->pdata[i];
        const Diagnostic *original =
            g_hash_table_lookup(reports->source->by_identity, diagnostic->identity);
        unsigned index;
        if (original && g_ptr_array_find(merged, original, &index)) {
            position = MAX(position, index + 1);
        } else if (is_user_diagnostic(reports->lowered, diagnostic) &&
                   is_unexplained(reports, diagnostic)) {
            position = skip_earlier_lines(merged, position, diagnostic);
            g_ptr_array_insert(merged, (int)position++, diagnostic);
        }
    }
}

/* gcc adds a note on unknown -Wno- options to a run that has any other diagnostic. */
static bool has_only_unlocated_notes(const GPtrArray *diagnostics)
{
    for (unsigned i = 0; i < diagnostics->len; i++) {
        const Diagnostic *diagnostic = diagnostics->pdata[i];
        if (diagnostic->line || diagnostic->severity != SEVERITY_NOTE)
            return false;
    }
    return true;
}

GPtrArray *merge_reports(const Reports *reports)
{
    GPtrArray *merged = g_ptr_array_new();
    const GPtrArray *diagnostics = reports->source->diagnostics;
    for (unsigned i = 0; i < diagnostics->len; i++)
        if (!comes_from_stand_in(reports, diagnostics->pdata[i]))
            g_ptr_array_add(merged, diagnostics->pdata[i]);
    if (!has_hard_error(merged))
        insert_lowered_diagnostics(reports, merged);
    if (merged->len < diagnostics->len && has_only_unlocated_notes(merged))
        g_ptr_array_set_size(merged, 0);
    return merged;
}
