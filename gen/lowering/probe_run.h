/* Runs gcc's C front end on a unit with the questions of a Probe. */
#ifndef ZCX_PROBE_RUN_H
#define ZCX_PROBE_RUN_H

#include "gen/lowering/lowering.h"
#include "gen/lowering/objc_compat/probe.h"

typedef struct {
    Lowering *(*analyze)(const char *text, size_t length, const char *path);
    /* The unit as plain C, with `replacements` in place of the unit's own. */
    GString *(*emit_c)(const Lowering *lowering, GHashTable *replacements);
} LoweringSteps;

GHashTable *create_replacements(void);
/* Emitting adds to the replacements, so it gets a copy of the unit's. */
GHashTable *copy_unit_replacements(const Lowering *lowering);

/* Fills in the answers. `replacements`, if not nullptr, apply besides the unit's own. */
void run_probe(Probe *probe, const Lowering *lowering, GHashTable *replacements,
               const FrontEnd *front_end, LoweringSteps steps);

/* Applies regroup_designators, with the answers that it needs. */
void lower_designators(const Lowering *lowering, const FrontEnd *front_end, LoweringSteps steps);

#endif
