/* The checks on a parsed translation unit. Each adds its errors to source->errors. */
#ifndef ZCX_ANALYSIS_H
#define ZCX_ANALYSIS_H

#include "gen/lowering/ast/ast.h"

/* Sets the target of each jump and rethrow in `function`, and reports each one that enters or
 * leaves a region where that is not allowed. It also reports the clauses that can never match. */
void analyze_jumps(Source *source, Node *function);

/* Reports each throw that would leave `function` against its ExceptionSpec or its attributes.
 * Requires analyze_jumps. */
void check_exception_spec(Source *source, const Node *function);

/* Reports each call whose calling convention would corrupt the locals of a handler. */
void check_calling_conventions(const TranslationUnit *unit);

/* The set of each Function that has a handler or a cleanup, or may get one by inlining. */
GHashTable *find_functions_with_landing_pads(const TranslationUnit *unit);

#endif
