/* Derives the diagnostics of the user's program from runs that each see it imperfectly:
 *
 *   source + (lowered - preprocessed) - (preprocessed - lowered - plain - erased)
 *
 * What `lowered` shares with `preprocessed` but not with `source` comes from the loss of macros and
 * comments. What `source` shares with `preprocessed` but not with `lowered` comes from the header's
 * stand-ins, unless `plain` or `erased` has it too. */
#ifndef ZCX_MERGE_H
#define ZCX_MERGE_H

#include "gen/driver/diagnostics/report.h"
#include "gen/lowering/lex/token.h"

typedef struct {
    Report *source;       /* the user's text with the stand-ins: approximate control flow */
    Report *preprocessed; /* the same, preprocessed first */
    Report *lowered;      /* the text that becomes code: exact control flow, in Objective-C */
    Report *plain;        /* the lowered text as C, with return statements as written */
    Report *erased;       /* the user's text without try and clauses, and no analysis of flow */
    GHashTable *spurious; /* identities in `lowered` that are known not to be the user's */
    /* clang analyses handlers as if they were unreachable, in all but `source`. There it enters
     * them at the start of the try, and a `break` leaves only the try. The warnings that match
     * these patterns depend on that, so they need confirmation from `lowered` or `plain`. */
    const char *inexact_warnings;
} Reports;

/* Whether `source` is the result, whatever the other runs would say. */
bool reports_agree(const Reports *reports);

/* Whether `lowered` has a diagnostic that neither `source` nor `preprocessed` accounts for. Always
 * false if the program has a hard error. */
bool has_unexplained_diagnostic(const Reports *reports);

/* Whether the result depends on `plain` and `erased`. */
bool needs_confirmation(const Reports *reports);

/* Adds to reports->spurious what a run on preprocessed text has and the run on its source lacks. */
void mark_spurious_diagnostics(const Reports *reports, const Report *source,
                               const Report *preprocessed);

/* The same for what parsing the lowered text gives, and parsing the user's text does not. Only the
 * lowered text shows the conversions of a zcx_jump's values, so their lines are exempt. */
void mark_lowering_diagnostics(const Reports *reports, const Report *parsed, const Source *source);

/* The result's elements belong to the reports. A report that is nullptr counts as empty. */
GPtrArray *merge_reports(const Reports *reports);

/* Whether a diagnostic on lowered text is about the user's code, and is not a repetition from a
 * second copy of a cleanup. */
bool is_user_diagnostic(const Report *report, const Diagnostic *diagnostic);

#endif
