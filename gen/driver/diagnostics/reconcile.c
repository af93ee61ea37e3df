#include "gen/driver/diagnostics/reconcile.h"

#include <string.h>

#include "gen/driver/diagnostics/merge.h"
#include "gen/driver/diagnostics/publish.h"
#include "gen/driver/diagnostics/run.h"

/* How far the runs on the stand-ins go. Each costs more than the one before. */
typedef enum { DEPTH_SYNTAX, DEPTH_UNOPTIMIZED, DEPTH_FULL } Depth;

typedef struct {
    const Job *job;
    Reports reports;
    Depth depth; /* of reports.source and reports.preprocessed */
} Reconciler;

static void replace_report(Report **slot, Report *report)
{
    if (*slot)
        report_free(*slot);
    *slot = report;
}

static void clear_reconciler(Reconciler *reconciler)
{
    Reports *reports = &reconciler->reports;
    replace_report(&reports->source, nullptr);
    replace_report(&reports->preprocessed, nullptr);
    replace_report(&reports->lowered, nullptr);
    replace_report(&reports->plain, nullptr);
    replace_report(&reports->erased, nullptr);
    g_hash_table_unref(reports->spurious);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reconciler, clear_reconciler)

/* A .i file has no macros left, and so no stand-ins. */
static bool has_stand_ins(const Job *job)
{
    return job->source->kind != INPUT_PREPROCESSED_C;
}

/* As after a crash, or for an option that the compiler's driver rejects. */
static bool failed_without_error(const Report *report)
{
    return report->status && !count_diagnostics(report->diagnostics, SEVERITY_ERROR);
}

/* ---- The runs ---- */

static bool is_c89(const Job *job)
{
    return job->lowering->source->dialect.c_version < 199901;
}

/* The options of a depth that the preprocessor needs too. */
static void add_dialect_options(Invocation *invocation, const Job *job, Depth depth)
{
    if (depth != DEPTH_UNOPTIMIZED)
        return;
    invocation_add(invocation, "-O0", nullptr);
    /* In C89, two stand-ins that declare the same name are an error, and gcc would stop early. */
    if (is_c89(job))
        invocation_add_options(invocation, "-std=gnu99 -fgnu89-inline -fpermissive");
}

static void add_depth_options(Invocation *invocation, const Job *job, Depth depth)
{
    invocation_add_options(invocation, job->traits->step_option);
    if (depth == DEPTH_SYNTAX || job->command->goal == GOAL_SYNTAX)
        invocation_add(invocation, "-fsyntax-only", nullptr);
    else
        invocation_add_options(invocation, "-fno-lto -g0 -S -o /dev/null");
    add_dialect_options(invocation, job, depth);
}

static Invocation create_source_invocation(const Job *job, Depth depth)
{
    Invocation invocation = invocation_new_for_source(job->command, job->source);
    invocation_add(&invocation, "-D__ZCX_CHECK__", nullptr);
    add_depth_options(&invocation, job, depth);
    return invocation;
}

static Run start_source_run(const Job *job, Depth depth)
{
    g_auto(Invocation) invocation = create_source_invocation(job, depth);
    return start_run(job, &invocation, INPUT_FORM_SOURCE, nullptr);
}

static Run start_c_text_run(const Job *job, Depth depth, InputForm form, const GString *text)
{
    g_auto(Invocation) invocation = invocation_new(job->command);
    invocation_add_roles(&invocation, ROLE_GENERAL);
    invocation_add_code_options(&invocation);
    add_depth_options(&invocation, job, depth);
    if (form == INPUT_FORM_LOWERED && !has_stand_ins(job))
        invocation_add_options(&invocation, job->traits->generated_code_options);
    invocation_add_input(&invocation, "-", "cpp-output");
    return start_run(job, &invocation, form, text);
}

static Run start_preprocessed_run(const Job *job, Depth depth)
{
    g_auto(Invocation) invocation = invocation_new_for_source(job->command, job->source);
    invocation_add_options(&invocation, "-D__ZCX_CHECK__ -D__ZCX_CHECK_AS_LOWERED__ -E -w");
    add_dialect_options(&invocation, job, depth);
    Streams streams = {.output = memory_file_new(nullptr, 0),
                       .errors = memory_file_new(nullptr, 0)};
    invocation_run(&invocation, streams);
    g_string_free(memory_file_read_and_close(streams.errors), true);
    g_autoptr(GString) text = memory_file_read_and_close(streams.output);
    return start_c_text_run(job, depth, INPUT_FORM_PREPROCESSED, text);
}

static Run start_plain_run(const Job *job)
{
    g_autoptr(GString) text = lowering_emit_plain_c(job->lowering);
    return start_c_text_run(job, DEPTH_SYNTAX, INPUT_FORM_LOWERED, text);
}

