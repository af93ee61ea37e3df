/* Writes the diagnostics of one source to standard error and to the user's other sinks. */
#ifndef ZCX_PUBLISH_H
#define ZCX_PUBLISH_H

#include "gen/driver/command/job.h"
#include "gen/driver/diagnostics/report.h"

/* `diagnostics` is derived from `base`. `invocation` repeats the run that gave `base`; it is
 * nullptr if no run on the user's source did. */
void publish_diagnostics(const Job *job, const GPtrArray *diagnostics, Report *base,
                         const Invocation *invocation);

/* Prints the lines of lowered->other_text that `source` lacks, as from -fopt-info. */
void publish_other_text(const Report *lowered, const Report *source);

#endif
