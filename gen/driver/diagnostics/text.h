/* Cuts a compiler's standard error into the text of each diagnostic, and joins such texts. The
 * structured output says which messages to look for, so the user's format options still apply. */
#ifndef ZCX_DIAGNOSTICS_TEXT_H
#define ZCX_DIAGNOSTICS_TEXT_H

#include "gen/driver/diagnostics/report.h"

/* Distributes report->text over the diagnostics and report->other_text. A run on preprocessed text
 * prints no macro backtraces, so there each line that matches no message is other text. */
void split_report_text(Report *report, bool is_preprocessed);

/* Appends each text, after the context lines that the compiler would print before it. */
void append_diagnostic_texts(GString *output, const GPtrArray *diagnostics);

/* Replaces "'__zcx_temporary_type_2' {aka 'char *'}" with "'char *'". Returns whether `text`
 * changed. */
bool remove_generated_typedefs(GString *text);

#endif