static Report *run_lowered_text(const Job *job, const Invocation *invocation)
{
    Run run = start_run(job, invocation, INPUT_FORM_LOWERED, job->lowering->text);
    return finish_run(&run);
}

/* ---- Choosing the runs ---- */

/* Repeats the runs on the stand-ins, with code generation. */
static void deepen_reports(Reconciler *reconciler, Depth depth)
{
    Reports *reports = &reconciler->reports;
    Run preprocessed_run = start_preprocessed_run(reconciler->job, depth);
    Run source_run = start_source_run(reconciler->job, depth);
    g_autoptr(Report) preprocessed = finish_run(&preprocessed_run);
    g_autoptr(Report) source = finish_run(&source_run);
    reconciler->depth = MAX(reconciler->depth, DEPTH_UNOPTIMIZED);
    if (failed_without_error(source) || failed_without_error(preprocessed) ||
        has_hard_error(source->diagnostics) != has_hard_error(preprocessed->diagnostics))
        return;
    if (depth == DEPTH_UNOPTIMIZED) {
        mark_spurious_diagnostics(reports, source, preprocessed);
        return;
    }
    replace_report(&reports->source, g_steal_pointer(&source));
    replace_report(&reports->preprocessed, g_steal_pointer(&preprocessed));
    reconciler->depth = DEPTH_FULL;
}

/* Waits for `run`, and meanwhile makes the run for reports.erased unless that exists. */
static Report *finish_beside_erased_run(Reconciler *reconciler, Run run)
{
    if (!reconciler->reports.erased) {
        g_auto(Invocation) invocation = create_source_invocation(reconciler->job, DEPTH_SYNTAX);
        invocation_add(&invocation, "-D__ZCX_CHECK_ERASED__", nullptr);
        Run erased_run = start_run(reconciler->job, &invocation, INPUT_FORM_SOURCE, nullptr);
        reconciler->reports.erased = finish_run(&erased_run);
    }
    return finish_run(&run);
}

static void add_confirming_reports(Reconciler *reconciler)
{
    if (needs_confirmation(&reconciler->reports))
        reconciler->reports.plain =
            finish_beside_erased_run(reconciler, start_plain_run(reconciler->job));
}

static void exclude_lowering_diagnostics(Reconciler *reconciler)
{
    const Job *job = reconciler->job;
    g_autoptr(GString) text = lowering_emit_plain_c(job->lowering);
    /* After an error, clang skips its analyses of control flow. */
    g_string_prepend(text, "_Static_assert(0, \"\");\n");
    g_autoptr(Report) parsed = finish_beside_erased_run(
        reconciler, start_c_text_run(job, DEPTH_SYNTAX, INPUT_FORM_LOWERED, text));
    mark_lowering_diagnostics(&reconciler->reports, parsed, job->lowering->source);
}

static bool should_deepen(const Reconciler *reconciler, Depth depth)
{
    return reconciler->depth < depth && has_unexplained_diagnostic(&reconciler->reports);
}

static void complete_reports(Reconciler *reconciler)
{
    Reports *reports = &reconciler->reports;
    const Job *job = reconciler->job;
    if (!has_stand_ins(job) || reports_agree(reports))
        return;
    if (!reports->preprocessed) {
        Run run = start_preprocessed_run(job, DEPTH_SYNTAX);
        reports->preprocessed = finish_run(&run);
    }
    add_confirming_reports(reconciler);
    /* gcc reads fall-through comments after parsing, but before the optimiser. */
    const Argument *level = command_find(job->command, "-O*");
    bool optimizes = level && !g_str_equal(level->text, "-O0");
    if (job->traits->reads_fall_through_comments && (optimizes || is_c89(job)) &&
        should_deepen(reconciler, DEPTH_UNOPTIMIZED))
        deepen_reports(reconciler, DEPTH_UNOPTIMIZED);
    if (should_deepen(reconciler, DEPTH_FULL))
        exclude_lowering_diagnostics(reconciler);
    if (should_deepen(reconciler, DEPTH_FULL))
        deepen_reports(reconciler, DEPTH_FULL);
    add_confirming_reports(reconciler);
}

static GPtrArray *reconcile_reports(Reconciler *reconciler)
{
    complete_reports(reconciler);
    GPtrArray *merged = merge_reports(&reconciler->reports);
    const Report *source = reconciler->reports.source;
    for (unsigned i = merged->len; !has_stand_ins(reconciler->job) && i-- > 0;) {
        const Diagnostic *diagnostic = merged->pdata[i];
        if (g_hash_table_contains(source->by_identity, diagnostic->identity) &&
            !is_user_diagnostic(source, diagnostic))
            g_ptr_array_remove_index(merged, i);
    }
    return merged;
}

/* ---- The run for code ---- */

