/* Reads the compilers' SARIF documents, and writes one for a merged list of diagnostics. */
#ifndef ZCX_SARIF_H
#define ZCX_SARIF_H

#include "gen/driver/diagnostics/report.h"

/* Adds the document and its diagnostics to `report`, and removes the document from `output`. */
void extract_gcc_sarif(Report *report, GString *output);

/* Gives the diagnostics of `report` their results from `text`, the standard error of the same clang
 * command with -fdiagnostics-format=sarif. */
void attach_clang_sarif(Report *report, const GString *text);

/* The document of `base`, or else a new one, with `diagnostics` as its results. */
GString *format_sarif(const Report *base, const GPtrArray *diagnostics);

#endif
