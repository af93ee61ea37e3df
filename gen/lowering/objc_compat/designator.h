/* gcc's Objective-C reads the initialiser {[0][1] = x} as a message, so it becomes
 * {[0] = {[1] = x}}. */
#ifndef ZCX_DESIGNATOR_H
#define ZCX_DESIGNATOR_H

#include "gen/lowering/objc_compat/probe.h"

/* Asks for the indices of such lists that are not literals, and for the lengths of their rows.
 * Returns the questions, by token. */
GHashTable *ask_designator_values(Probe *probe);

void regroup_designators(Source *source, const Probe *probe, GHashTable *questions,
                         GHashTable *replacements);

#endif
