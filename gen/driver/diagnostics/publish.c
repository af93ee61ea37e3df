#include "gen/driver/diagnostics/publish.h"

#include <stdlib.h>
#include <string.h>

#include "gen/driver/diagnostics/sarif.h"
#include "gen/driver/diagnostics/sinks.h"
#include "gen/driver/diagnostics/text.h"

static bool is_last_option(const Command *command, const char *option, const char *alternatives)
{
    const Argument *last = command_find(command, alternatives);
    return last && g_str_equal(last->text, option);
}

static bool has_fatal_errors(const Command *command)
{
    return is_last_option(command, "-Wfatal-errors", "-Wfatal-errors -Wno-fatal-errors");
}

/* The number of errors after which the plain compiler stops. The captured runs have no limit. */
static unsigned get_error_limit(const Job *job)
{
    if (has_fatal_errors(job->command))
        return 1;
    const Argument *option = command_find(job->command, job->traits->error_limit_option);
    unsigned limit = option ? (unsigned)strtoul(strchr(option->text, '=') + 1, nullptr, 10)
                            : job->traits->default_error_limit;
    return limit ? limit : UINT_MAX;
}

static GPtrArray *copy_up_to_limit(const GPtrArray *diagnostics, unsigned error_limit)
{
    GPtrArray *copy = g_ptr_array_new();
    for (unsigned i = 0; i < diagnostics->len && error_limit; i++) {
        Diagnostic *diagnostic = diagnostics->pdata[i];
        g_ptr_array_add(copy, diagnostic);
        error_limit -= diagnostic->severity == SEVERITY_ERROR;
    }
    return copy;
}

static bool are_equal(const GPtrArray *left, const GPtrArray *right)
{
    return left->len == right->len &&
           (!left->len || memcmp(left->pdata, right->pdata, left->len * sizeof(void *)) == 0);
}

static void append_clang_summary(GString *text, const Job *job, const GPtrArray *diagnostics)
{
    unsigned warning_count = count_diagnostics(diagnostics, SEVERITY_WARNING);
    unsigned error_count = count_diagnostics(diagnostics, SEVERITY_ERROR);
    if (!(warning_count + error_count) ||
        is_last_option(job->command, "-fno-caret-diagnostics",
                       "-fcaret-diagnostics -fno-caret-diagnostics"))
        return;
    if (warning_count)
        g_string_append_printf(text, "%u warning%s%s", warning_count, warning_count > 1 ? "s" : "",
                               error_count ? " and " : "");
    if (error_count)
        g_string_append_printf(text, "%u error%s", error_count, error_count > 1 ? "s" : "");
    g_string_append(text, " generated.\n");
}

static void append_gcc_summary(GString *text, const Job *job, const GPtrArray *diagnostics)
{
    if (has_fatal_errors(job->command) && count_diagnostics(diagnostics, SEVERITY_ERROR))
        g_string_append(text, "compilation terminated due to -Wfatal-errors.\n");
    bool has_promoted = false;
    for (unsigned i = 0; i < diagnostics->len; i++)
        has_promoted |= ((const Diagnostic *)diagnostics->pdata[i])->is_promoted;
    if (has_promoted)
        g_string_append_printf(text, "cc1: %s warnings being treated as errors\n",
                               command_has_werror(job->command) ? "all" : "some");
}

/* Repeats a run with the user's own sinks and error limit. Returns its standard error. */
static GString *repeat_with_user_options(const Job *job, const Invocation *invocation)
{
    g_auto(Invocation) copy = invocation_copy(invocation);
    invocation_add_sinks(&copy, job->source);
    MemoryFile errors = memory_file_new(nullptr, 0);
    invocation_run(&copy, (Streams){.errors = errors});
    return memory_file_read_and_close(errors);
}

static void write_merged_diagnostics(const Job *job, const GPtrArray *diagnostics,
                                     const Report *base)
{
    g_auto(Sinks) sinks = sinks_parse(job->command, job->source);
    if (sinks.has_text || !sinks.sarif_paths->len) {
        g_autoptr(GString) text = g_string_new(base->other_text->str);
        append_diagnostic_texts(text, diagnostics);
        (job->traits->diagnostic_format == DIAGNOSTICS_CLANG_LOG
             ? append_clang_summary
             : append_gcc_summary)(text, job, diagnostics);
        write_stderr(text);
    }
    g_autoptr(GString) document =
        sinks.sarif_paths->len ? format_sarif(base, diagnostics) : nullptr;
    for (unsigned i = 0; i < sinks.sarif_paths->len; i++) {
        if (sinks.sarif_paths->pdata[i])
            write_output(sinks.sarif_paths->pdata[i], document);
        else
            write_stderr(document);
    }
}

void publish_diagnostics(const Job *job, const GPtrArray *diagnostics, Report *base,
                         const Invocation *invocation)
{
    const Command *command = job->command;
    unsigned error_limit = get_error_limit(job);
    g_autoptr(GPtrArray) shown = copy_up_to_limit(diagnostics, error_limit);
    g_autoptr(GPtrArray) shown_of_base = copy_up_to_limit(base->diagnostics, error_limit);
    bool has_sinks = command_has_role(command, ROLE_DIAGNOSTIC_SINK);
    bool is_unchanged = invocation && are_equal(shown, shown_of_base);
    bool reaches_limit = count_diagnostics(shown, SEVERITY_ERROR) == error_limit;
    if (is_unchanged && !has_sinks && !reaches_limit) {
        write_stderr(base->text);
    } else if (is_unchanged) {
        g_autoptr(GString) text = repeat_with_user_options(job, invocation);
        write_stderr(text);
    } else {
        /* Only the compiler can write its HTML and its serialized diagnostics. */
        g_autoptr(GString) text =
            invocation && has_sinks ? repeat_with_user_options(job, invocation) : nullptr;
        if (text && job->traits->diagnostic_format == DIAGNOSTICS_CLANG_LOG)
            attach_clang_sarif(base, text);
        write_merged_diagnostics(job, shown, base);
    }
}

void publish_other_text(const Report *lowered, const Report *source)
{
    g_auto(GStrv) lines = g_strsplit(lowered->other_text->str, "\n", -1);
    g_autoptr(GString) text = g_string_new(nullptr);
    for (char **line = lines; *line; line++)
        if (!strstr(source->text->str, *line))
            g_string_append_printf(text, "%s\n", *line);
    write_stderr(text);
}
