/* Where the user's options send the diagnostics of one source. */
#ifndef ZCX_SINKS_H
#define ZCX_SINKS_H

#include "gen/driver/command/invocation.h"

typedef struct {
    bool has_text;          /* on standard error */
    GPtrArray *sarif_paths; /* nullptr stands for standard error */
} Sinks;

/* `source` may be nullptr if only has_text is of interest. */
Sinks sinks_parse(const Command *command, const Argument *source);
void sinks_clear(Sinks *sinks);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sinks, sinks_clear)

/* Adds the user's sink options, so that their files get the names that cc would give them. */
void invocation_add_sinks(Invocation *invocation, const Argument *source);

#endif
