/*                          ┌─ cc -fsyntax-only ─► the diagnostics of the user's own text
 *   source ─ cc -E ─ lower ┤
 *                          └─ cc -S, as Objective-C ─ new tables ─ cc -c ─► object
 *
 * With -flto the object also gets the compiler's IR; see gen/lto/format/ir_section.h.
 */
#include "gen/driver/compile.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "gen/driver/command/output_paths.h"
#include "gen/driver/coverage_notes.h"
#include "gen/driver/diagnostics/reconcile.h"
#include "gen/driver/diagnostics/sinks.h"
#include "gen/driver/ir_assembly.h"
#include "gen/driver/lto.h"
#include "gen/driver/preprocess.h"
#include "gen/lto/format/ir_section.h"
#include "gen/lto/ir_text.h"
#include "gen/tables/sunk_copies.h"

static const char *get_temporary_prefix(const Job *job)
{
    return job->stem ? job->stem : command_format(job->command, "%s/output", g_get_tmp_dir());
}

/* clang's source-based coverage ignores line markers, and has no counter for a handler. */
static bool requests_coverage_mapping(const Command *command)
{
    const Argument *option = command_find(command, "-fcoverage-mapping -fno-coverage-mapping");
    return option && g_str_equal(option->text, "-fcoverage-mapping");
}

static Invocation create_code_invocation(const Job *job, const char *output,
                                         const char *lto_options)
{
    Invocation invocation = invocation_new(job->command);
    invocation_add(&invocation, job->lowering->standard_option, nullptr);
    invocation_add_roles(&invocation, ROLE_GENERAL | ROLE_SIDE_FILES);
    invocation_add_options(&invocation, lto_options);
    if (requests_coverage_mapping(job->command))
        invocation_add_options(&invocation, "-fno-coverage-mapping -fno-coverage-mcdc");
    invocation_add(&invocation, job->command->goal == GOAL_SYNTAX ? "-fsyntax-only" : "-S",
                   nullptr);
    invocation_add_code_options(&invocation);
    if (!job->command->aborts)
        invocation_add(&invocation, "-fobjc-exceptions", nullptr);
    invocation_add_options(&invocation, job->traits->step_option);
    invocation_add_options(&invocation, job->traits->generated_code_options);
    invocation_add_options(&invocation, job->traits->objective_c_options);
    if (job->traits->needs_cc1_file_names)
        invocation_add(&invocation, "-Xclang", "-main-file-name", "-Xclang", job->source->text,
                       nullptr);
    /* It would name the file after its standard input. The assembler writes it. */
    if (job->traits->needs_cc1_file_names &&
        command_find(job->command, "-gsplit-dwarf -gsplit-dwarf=split"))
        invocation_add(&invocation, "-Xclang", "-split-dwarf-file", "-Xclang",
                       command_format(job->command, "%s.dwo", job->stem), "-Xclang",
                       "-split-dwarf-output", "-Xclang", "/dev/null", nullptr);
    invocation_add(&invocation, "-o", output, nullptr);
    invocation_add_input(&invocation, "-", "objective-c-cpp-output");
    return invocation;
}

static bool needs_ir(const Job *job)
{
    return job->lowering->placeholders.unit_id != nullptr;
}

/* The compiler's output with `options`, or nullptr. The first run has given the diagnostics. */
static GString *compile_again(const Job *job, const char *options, int *status)
{
    const char *output = create_temporary_file(get_temporary_prefix(job));
    g_auto(Invocation) invocation = create_code_invocation(job, output, options);
    invocation_add_options(&invocation, job->traits->preprocessed_options);
    Streams streams = create_text_streams(job->lowering->text);
    *status = invocation_run(&invocation, streams);
    close(streams.input);
    close(streams.output);
    g_autoptr(GString) messages = memory_file_read_and_close(streams.errors);
    if (*status)
        write_stderr(messages);
    return *status ? nullptr : read_input(output);
}

/* The compiler's assembly, or nullptr. */
static GString *compile_lowered_text(const Job *job, int *status)
{
    /* The compiler names side files after its output. */
    const char *output = create_temporary_file(get_temporary_prefix(job));
    bool includes_ir = needs_ir(job) && job->traits == &gcc_traits;
    g_auto(Invocation) invocation =
        create_code_invocation(job, output, includes_ir ? "-ffat-lto-objects" : "-fno-lto");
    *status = compile_with_diagnostics(job, &invocation);
    if (*status || job->command->goal == GOAL_SYNTAX)
        return nullptr;
    g_autoptr(GString) assembly = read_input(output);
    if (job->traits->sinks_copies_into_landing_pads && may_have_sunk_copy(assembly))
        return compile_again(job, "-fno-lto -w -mllvm " DISABLE_SINKING_OPTION, status);
    return g_steal_pointer(&assembly);
}

static int run_on_text(Invocation *invocation, const GString *text, const char *language,
                       const char *object)
{
    invocation_add(invocation, "-c", "-o", object, nullptr);
    invocation_add_input(invocation, "-", language);
    MemoryFile input = memory_file_new(text->str, text->len);
    int status = invocation_run(invocation, (Streams){.input = input});
    close(input);
    return status;
}

/* `roles` selects the user's options. */
static int assemble_object(const Job *job, const GString *assembly, unsigned roles,
                           const char *object)
{
    g_auto(Invocation) invocation = invocation_new(job->command);
    invocation_add_roles(&invocation, roles);
    invocation_add_options(&invocation, job->traits->step_option);
    invocation_add_options(&invocation, job->traits->assembler_options);
    return run_on_text(&invocation, assembly, "assembler", object);
}

