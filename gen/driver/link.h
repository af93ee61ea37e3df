/* The last run of the real compiler: all of the user's command that the generator has not done,
 * which for a link also gets the runtime. */
#ifndef ZCX_LINK_H
#define ZCX_LINK_H

#include "gen/driver/command/invocation.h"

Invocation create_whole_invocation(const Command *command);

/* Runs the result of create_whole_invocation. Returns the compiler's exit status. */
int run_whole_invocation(const Invocation *invocation, Streams streams);

/* Both of the above, for a command that leaves the driver nothing else to do. */
[[noreturn]] void exec_whole_invocation(const Command *command);

#endif
