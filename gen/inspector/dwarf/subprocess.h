/* Runs a job in a child process with CPU and memory limits, in case invalid input makes it crash,
 * loop or exhaust memory. */
#ifndef ZCX_INSPECTOR_SUBPROCESS_H
#define ZCX_INSPECTOR_SUBPROCESS_H

#include <stdio.h>

typedef struct {
    void (*produce)(void *context, FILE *out); /* runs in the child */
    void (*consume)(void *context, FILE *in);  /* runs in the parent */
    void *context;
    size_t input_size; /* in bytes; scales the limits */
} SubprocessJob;

/* Returns false if the child did not finish. Its partial output is still consumed. */
[[nodiscard]] bool subprocess_run(const SubprocessJob *job);

#endif
