#include "gen/driver/command/command.h"

#include <string.h>

#include "gen/common/fatal_error.h"

enum { MAX_RESPONSE_DEPTH = 32 };

static const struct {
    InputKind kind;
    const char *language;
    const char *suffixes;
} input_kinds[] = {
    {INPUT_C, "c", ".c"},
    {INPUT_PREPROCESSED_C, "cpp-output", ".i"},
    {INPUT_ASSEMBLY, "assembler", ".s"},
    {INPUT_HEADER, "c-header", ".h"},
    {INPUT_OTHER_SOURCE, "", ".S .sx .cc .cp .cxx .cpp .c++ .C .ii .hh .hpp .m .mm .ll .bc"},
    {INPUT_FOR_LINKER, "", ".o .obj .lo .a .so"},
};

/* INPUT_NONE if the suffix tells nothing. */
static InputKind get_input_kind(const char *path, const char *language)
{
    bool is_named = !g_str_equal(language, "none");
    const char *suffix = strrchr(path, '.');
    for (size_t i = 0; i < G_N_ELEMENTS(input_kinds); i++)
        if (is_named ? g_str_equal(language, input_kinds[i].language)
                     : suffix && matches_any(suffix, input_kinds[i].suffixes))
            return input_kinds[i].kind;
    return is_named ? INPUT_OTHER_SOURCE : strstr(path, ".so.") ? INPUT_FOR_LINKER : INPUT_NONE;
}

static void take_own_option(Command *command, const char *word)
{
    if (g_str_equal(word, "--zcx-help"))
        command->shows_help = true;
    else if (g_str_equal(word, "--zcx-version"))
        command->shows_version = true;
    else if (g_str_equal(word, "--zcx-verbose"))
        command->is_verbose = true;
    else if (g_str_equal(word, "--zcx-faults"))
        command->traps_faults = true;
    else if (g_str_equal(word, "--zcx-abort"))
        command->aborts = true;
    else if (matches_any(word, "--zcx-contracts=throw --zcx-contracts=abort --zcx-contracts=ignore "
                               "--zcx-contracts=assume"))
        command->contracts = g_string_chunk_insert(command->texts, strchr(word, '=') + 1);
    else
        exit_with_error("unknown option '%s'; --zcx-help lists the options", word);
}

/* As with cc, an @file that cannot be read is an ordinary argument. */
static void expand_words(Command *command, char **words, GPtrArray *expanded, unsigned depth)
{
    for (; words && *words; words++) {
        g_autofree char *text = nullptr;
        if (g_str_has_prefix(*words, "--zcx-")) {
            take_own_option(command, *words);
        } else if (**words != '@' || !g_file_get_contents(*words + 1, &text, nullptr, nullptr)) {
            g_ptr_array_add(expanded, g_string_chunk_insert(command->texts, *words));
        } else {
            g_auto(GStrv) inner = nullptr;
            g_autoptr(GError) error = nullptr;
            if (depth == MAX_RESPONSE_DEPTH)
                exit_with_error("%s: response files nest more than %d deep", *words + 1,
                                MAX_RESPONSE_DEPTH);
            if (*g_strstrip(g_strdelimit(text, "\r", ' ')) &&
                !g_shell_parse_argv(text, nullptr, &inner, &error))
                exit_with_error("%s: %s", *words + 1, error->message);
            command->has_response_file = true;
            expand_words(command, inner, expanded, depth + 1);
        }
    }
}

/* In `zcx-cc clang -c a.c`. A bare name that is no file counts, so that its absence is reported. */
static bool is_launcher_word(const Command *command, const char *word)
{
    if (*word == '-' || *word == '@')
        return false;
    if (command->compiler->len && strchr(word, '=') &&
        g_str_has_suffix(command->compiler->pdata[0], "env"))
        return !g_file_test(word, G_FILE_TEST_EXISTS);
    if (get_input_kind(word, "none"))
        return false;
    g_autofree char *program = g_find_program_in_path(word);
    return program || (!command->compiler->len && !g_file_test(word, G_FILE_TEST_EXISTS) &&
                       strcspn(word, ".") >= strcspn(word, " "));
}

/* True for `-O2 -I dir`. False for a wrapper's arguments, as in `-n 5 gcc` or `-e script`. */
static bool are_compiler_options(char **words)
{
    for (; *words; words++) {
        if (**words != '-' && **words != '@')
            return false;
        const char *option = find_short_option(*words) ?: *words;
        if (!takes_separate_value(option) || strchr(*words, '=') || !words[1])
            continue;
        words++;
        if (matches_any(option, "-e -u -x") && g_file_test(*words, G_FILE_TEST_IS_REGULAR))
            return false;
    }
    return true;
}

/* Adds the program and its wrappers to command->compiler, and the options after it to `options`. */
static void split_compiler_setting(Command *command, const char *setting, GPtrArray *options)
{
    g_auto(GStrv) words = nullptr;
    if (g_file_test(setting, G_FILE_TEST_IS_REGULAR) ||
        !g_shell_parse_argv(setting, nullptr, &words, nullptr)) {
        g_ptr_array_add(command->compiler, g_string_chunk_insert(command->texts, setting));
        return;
    }
    char **word = words;
    do
        g_ptr_array_add(command->compiler, g_string_chunk_insert(command->texts, *word++));
    while (!are_compiler_options(word));
    expand_words(command, word, options, 0);
}

