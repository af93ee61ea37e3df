#include "gen/driver/link_inputs.h"

#include <string.h>
#include <sys/stat.h>

#include "gen/driver/include_scan.h"
#include "gen/lto/format/archive.h"
#include "gen/lto/format/ir_section.h"

/* Symbols' names are plain text in every kind of object, with or without IR. */
static void scan_file(const char *path, LinkInputs *inputs)
{
    inputs->mentions_zcx |= strstr(path, "libzcx.") != nullptr;
    if (inputs->has_annotated_ir || g_str_has_suffix(path, ".so") || strstr(path, ".so."))
        return;
    g_autoptr(GArray) members = read_members(path, &(bool){});
    for (unsigned i = 0; i < members->len && !inputs->has_annotated_ir; i++) {
        GBytes *object = g_array_index(members, Member, i).contents;
        size_t size;
        const void *bytes = g_bytes_get_data(object, &size);
        inputs->mentions_zcx = inputs->mentions_zcx || (size && memmem(bytes, size, "zcx_", 4));
        inputs->has_annotated_ir = inputs->mentions_zcx && has_ir_section(object);
    }
}

static void scan_library(const Command *command, const char *name, LinkInputs *inputs)
{
    const char *file_name = *name == ':' ? name + 1 : command_format(command, "lib%s.a", name);
    inputs->mentions_zcx |= g_str_has_prefix(file_name, "libzcx.");
    for (unsigned i = 0; i < command->arguments->len; i++) {
        const Argument *argument = command_get_argument(command, i);
        if (!g_str_has_prefix(argument->text, "-L"))
            continue;
        g_autofree char *path = g_build_filename(get_option_value(argument), file_name, nullptr);
        if (g_file_test(path, G_FILE_TEST_EXISTS)) {
            scan_file(path, inputs);
            return;
        }
    }
}

static void scan_linker_words(const Command *command, const char *text, LinkInputs *inputs)
{
    g_auto(GStrv) words = g_strsplit(text, ",", -1);
    for (char **word = words; *word; word++)
        if (g_str_has_prefix(*word, "-l"))
            scan_library(command, *word + strlen("-l"), inputs);
        else if (g_str_has_suffix(*word, ".a") || g_str_has_suffix(*word, ".o"))
            scan_file(*word, inputs);
}

static bool is_pipe(const Argument *input)
{
    struct stat status;
    if (g_str_equal(input->text, "-"))
        return input->kind < INPUT_C; /* the driver has saved a C source */
    return stat(input->text, &status) == 0 && S_ISFIFO(status.st_mode);
}

LinkInputs scan_link_inputs(const Command *command)
{
    LinkInputs inputs = {.can_be_read_again = true};
    for (unsigned i = 0; i < command->arguments->len; i++) {
        const Argument *argument = command_get_argument(command, i);
        if (argument->kind && is_pipe(argument))
            inputs.can_be_read_again = false;
        else if (argument->kind >= INPUT_C)
            inputs.mentions_zcx = inputs.mentions_zcx || may_use_zcx(command, argument);
        else if (argument->kind)
            scan_file(argument->text, &inputs);
        else if (g_str_has_prefix(argument->text, "-l"))
            scan_library(command, get_option_value(argument), &inputs);
        else if (matches_any(argument->text, "-Wl,* -Xlinker"))
            scan_linker_words(command, argument->value ?: argument->text, &inputs);
    }
    return inputs;
}
