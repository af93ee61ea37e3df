#include "gen/driver/diagnostics/sinks.h"

#include <string.h>

#include "gen/driver/command/output_paths.h"

/* `parameters` is what follows the scheme in "sarif:key=value,key=value". */
static char *get_sarif_path(const Command *command, const Argument *source, const char *parameters)
{
    g_auto(GStrv) pairs = g_strsplit(parameters + (*parameters == ':'), ",", -1);
    const char *path = nullptr;
    for (char **pair = pairs; *pair; pair++)
        if (g_str_has_prefix(*pair, "file="))
            path = *pair + strlen("file=");
    return path || !source ? g_strdup(path)
                           : g_strconcat(get_dump_base(command, source), ".sarif", nullptr);
}

Sinks sinks_parse(const Command *command, const Argument *source)
{
    Sinks sinks = {true, g_ptr_array_new_with_free_func(g_free)};
    for (unsigned i = 0; i < command->arguments->len; i++) {
        const Argument *option = command_get_argument(command, i);
        if (option->role != ROLE_DIAGNOSTIC_SINK || !g_str_has_prefix(option->text, "-fdiag"))
            continue;
        const char *value = strchr(option->text, '=') + 1;
        if (!g_str_has_prefix(option->text, "-fdiagnostics-add-output=")) {
            sinks.has_text = false;
            g_ptr_array_set_size(sinks.sarif_paths, 0);
        }
        if (matches_any(option->text, "-fdiagnostics-format=sarif-file"))
            g_ptr_array_add(sinks.sarif_paths, get_sarif_path(command, source, ""));
        else if (matches_any(option->text, "-fdiagnostics-format=*"))
            g_ptr_array_add(sinks.sarif_paths, nullptr);
        else if (matches_any(value, "sarif sarif:*"))
            g_ptr_array_add(sinks.sarif_paths,
                            get_sarif_path(command, source, value + strlen("sarif")));
    }
    return sinks;
}

void sinks_clear(Sinks *sinks)
{
    g_ptr_array_unref(sinks->sarif_paths);
}

void invocation_add_sinks(Invocation *invocation, const Argument *source)
{
    const Command *command = invocation->command;
    invocation_add_roles(invocation, ROLE_DIAGNOSTIC_SINK);
    /* Only gcc has these. It derives the names from the output, which this run does not write. */
    if (command_find(command, "-fdiagnostics-format=sarif-file -fdiagnostics-add-output=* "
                              "-fdiagnostics-set-output=*"))
        invocation_add(invocation, "-dumpdir", "", "-dumpbase", get_dump_base(command, source),
                       nullptr);
}