/* Fills in command->compiler. Returns its arguments, with those from ZCX_CC first. */
static GPtrArray *take_compiler(Command *command, char **words)
{
    GPtrArray *arguments = g_ptr_array_new();
    g_autoptr(GPtrArray) rest = g_ptr_array_new_null_terminated(1, nullptr, true);
    for (; *words && g_str_has_prefix(*words, "--zcx-"); words++)
        g_ptr_array_add(rest, *words);
    for (; *words && is_launcher_word(command, *words); words++) {
        if (command->compiler->len)
            g_ptr_array_add(command->compiler, *words);
        else
            split_compiler_setting(command, *words, arguments);
    }
    const char *setting = g_getenv("ZCX_CC");
    if (!command->compiler->len)
        split_compiler_setting(command, setting && *setting ? setting : "cc", arguments);
    expand_words(command, (char **)rest->pdata, arguments, 0);
    expand_words(command, words, arguments, 0);
    g_ptr_array_add(arguments, nullptr);
    return arguments;
}

const char *get_option_value(const Argument *option)
{
    return option->value ? option->value : option->text + 2;
}

/* CMake gives clang "-Xclang -include-pch -Xclang FILE", and the same with -include. */
static Role classify_for_clang(const Command *command, const Argument *option)
{
    unsigned count = command->arguments->len;
    const Argument *previous = count ? command_get_argument(command, count - 1) : nullptr;
    if (previous && g_str_equal(previous->text, "-Xclang") && previous->value &&
        matches_any(previous->value, "-include -include-pch"))
        return previous->role;
    return matches_any(option->value, "-include-pch -emit-pch") ? ROLE_WHOLE_RUN
           : g_str_equal(option->value, "-include")             ? ROLE_PREPROCESSOR
                                                                : ROLE_GENERAL;
}

/* Reads the option at `*words`, in its short spelling, and leaves `*words` at its last word. */
static Argument read_option(const Command *command, char ***words)
{
    const char *word = **words, *short_option = find_short_option(word);
    Argument option = {.role = ROLE_GENERAL, .text = short_option ? short_option : word};
    if (short_option && strchr(word, '=')) {
        option.value = strchr(word, '=') + 1;
    } else if (takes_separate_value(option.text)) {
        option.value = *++*words;
        /* It would take one of the driver's own additions for its value. */
        if (!option.value)
            exit_with_error("missing argument to '%s'", word);
    }
    option.role = option.value && g_str_equal(option.text, "-Xclang")
                      ? classify_for_clang(command, &option)
                      : get_option_role(option.text);
    return option;
}

static void take_arguments(Command *command, char **words)
{
    for (const char *language = "none"; *words; words++) {
        Argument argument = {.text = *words, .role = ROLE_INPUT, .language = language};
        if (argument.text[0] != '-' || !argument.text[1])
            argument.kind = MAX(get_input_kind(argument.text, language), INPUT_FOR_LINKER);
        else
            argument = read_option(command, &words);
        if (argument.role == ROLE_GOAL)
            command->goal = MAX(command->goal, get_option_goal(argument.text));
        if (argument.role == ROLE_OUTPUT)
            command->output = get_option_value(&argument);
        if (g_str_has_prefix(argument.text, "-x"))
            language = get_option_value(&argument);
        else
            g_array_append_val(command->arguments, argument);
    }
}

Command *command_parse(char **words)
{
    Command *command = g_new(Command, 1);
    *command = (Command){.compiler = g_ptr_array_new(),
                         .arguments = g_array_new(false, false, sizeof(Argument)),
                         .texts = g_string_chunk_new(4096)};
    g_autoptr(GPtrArray) arguments = take_compiler(command, words);
    if (command->traps_faults && command->aborts)
        exit_with_error("--zcx-faults needs the tables that --zcx-abort leaves out");
    take_arguments(command, (char **)arguments->pdata);
    return command;
}

void command_free(Command *command)
{
    g_ptr_array_unref(command->compiler);
    g_array_unref(command->arguments);
    g_string_chunk_free(command->texts);
    g_free(command);
}

const Argument *command_find(const Command *command, const char *patterns)
{
    for (unsigned i = command->arguments->len; i-- > 0;)
        if (matches_any(command_get_argument(command, i)->text, patterns))
            return command_get_argument(command, i);
    return nullptr;
}

bool command_has_role(const Command *command, Role role)
{
    for (unsigned i = 0; i < command->arguments->len; i++)
        if (command_get_argument(command, i)->role == role)
            return true;
    return false;
}

bool command_has_werror(const Command *command)
{
    const Argument *option = command_find(command, "-Werror -Wno-error");
    return option && g_str_equal(option->text, "-Werror");
}

unsigned command_count_inputs(const Command *command, InputKind least)
{
    unsigned count = 0;
    for (unsigned i = 0; i < command->arguments->len; i++)
        count += command_get_argument(command, i)->kind >= least;
    return count;
}

const char *command_format(const Command *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(command->texts, text);
}
