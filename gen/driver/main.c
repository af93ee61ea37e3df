/* zcx-cc: takes what cc takes. Files with annotations go through the generator (see compile.c);
 * all else goes to the real compiler as it is, with unwind tables and the runtime added. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "gen/driver/command/invocation.h"
#include "gen/driver/compilation_database.h"
#include "gen/driver/compile.h"
#include "gen/driver/include_scan.h"
#include "gen/driver/link.h"
#include "gen/driver/preprocess.h"

static const char help[] =
    "Usage: zcx-cc [COMPILER] [OPTION | FILE]...\n"
    "Compiles and links C that uses <zcx.h>. It takes all that cc takes, and:\n"
    "\n"
    "  --zcx-contracts=MODE  a broken contract may throw (the default) or abort, or\n"
    "                        the compiler may ignore or assume each\n"
    "  --zcx-faults          let hardware faults throw; see zcx_trap_faults (gcc only)\n"
    "  --zcx-abort           make every throw report and abort, and leave out the tables\n"
    "  --zcx-verbose         show each step, and each function as it is lowered\n"
    "  --zcx-version         show the version of zcx\n"
    "  --zcx-help            show this text\n"
    "\n"
    "The real compiler is COMPILER, or else $ZCX_CC, or else cc.\n"
    "It must be GCC 16, clang 22 or a later release.\n"
    "With -S, the assembly shows each exception table, with a comment on every field.\n";

/* gcc reads a header afresh if it was precompiled with other macros. */
#define UNANNOTATED_OPTIONS "-D__ZCX_UNANNOTATED__ -Wno-invalid-pch"

/* A pipe can be read only once, and a source is read several times. */
static void save_piped_source(const Command *command, Argument *source)
{
    struct stat status;
    bool is_standard = g_str_equal(source->text, "-");
    if (!is_standard && (stat(source->text, &status) != 0 || !S_ISFIFO(status.st_mode)))
        return;
    g_autoptr(GString) text =
        read_to_end(is_standard ? STDIN_FILENO : open(source->text, O_RDONLY), source->text);
    MemoryFile copy = memory_file_new(text->str, text->len);
    if (is_standard)
        dup2(copy, STDIN_FILENO);
    else
        source->text = command_format(command, "/dev/fd/%d", copy);
    source->language = source->kind == INPUT_C ? "c" : "cpp-output";
}

static bool are_all_sources_plain(const Command *command)
{
    for (unsigned i = 0; i < command->arguments->len; i++) {
        const Argument *argument = command_get_argument(command, i);
        if (argument->kind == INPUT_C && !is_plain_source(command, argument))
            return false;
    }
    return true;
}

/* Most files have no annotations, so they go to the compiler without a run of the preprocessor
 * first. <zcx.h> makes that attempt fail if a file uses more of zcx than `usage`. Returns false if
 * the command must go through the generator after all. */
static bool try_without_generator(const Command *command, Usage usage, int *status)
{
    g_auto(Invocation) invocation = create_whole_invocation(command);
    invocation_add_options(&invocation, usage == USAGE_NONE ? "-D__ZCX_ASSUME_PLAIN__"
                                                            : UNANNOTATED_OPTIONS
                                            " -D__ZCX_ASSUME_UNANNOTATED__");
    MemoryFile errors = memory_file_new(nullptr, 0);
    *status = run_whole_invocation(&invocation, (Streams){.errors = errors});
    g_autoptr(GString) messages = memory_file_read_and_close(errors);
    if (*status && (usage != USAGE_NONE || !are_all_sources_plain(command)))
        return false;
    write_stderr(messages);
    return true;
}

/* Removes each annotated source from `command`, or replaces it with its object for a link. */
static int compile_annotated_sources(Command *command)
{
    g_autoptr(GArray) rest = g_array_new(false, false, sizeof(Argument));
    int status = 0;
    const CompilerTraits *compiler = nullptr;
    for (unsigned i = 0; i < command->arguments->len; i++) {
        Argument argument = *command_get_argument(command, i);
        Compilation result =
            argument.kind >= INPUT_C ? compile_if_annotated(command, &argument) : (Compilation){};
        status = MAX(status, result.status);
        compiler = result.compiler ? result.compiler : compiler;
        command->has_generated_object |= result.object != nullptr;
        if (result.object)
            argument = (Argument){ROLE_INPUT, result.object, nullptr, "none", INPUT_FOR_LINKER};
        if (result.object || !result.is_done)
            g_array_append_val(rest, argument);
    }
    if (compiler && *compiler->step_option)
        g_array_append_vals(rest, &(Argument){.role = ROLE_GENERAL, .text = compiler->step_option},
                            1);
    g_array_unref(command->arguments);
    command->arguments = g_steal_pointer(&rest);
    return status;
}

