/* Replaces each atomic type with its unqualified type, at the alignment of the atomic one. */
#ifndef ZCX_ATOMIC_TYPE_H
#define ZCX_ATOMIC_TYPE_H

#include "gen/lowering/objc_compat/probe.h"

/* Returns a record of each _Atomic. `replacements` gets changes that keep the text's meaning, and
 * that both the probe and remove_atomic_keywords need. */
GArray *ask_atomic_alignments(Probe *probe, GHashTable *replacements);

/* Returns whether _Atomic raises the alignment of any of the types. */
bool remove_atomic_keywords(const Probe *probe, const GArray *records, GHashTable *replacements);

/* Gives the type specifier in `type` that alignment. */
void align_type(const Source *source, GHashTable *replacements, Span type, int alignment);

#endif
