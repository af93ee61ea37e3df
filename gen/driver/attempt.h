/* A run of the compiler whose messages are held back, since another run may replace it. */
#ifndef ZCX_ATTEMPT_H
#define ZCX_ATTEMPT_H

#include "gen/driver/command/invocation.h"

typedef struct {
    int status;
    GString *output;
    GString *errors;
} Attempt;

Attempt run_attempt(const Invocation *invocation);
/* Writes its messages to `streams`, and returns its status. */
int publish_attempt(const Attempt *attempt, Streams streams);
void clear_attempt(Attempt *attempt);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Attempt, clear_attempt)

#endif
