#include "gen/driver/command/invocation.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

Invocation invocation_new(const Command *command)
{
    return (Invocation){command, g_ptr_array_new(), "none"};
}

Invocation invocation_new_for_source(const Command *command, const Argument *source)
{
    Invocation invocation = invocation_new(command);
    invocation_add_roles(&invocation, ROLE_GENERAL | ROLE_PREPROCESSOR);
    invocation_add_zcx(&invocation);
    invocation_add_input(&invocation, source->text, source->language);
    return invocation;
}

Invocation invocation_copy(const Invocation *invocation)
{
    return (Invocation){invocation->command, g_ptr_array_copy(invocation->words, nullptr, nullptr),
                        invocation->language};
}

void invocation_clear(Invocation *invocation)
{
    g_ptr_array_unref(invocation->words);
}

void invocation_add(Invocation *invocation, ...)
{
    va_list words;
    va_start(words, invocation);
    for (const char *word; (word = va_arg(words, const char *));)
        g_ptr_array_add(invocation->words, (void *)(uintptr_t)word);
    va_end(words);
}

void invocation_add_options(Invocation *invocation, const char *options)
{
    g_auto(GStrv) words = g_strsplit(options, " ", -1);
    for (char **word = words; *word; word++)
        invocation_add(invocation, command_format(invocation->command, "%s", *word), nullptr);
}

void invocation_add_input(Invocation *invocation, const char *path, const char *language)
{
    if (!g_str_equal(language, invocation->language))
        invocation_add(invocation, "-x", language, nullptr);
    invocation->language = language;
    invocation_add(invocation, path, nullptr);
}

bool links_statically(const Command *command)
{
    return command_find(command, "-static -static-pie");
}

void invocation_add_roles(Invocation *invocation, unsigned roles)
{
    const Command *command = invocation->command;
    for (unsigned i = 0; i < command->arguments->len; i++) {
        const Argument *argument = command_get_argument(command, i);
        /* Beside the shared runtime's unwinder, a second one would abort. */
        if (!(argument->role & roles) ||
            (g_str_equal(argument->text, "-static-libgcc") && !links_statically(command)))
            continue;
        if (argument->role == ROLE_INPUT)
            invocation_add_input(invocation, argument->text, argument->language);
        else
            invocation_add(invocation, argument->text, argument->value, nullptr);
    }
}

/* The build tree and an installation both have bin, include and lib side by side. */
const char *get_installed_path(const Command *command, const char *name)
{
    g_autoptr(GError) error = nullptr;
    g_autofree char *program = g_file_read_link("/proc/self/exe", &error);
    if (!program)
        exit_with_error("cannot find its own directory: %s", error->message);
    g_autofree char *relative = g_build_filename("..", "..", name, nullptr);
    g_autofree char *path = g_canonicalize_filename(relative, program);
    return command_format(command, "%s", path);
}

void invocation_add_code_options(Invocation *invocation)
{
    if (!invocation->command->aborts)
        invocation_add(invocation, "-fexceptions", nullptr);
    /* A built-in is taken not to throw. The probes make a stack overflow in a prologue. */
    if (invocation->command->traps_faults)
        invocation_add_options(
            invocation,
            "-fnon-call-exceptions -fno-builtin -fno-stack-clash-protection -fstack-check");
}

void invocation_add_header_directory(Invocation *invocation)
{
    /* Moving /usr/include up the list would break #include_next. */
    const char *headers = get_installed_path(invocation->command, "include");
    invocation_add(invocation, g_str_equal(headers, "/usr/include") ? "-idirafter" : "-isystem",
                   headers, nullptr);
}

void invocation_add_zcx(Invocation *invocation)
{
    const Command *command = invocation->command;
    invocation_add_code_options(invocation);
    invocation_add(invocation, "-D__ZCX__", nullptr);
    if (command->aborts)
        invocation_add(invocation, "-D__ZCX_ABORT__", nullptr);
    if (command->traps_faults)
        invocation_add(invocation, "-D__ZCX_FAULTS__", nullptr);
    if (command->contracts)
        invocation_add(invocation,
                       command_format(command, "-D__ZCX_CONTRACTS_%s__", command->contracts),
                       nullptr);
    invocation_add_header_directory(invocation);
}

static bool has_color_terminal(void)
{
    const char *terminal = g_getenv("TERM");
    return isatty(STDERR_FILENO) && terminal && !g_str_equal(terminal, "dumb");
}

static GString *quote_words(const GPtrArray *words)
{
    GString *line = g_string_new(nullptr);
    for (unsigned i = 0; i < words->len; i++) {
        const char *word = g_ptr_array_index(words, i);
        g_string_append(line, *word ? " " : " ''");
        for (; *word; word++) {
            if (g_ascii_isspace(*word) || strchr("\\'\"$`*?;&|<>()#", *word))
                g_string_append_c(line, '\\');
            g_string_append_c(line, *word);
        }
    }
    return line;
}

static GPtrArray *build_command_line(const Invocation *invocation, bool forces_color)
{
    const Command *command = invocation->command;
    GPtrArray *line = g_ptr_array_copy(command->compiler, nullptr, nullptr);
    if (forces_color) /* first, so that the user's choice wins */
        g_ptr_array_add(line, g_string_chunk_insert(command->texts, "-fdiagnostics-color=always"));
    g_autoptr(GString) compiler = quote_words(line);
    g_autoptr(GString) rest = quote_words(invocation->words);
    if (command->is_verbose)
        (void)fprintf(stderr, "zcx-cc:%s%s\n", compiler->str, rest->str);
    /* The user's reason for a response file may be that the line is too long without one. */
    if (command->has_response_file)
        g_ptr_array_add(line, (void *)(uintptr_t)command_format(
                                  command, "@/dev/fd/%d", memory_file_new(rest->str, rest->len)));
    else
        g_ptr_array_extend(line, invocation->words, nullptr, nullptr);
    g_ptr_array_add(line, nullptr);
    return line;
}

GPid invocation_start(const Invocation *invocation, Streams streams)
{
    g_autoptr(GPtrArray) line =
        build_command_line(invocation, streams.errors && has_color_terminal());
    if (!streams.input && command_find(invocation->command, "-")) /* several runs read it */
        lseek(STDIN_FILENO, 0, SEEK_SET);
    return process_start((char **)line->pdata, streams);
}

GString *invocation_capture_output(Invocation *invocation, const char *options)
{
    invocation_add_options(invocation, options);
    Streams streams = {.output = memory_file_new(nullptr, 0),
                       .errors = memory_file_new(nullptr, 0)};
    int status = invocation_run(invocation, streams);
    close(streams.errors);
    g_autoptr(GString) output = memory_file_read_and_close(streams.output);
    return status ? nullptr : g_steal_pointer(&output);
}

void invocation_exec(const Invocation *invocation)
{
    process_exec((char **)build_command_line(invocation, false)->pdata);
}
