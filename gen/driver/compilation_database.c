#include "gen/driver/compilation_database.h"

#include "gen/driver/command/invocation.h"

void record_for_compilation_database(Command *command)
{
    if (!g_getenv("INTERCEPT_REPORT_DESTINATION"))
        return;
    /* Without zcx-cc's macros, the annotations are plain C. */
    g_auto(Invocation) invocation = invocation_new(command);
    invocation_add_roles(&invocation, ROLE_ANY & ~(ROLE_DEPENDENCIES | ROLE_DIAGNOSTIC_SINK));
    invocation_add_header_directory(&invocation);
    command->has_response_file = false;
    g_autoptr(GString) unused = invocation_capture_output(&invocation, "-fsyntax-only");
    /* bear does not read response files, so it sees no source in those runs. */
    command->has_response_file = true;
}
