#include "gen/driver/front_end.h"

#include <unistd.h>

#include "gen/driver/command/invocation.h"

typedef struct {
    Streams streams;
    GPid process;
} FrontEndRun;

static FrontEndRun start_front_end(const Command *command, const char *options, const GString *text)
{
    g_auto(Invocation) invocation = invocation_new(command);
    invocation_add_roles(&invocation, ROLE_GENERAL);
    invocation_add_options(
        &invocation,
        "-w -fdiagnostics-plain-output -fmessage-length=0 -fmax-errors=0 -Wno-fatal-errors");
    invocation_add_options(&invocation, options);
    invocation_add_input(&invocation, "-", "cpp-output");
    FrontEndRun run = {.streams = create_text_streams(text)};
    run.process = invocation_start(&invocation, run.streams);
    close(run.streams.input);
    return run;
}

static GString *check_syntax(const GString *text, const void *command)
{
    FrontEndRun run = start_front_end(command, "-fsyntax-only", text);
    process_wait(run.process);
    close(run.streams.output);
    return memory_file_read_and_close(run.streams.errors);
}

static GString *dump_gimple(GString *const texts[2], GString *dumps[2], const void *command)
{
    /* -O0 would omit inline definitions, and -flto stops before code generation. */
    static const char options[] =
        "-Og -g0 -flto -fno-fat-lto-objects -fdump-tree-gimple-lineno=stdout -S -o /dev/null";
    FrontEndRun runs[2];
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++)
        runs[i] = start_front_end(command, options, texts[i]);
    GString *failure = nullptr;
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        int status = process_wait(runs[i].process);
        dumps[i] = memory_file_read_and_close(runs[i].streams.output);
        if (status && !failure)
            failure = memory_file_read_and_close(runs[i].streams.errors);
        else
            close(runs[i].streams.errors);
    }
    return failure;
}

FrontEnd get_front_end(const Command *command)
{
    return (FrontEnd){check_syntax, dump_gimple, command};
}
