/* bear builds a compilation database from the compiler runs that it intercepts. It does not know
 * zcx-cc, and would record one of the driver's internal runs. */
#ifndef ZCX_COMPILATION_DATABASE_H
#define ZCX_COMPILATION_DATABASE_H

#include "gen/driver/command/command.h"

/* Under bear, runs the user's own command as an editor needs it, and hides the later runs. */
void record_for_compilation_database(Command *command);

#endif
