/* One run of the real compiler: parts of the user's command, and what zcx adds to it. */
#ifndef ZCX_INVOCATION_H
#define ZCX_INVOCATION_H

#include "gen/common/fatal_error.h"
#include "gen/common/files.h"
#include "gen/driver/command/command.h"

typedef struct {
    const Command *command;
    GPtrArray *words; /* after the compiler's own */
    const char *language;
} Invocation;

Invocation invocation_new(const Command *command);
/* On the user's source, with its preprocessor options and zcx's macros. */
Invocation invocation_new_for_source(const Command *command, const Argument *source);
Invocation invocation_copy(const Invocation *invocation);
void invocation_clear(Invocation *invocation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Invocation, invocation_clear)

void invocation_add(Invocation *invocation, ...) G_GNUC_NULL_TERMINATED;
/* For a constant text, which is split at its spaces. */
void invocation_add_options(Invocation *invocation, const char *options);
void invocation_add_input(Invocation *invocation, const char *path, const char *language);
/* The user's arguments that have one of the roles. */
void invocation_add_roles(Invocation *invocation, unsigned roles);

/* Both go after the user's options, to override them. The second is the first with the macros and
 * the header's directory. */
void invocation_add_code_options(Invocation *invocation);
void invocation_add_zcx(Invocation *invocation);
void invocation_add_header_directory(Invocation *invocation);

bool links_statically(const Command *command);
/* `name` is relative to the prefix that holds bin/zcx-cc. */
const char *get_installed_path(const Command *command, const char *name);

/* Captured diagnostics still have colours if the driver's standard error is a terminal. */
GPid invocation_start(const Invocation *invocation, Streams streams);
[[noreturn]] void invocation_exec(const Invocation *invocation);

/* Adds `options` and runs it. Returns its standard output, or nullptr if it fails. Its messages are
 * discarded. */
GString *invocation_capture_output(Invocation *invocation, const char *options);

static inline int invocation_run(const Invocation *invocation, Streams streams)
{
    return process_wait(invocation_start(invocation, streams));
}

#endif
