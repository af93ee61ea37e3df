/* Child processes and temporary files. Both are cleaned up on exit and on a fatal signal. */
#ifndef ZCX_PROCESS_H
#define ZCX_PROCESS_H

#include <glib.h>

/* Creates a file whose name is `prefix` and a unique suffix. */
const char *create_temporary_file(const char *prefix);

/* Creates a directory for temporary files, which other processes may fill. */
const char *create_temporary_directory(void);

typedef struct {
    int input; /* each descriptor is 0 to inherit the driver's */
    int output;
    int errors;
} Streams;

/* A copy of two arrays that end in nullptr. */
GStrv concatenate_words(const char *const *first, const char *const *second);

GPid process_start(char **words, Streams streams);
/* The exit status, which after a signal is 128 plus its number. */
int process_wait(GPid process);
[[noreturn]] void process_exec(char **words);

#endif
