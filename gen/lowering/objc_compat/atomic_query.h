/* _Generic, __builtin_types_compatible_p, alignof and typeof can tell an atomic type from the one
 * that replaces it. The C front end evaluates each of those, and its answer is written in. */
#ifndef ZCX_ATOMIC_QUERY_H
#define ZCX_ATOMIC_QUERY_H

#include "gen/lowering/ast/ast.h"
#include "gen/lowering/objc_compat/probe.h"

/* Returns a record of each one whose operands may be atomic. */
GArray *ask_type_queries(Probe *probe, const TranslationUnit *unit);

/* alignof and typeof are left alone unless `includes_alignments`. */
void apply_type_queries(Source *source, const Probe *probe, const GArray *records,
                        bool includes_alignments, GHashTable *replacements);

#endif
