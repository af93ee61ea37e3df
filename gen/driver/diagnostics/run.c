#include "gen/driver/diagnostics/run.h"

#include <stdio.h>
#include <unistd.h>

#include "gen/driver/diagnostics/clang_log.h"
#include "gen/driver/diagnostics/sarif.h"
#include "gen/driver/diagnostics/text.h"
#include "gen/lowering/lex/error.h"

Run start_run(const Job *job, const Invocation *invocation, InputForm form, const GString *text)
{
    g_auto(Invocation) copy = invocation_copy(invocation);
    invocation_add_options(&copy, job->traits->capture_options);
    if (form != INPUT_FORM_SOURCE)
        invocation_add_options(&copy, job->traits->preprocessed_options);
    Streams streams = {.input = text ? memory_file_new(text->str, text->len) : 0,
                       .output = memory_file_new(nullptr, 0),
                       .errors = memory_file_new(nullptr, 0)};
    return (Run){job, form, invocation_start(&copy, streams), streams};
}

static void restore_user_types(Report *report)
{
    for (unsigned i = 0; i < report->diagnostics->len; i++) {
        Diagnostic *diagnostic = report->diagnostics->pdata[i];
        g_autoptr(GString) message = g_string_new(diagnostic->message);
        remove_generated_typedefs(diagnostic->text);
        if (remove_generated_typedefs(message)) {
            diagnostic->message = report_copy_string(report, message->str);
            json_array_clear(diagnostic->results);
        }
    }
}

Report *finish_run(const Run *run)
{
    const Job *job = run->job;
    Report *report = report_new();
    report->status = process_wait(run->process);
    if (run->streams.input)
        close(run->streams.input);
    g_autoptr(GString) output = memory_file_read_and_close(run->streams.output);
    g_autoptr(GString) errors = memory_file_read_and_close(run->streams.errors);
    g_string_append_len(report->text, errors->str, (gssize)errors->len);
    if (run->form == INPUT_FORM_LOWERED) {
        job_restore_names(output->str, output->len, job);
        job_restore_names(report->text->str, report->text->len, job);
    }
    (job->traits->diagnostic_format == DIAGNOSTICS_CLANG_LOG ? extract_clang_log
                                                             : extract_gcc_sarif)(report, output);
    split_report_text(report, run->form != INPUT_FORM_SOURCE);
    if (run->form == INPUT_FORM_LOWERED) {
        restore_user_types(report);
        (void)fwrite(output->str, 1, output->len, stdout); /* as from -fdump-tree-all=stdout */
    }
    report_build_index(report);
    return report;
}

Report *create_generator_report(const Source *source)
{
    Report *report = report_new();
    for (unsigned i = 0; i < source->errors->len; i++) {
        const SourceError *error = source->errors->pdata[i];
        Diagnostic *diagnostic =
            report_add_diagnostic(report, error->is_note ? SEVERITY_NOTE : SEVERITY_ERROR);
        diagnostic->path = report_copy_string(report, error->path);
        diagnostic->line = error->line;
        diagnostic->column = (unsigned)error->column;
        diagnostic->message = report_copy_string(report, error->message);
        format_source_error(diagnostic->text, error);
    }
    report_build_index(report);
    return report;
}