/* The user's other options are in `ir` already, and would instrument it a second time. */
static int write_bitcode(const Job *job, const GString *ir, const char *object)
{
    g_auto(Invocation) invocation = invocation_new(job->command);
    const Argument *target = command_find(job->command, "--target=* -target");
    if (target)
        invocation_add(&invocation, target->text, target->value, nullptr);
    invocation_add(&invocation, "-w", command_find(job->command, "-flto -flto=*")->text, nullptr);
    return run_on_text(&invocation, ir, "ir", object);
}

/* Returns the assembly of the object's IR section, or nullptr. Takes gcc's IR out of `compiled`. */
static char *create_ir_assembly(const Job *job, GString *compiled, const Rewrite *rewrite,
                                int *status)
{
    bool is_gcc = job->traits == &gcc_traits;
    g_autoptr(GString) llvm_ir =
        is_gcc ? nullptr : compile_again(job, "-emit-llvm -fno-fat-lto-objects -w", status);
    if (*status)
        return nullptr;
    g_autoptr(GString) text =
        is_gcc ? extract_gcc_ir(compiled, rewrite) : rewrite_llvm_ir(llvm_ir, rewrite);
    const char *object = create_temporary_file(get_temporary_prefix(job));
    *status = is_gcc ? assemble_object(job, text, ROLE_GENERAL, object)
                     : write_bitcode(job, text, object);
    g_autoptr(GString) ir = *status ? nullptr : read_input(object);
    return ir ? format_ir_section(job, ir, compiled) : nullptr;
}

static bool saves_temps(const Command *command)
{
    return command_find(command, "-save-temps* --save-temps=*") != nullptr;
}

static void save_if_asked(const Job *job, const char *suffix, const GString *text)
{
    if (saves_temps(job->command))
        write_output(command_format(job->command, "%s%s", job->stem, suffix), text);
}

static void print_lowered_functions(const Job *job)
{
    (void)fprintf(stderr, "zcx-cc: the functions of %s, lowered:\n", job->source->text);
    g_auto(GStrv) lines = g_strsplit(job->lowering->changes->str, "\n", -1);
    for (char **line = lines; *line; line++)
        if (**line && !g_str_has_prefix(*line, "# "))
            (void)fprintf(stderr, "%s\n", *line);
}

static void generate_output(const Job *job, Compilation *result)
{
    const Command *command = job->command;
    if (command->is_verbose)
        print_lowered_functions(job);
    save_if_asked(job, ".mi", job->lowering->text);
    g_autoptr(GString) compiled = compile_lowered_text(job, &result->status);
    if (!compiled)
        return;

    if (requests_coverage_mapping(command) && !command_find(command, "-w"))
        (void)fprintf(stderr,
                      "zcx-cc: warning: %s: -fcoverage-mapping leaves out a file with annotations; "
                      "use --coverage\n",
                      job->source->text);

    g_autofree char *error_message = nullptr;
    Rewrite rewrite = {&job->lowering->placeholders, !command->aborts, job_restore_names, job,
                       false};
    g_autofree char *ir_section =
        needs_ir(job) ? create_ir_assembly(job, compiled, &rewrite, &result->status) : nullptr;
    if (result->status)
        return;
    correct_coverage_notes(job);
    g_autoptr(GString) assembly =
        rewrite_assembly(compiled->str, compiled->len, &rewrite, &error_message);
    if (!assembly)
        exit_with_error("%s: %s", job->source->text, error_message);
    if (command->goal == GOAL_ASSEMBLY) {
        write_output(get_output_path(command, job->source), assembly);
        return;
    }
    save_if_asked(job, ".s", assembly);
    if (command->goal == GOAL_LINK)
        result->object = create_temporary_file(get_temporary_prefix(job));
    const char *object = result->object ? result->object : get_output_path(command, job->source);
    if (ir_section)
        g_string_append(assembly, ir_section);
    result->status = assemble_object(job, assembly, ROLE_GENERAL | ROLE_SIDE_FILES, object);
    if (ir_section && !result->status)
        write_ir_fingerprint(object);
}

static void refuse_unsupported_command(const Job *job)
{
    const char *path = job->source->text;
    const Argument *refused = command_find(job->command, job->traits->refused_options);
    if (refused)
        exit_with_error("%s: with %s, '%s' cannot be used on a file with annotations", path,
                        job->traits->name, refused->text);
    if (job->source->kind == INPUT_HEADER && job->command->goal != GOAL_SYNTAX)
        exit_with_error("%s: a header with annotations cannot be precompiled", path);
    struct stat input, output;
    if (stat(path, &input) == 0 && stat(get_output_path(job->command, job->source), &output) == 0 &&
        input.st_dev == output.st_dev && input.st_ino == output.st_ino)
        exit_with_error("input file '%s' is the same as the output file", path);
}

Compilation compile_if_annotated(const Command *command, const Argument *source)
{
    g_auto(Preprocessed) preprocessed = preprocess_and_lower(command, source);
    Compilation result = {.is_done = preprocessed.status || preprocessed.lowering,
                          .status = preprocessed.status};
    Lowering *lowering = preprocessed.lowering;
    if (!lowering)
        return result;
    result.compiler = lowering->source->dialect.compiler;
    Job job = {command, source, lowering, result.compiler, nullptr};
    if (command_has_role(command, ROLE_SIDE_FILES) || saves_temps(command))
        job.stem = get_side_file_stem(command, source, job.traits);
    if (lowering->source->errors->len) {
        result.status = publish_generator_errors(&job);
    } else if (lowering->text) {
        refuse_unsupported_command(&job);
        save_if_asked(&job, ".i", preprocessed.text);
        if (command->goal <= GOAL_OBJECT && requests_lto(command))
            lowering_prepare_for_lto(lowering);
        generate_output(&job, &result);
    } else {
        result.is_done = false;
    }
    return result;
}