/* A header with annotations can be checked, but not precompiled. Any other is precompiled with the
 * macros of try_without_generator, or gcc could not use it there. Returns whether that completes
 * `command`. */
static bool compile_sole_header(const Command *command, int *status)
{
    if (command->goal == GOAL_TEXT || command_count_inputs(command, INPUT_FOR_LINKER) != 1)
        return false;
    for (unsigned i = 0; i < command->arguments->len; i++) {
        const Argument *argument = command_get_argument(command, i);
        if (argument->kind != INPUT_HEADER || !g_file_test(argument->text, G_FILE_TEST_IS_REGULAR))
            continue;
        Compilation result = compile_if_annotated(command, argument);
        *status = result.status;
        return result.is_done ||
               (result.compiler && try_without_generator(command, USAGE_UNANNOTATED, status));
    }
    return false;
}

/* clang cannot skip a precompiled header, in which the specifiers have no expansion. CMake names
 * the header's text as well. */
static void remove_cmake_pch(Command *command)
{
    for (unsigned i = command->arguments->len; i-- > 0;) {
        const Argument *option = command_get_argument(command, i);
        if (option->role == ROLE_WHOLE_RUN && g_str_equal(option->text, "-Xclang"))
            g_array_remove_index(command->arguments, i);
    }
}

static int run_command(Command *command)
{
    int status;
    if (compile_sole_header(command, &status))
        return status;
    bool has_one_output_for_many = command->output && command->goal != GOAL_LINK &&
                                   command->goal != GOAL_SYNTAX &&
                                   command_count_inputs(command, INPUT_ASSEMBLY) > 1;
    if (command->goal == GOAL_TEXT || !command_count_inputs(command, INPUT_C) ||
        has_one_output_for_many)
        exec_whole_invocation(command);
    /* What a failed attempt has written to standard output could not be discarded. */
    Usage usage = g_strcmp0(command->output, "-") == 0 ? USAGE_GENERATOR : USAGE_NONE;
    for (unsigned i = 0; i < command->arguments->len; i++) {
        Argument *argument = command_get_argument(command, i);
        if (argument->kind < INPUT_C)
            continue;
        save_piped_source(command, argument);
        detect_preprocessed_source(argument);
        Usage predicted = usage == USAGE_GENERATOR ? usage : predict_usage(command, argument);
        usage = MAX(usage, predicted);
    }
    record_for_compilation_database(command);
    if (usage != USAGE_GENERATOR && try_without_generator(command, usage, &status))
        return status;

    status = compile_annotated_sources(command);
    if (command->goal == GOAL_LINK ? status != 0 : !command_count_inputs(command, INPUT_ASSEMBLY))
        return status;
    if (command_count_inputs(command, INPUT_C))
        remove_cmake_pch(command);
    g_auto(Invocation) rest = create_whole_invocation(command);
    if (command_count_inputs(command, INPUT_C))
        invocation_add_options(&rest, UNANNOTATED_OPTIONS);
    int last_status = run_whole_invocation(&rest, (Streams){});
    return MAX(status, last_status);
}

static bool can_catch_faults(const Command *command)
{
    g_auto(Invocation) invocation = invocation_new(command);
    invocation_add_zcx(&invocation);
    g_autoptr(GString) text =
        invocation_capture_output(&invocation, "-E -include zcx/dialect.h -x c /dev/null");
    return !text || identify_compiler(text->str)->can_catch_faults;
}

int main(int argc, char **argv)
{
    g_autoptr(Command) command = command_parse(argv + (argc > 0));
    if (command->shows_help || command->shows_version)
        return fputs(command->shows_help ? help : "zcx " ZCX_VERSION "\n", stdout) < 0;
    if (g_getenv("ZCX_CC_IS_RUNNING"))
        exit_with_error("the real compiler is zcx-cc itself; set ZCX_CC to gcc or clang");
    g_setenv("ZCX_CC_IS_RUNNING", "1", true);
    (void)signal(SIGCHLD, SIG_DFL); /* waitpid gives no status if it is inherited as ignored */
    const Argument *unsupported =
        command_find(command, "-fsjlj-exceptions -fseh-exceptions -fwasm-exceptions "
                              "-fignore-exceptions -Wl,--no-eh-frame-hdr");
    if (unsupported)
        exit_with_error("'%s' would keep exceptions from unwinding", unsupported->text);
    if (command->traps_faults && !can_catch_faults(command))
        exit_with_error("--zcx-faults needs gcc: clang cannot catch an exception from a fault");
    return run_command(command);
}
