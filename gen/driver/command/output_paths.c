#include "gen/driver/command/output_paths.h"

#include <string.h>

static const char *remove_suffix(const Command *command, const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? command_format(command, "%.*s", (int)(dot - path), path)
                                    : path;
}

static const char *get_base_name(const Command *command, const char *path)
{
    const char *slash = strrchr(path, '/');
    return remove_suffix(command, slash ? slash + 1 : path);
}

const char *get_output_path(const Command *command, const Argument *source)
{
    if (command->output)
        return command->output;
    if (command->goal == GOAL_ASSEMBLY && g_str_equal(source->text, "-"))
        return "-";
    return command_format(command, "%s.%c", get_base_name(command, source->text),
                          command->goal == GOAL_ASSEMBLY ? 's' : 'o');
}

const char *get_dependency_target(const Command *command, const Argument *source)
{
    return command->output ? command->output
                           : command_format(command, "%s.o", get_base_name(command, source->text));
}

const char *get_dependency_path(const Command *command, const Argument *source)
{
    return command_format(command, "%s.d",
                          remove_suffix(command, get_dependency_target(command, source)));
}

const char *get_side_file_stem(const Command *command, const Argument *source,
                               const CompilerTraits *compiler)
{
    const char *base = get_base_name(command, source->text), *output = command->output;
    if (output && matches_any(output, "- /dev/*"))
        return base;
    if (command->goal != GOAL_LINK && command->goal != GOAL_SYNTAX)
        return output ? remove_suffix(command, output) : base;
    if (!compiler->prefixes_side_files)
        return base;
    /* gcc puts the program's name first, unless its one source has the same name. */
    bool is_same = output && g_str_equal(get_base_name(command, output), base) &&
                   command_count_inputs(command, INPUT_FOR_LINKER) == 1;
    return is_same ? remove_suffix(command, output)
                   : command_format(command, "%s-%s", output ? output : "a", base);
}

const char *get_dump_base(const Command *command, const Argument *source)
{
    const Argument *directory = command_find(command, "-dumpdir");
    const Argument *base = command_find(command, "-dumpbase");
    if (base)
        return command_format(command, "%s%s", directory ? directory->value : "", base->value);
    const char *suffix = source->text + strlen(remove_suffix(command, source->text));
    if (!directory)
        return command_format(command, "%s%s", get_side_file_stem(command, source, &gcc_traits),
                              suffix);
    const char *path =
        command->output && command->goal != GOAL_LINK ? command->output : source->text;
    return command_format(command, "%s%s%s", directory->value, get_base_name(command, path),
                          suffix);
}
