/* A compiler run whose diagnostics are captured, both as text and in structured form. */
#ifndef ZCX_RUN_H
#define ZCX_RUN_H

#include "gen/driver/command/job.h"
#include "gen/driver/diagnostics/report.h"

typedef enum { INPUT_FORM_SOURCE, INPUT_FORM_PREPROCESSED, INPUT_FORM_LOWERED } InputForm;

typedef struct {
    const Job *job;
    InputForm form;
    GPid process;
    Streams streams;
} Run;

/* `text` is the standard input, or nullptr for INPUT_FORM_SOURCE. */
Run start_run(const Job *job, const Invocation *invocation, InputForm form, const GString *text);
Report *finish_run(const Run *run);

/* The generator's own errors. */
Report *create_generator_report(const Source *source);

#endif
