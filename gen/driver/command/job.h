/* One annotated source on its way through the compiler. */
#ifndef ZCX_JOB_H
#define ZCX_JOB_H

#include "gen/driver/command/invocation.h"
#include "gen/lowering/lowering.h"

typedef struct {
    const Command *command;
    const Argument *source;
    const Lowering *lowering;
    const CompilerTraits *traits;
    const char *stem; /* of side files, if an option asks for any */
} Job;

/* Undoes the lowering's renaming of identifiers, in place. `job` is a Job. */
void job_restore_names(char *text, size_t length, const void *job);

#endif
