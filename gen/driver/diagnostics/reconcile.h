/* Compiles the lowered text, and makes the other runs that its diagnostics need (see merge.h). */
#ifndef ZCX_RECONCILE_H
#define ZCX_RECONCILE_H

#include "gen/driver/command/job.h"

/* Runs `invocation` on the lowered text and publishes the diagnostics. Returns the exit status. */
int compile_with_diagnostics(const Job *job, const Invocation *invocation);

/* Publishes the generator's errors, or the compiler's for a syntax error. Returns the status. */
int publish_generator_errors(const Job *job);

#endif
