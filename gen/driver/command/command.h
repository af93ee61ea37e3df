/* A cc command line, with each argument sorted by the step that it belongs to. */
#ifndef ZCX_COMMAND_H
#define ZCX_COMMAND_H

#include "gen/driver/command/options.h"

typedef enum {
    INPUT_NONE,
    INPUT_FOR_LINKER,
    INPUT_ASSEMBLY,
    INPUT_HEADER,
    INPUT_OTHER_SOURCE,
    INPUT_C,
    INPUT_PREPROCESSED_C
} InputKind;

typedef struct {
    Role role;
    const char *text;
    const char *value;    /* the next word, if the option takes one */
    const char *language; /* of an input: that of the last -x, or "none" */
    InputKind kind;
} Argument;

typedef struct {
    GPtrArray *compiler; /* its command, which may be several words */
    GArray *arguments;
    GStringChunk *texts;
    Goal goal;
    const char *output;
    bool has_response_file;
    bool has_generated_object; /* an annotated source has been replaced with its object */
    const char *contracts;     /* the mode, or nullptr */
    bool traps_faults;
    bool aborts;
    bool is_verbose;
    bool shows_help;
    bool shows_version;
} Command;

/* Ends the program on a bad option of the driver's own. */
Command *command_parse(char **words);
void command_free(Command *command);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Command, command_free)

static inline Argument *command_get_argument(const Command *command, unsigned index)
{
    return &g_array_index(command->arguments, Argument, index);
}

/* Joined to the option, as in -Idir, or the next word. */
const char *get_option_value(const Argument *option);

/* The last option that matches one of the patterns (see matches_any), or nullptr. */
const Argument *command_find(const Command *command, const char *patterns);
bool command_has_role(const Command *command, Role role);
bool command_has_werror(const Command *command);

/* How many inputs are of that kind or a later one. */
unsigned command_count_inputs(const Command *command, InputKind least);

/* A copy that lasts as long as the command. */
const char *command_format(const Command *command, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
