#include "gen/driver/attempt.h"

#include <unistd.h>

void clear_attempt(Attempt *attempt)
{
    g_string_free(attempt->output, true);
    g_string_free(attempt->errors, true);
}

Attempt run_attempt(const Invocation *invocation)
{
    Streams streams = {.output = memory_file_new(nullptr, 0),
                       .errors = memory_file_new(nullptr, 0)};
    int status = invocation_run(invocation, streams);
    return (Attempt){status, memory_file_read_and_close(streams.output),
                     memory_file_read_and_close(streams.errors)};
}

int publish_attempt(const Attempt *attempt, Streams streams)
{
    write_all(streams.output ?: STDOUT_FILENO, attempt->output->str, attempt->output->len,
              "standard output");
    write_all(streams.errors ?: STDERR_FILENO, attempt->errors->str, attempt->errors->len,
              "standard error");
    return attempt->status;
}
