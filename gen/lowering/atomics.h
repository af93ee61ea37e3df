/* gcc's Objective-C has no _Atomic. This rewrites a unit to C without it that compiles to the same
 * code, before the annotations are lowered. */
#ifndef ZCX_ATOMICS_H
#define ZCX_ATOMICS_H

#include "gen/lowering/probe_run.h"

/* Takes ownership of the analysed `original`. Returns the analysed rewrite of it, or else
 * `original` with errors. */
Lowering *lower_atomics(Lowering *original, const char *path, const FrontEnd *front_end,
                        LoweringSteps steps);

#endif