static bool uses_lowered_report(const Reports *reports, const GPtrArray *merged)
{
    for (unsigned i = 0; i < merged->len; i++)
        if (!g_hash_table_contains(reports->source->by_identity,
                                   ((const Diagnostic *)merged->pdata[i])->identity))
            return true;
    return false;
}

static void demote_errors(Invocation *invocation, const Report *report)
{
    for (unsigned i = 0; i < report->diagnostics->len; i++) {
        const Diagnostic *diagnostic = report->diagnostics->pdata[i];
        if (diagnostic->severity != SEVERITY_ERROR || !*diagnostic->option)
            continue;
        const char *option =
            command_format(invocation->command, "-Wno-error=%s", diagnostic->option);
        if (!g_ptr_array_find_with_equal_func(invocation->words, option, g_str_equal, nullptr))
            invocation_add(invocation, option, nullptr);
    }
}

static bool needs_retry(const Report *lowered, const GPtrArray *merged)
{
    return lowered->status && !failed_without_error(lowered) &&
           !count_diagnostics(merged, SEVERITY_ERROR);
}

static GPtrArray *repeat_lowered_run(Reconciler *reconciler, const Invocation *invocation,
                                     GPtrArray *merged)
{
    g_ptr_array_unref(merged);
    replace_report(&reconciler->reports.lowered, run_lowered_text(reconciler->job, invocation));
    return reconcile_reports(reconciler);
}

static int print_failure(const Report *report)
{
    write_stderr(report->text);
    /* gcc's driver names the function that failed to start the program, in any language. */
    const char *program = strstr(report->text->str, "cc1obj");
    if (program && (strstr(program, "execvp") || strstr(program, "posix_spawn")))
        exit_with_error(
            "annotations need GCC 16's Objective-C front end, cc1obj: install it (gobjc-16 on "
            "Debian, gcc-objc on Fedora), or set ZCX_CC to clang 22");
    return report->status;
}

int compile_with_diagnostics(const Job *job, const Invocation *invocation)
{
    g_auto(Reconciler) reconciler = {
        .job = job,
        .reports.inexact_warnings = job->traits->inexact_warnings,
        .reports.spurious = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr)};
    Reports *reports = &reconciler.reports;
    /* Without -Werror, a spurious warning does not cost a second run for code. */
    g_auto(Invocation) lenient = invocation_copy(invocation);
    bool has_werror = command_has_werror(job->command);
    if (has_werror)
        invocation_add(&lenient, "-Wno-error", nullptr);
    Run source_run =
        has_stand_ins(job) ? start_source_run(job, DEPTH_SYNTAX) : start_plain_run(job);
    reports->lowered = run_lowered_text(job, &lenient);
    reports->source = finish_run(&source_run);
    if (failed_without_error(reports->source))
        return print_failure(reports->source);
    if (failed_without_error(reports->lowered) && !has_hard_error(reports->source->diagnostics))
        return print_failure(reports->lowered);

    g_autoptr(GPtrArray) merged = reconcile_reports(&reconciler);
    if (needs_retry(reports->lowered, merged)) {
        demote_errors(&lenient, reports->lowered);
        merged = repeat_lowered_run(&reconciler, &lenient, merged);
    }
    if (has_werror && uses_lowered_report(reports, merged))
        merged = repeat_lowered_run(&reconciler, invocation, merged);
    /* No -Wno-error= overrides a diagnostic pragma. */
    if (reports->lowered->status && !count_diagnostics(merged, SEVERITY_ERROR)) {
        invocation_add(&lenient, "-w", nullptr);
        g_autoptr(Report) last = run_lowered_text(job, &lenient);
        if (last->status)
            return print_failure(last);
    }

    g_auto(Invocation) source_invocation =
        create_source_invocation(job, reconciler.depth == DEPTH_FULL ? DEPTH_FULL : DEPTH_SYNTAX);
    publish_diagnostics(job, merged, reports->source,
                        has_stand_ins(job) ? &source_invocation : nullptr);
    publish_other_text(reports->lowered, reports->source);
    return count_diagnostics(merged, SEVERITY_ERROR) != 0;
}

int publish_generator_errors(const Job *job)
{
    if (job->lowering->source->has_syntax_error && has_stand_ins(job)) {
        Run run = start_source_run(job, DEPTH_SYNTAX);
        g_autoptr(Report) report = finish_run(&run);
        g_auto(Invocation) invocation = create_source_invocation(job, DEPTH_SYNTAX);
        if (has_hard_error(report->diagnostics)) {
            publish_diagnostics(job, report->diagnostics, report, &invocation);
            return report->status;
        }
    }
    g_autoptr(Report) report = create_generator_report(job->lowering->source);
    publish_diagnostics(job, report->diagnostics, report, nullptr);
    return 1;
}
