/* What the driver knows about the options of GCC 16 and clang 22. */
#ifndef ZCX_OPTIONS_H
#define ZCX_OPTIONS_H

#include <glib.h>

/* The step of a compilation that an argument belongs to. */
typedef enum {
    ROLE_GENERAL = 1 << 0,
    ROLE_INPUT = 1 << 1,
    ROLE_OUTPUT = 1 << 2,
    ROLE_GOAL = 1 << 3,
    ROLE_PREPROCESSOR = 1 << 4, /* only for a run on the user's source */
    ROLE_DEPENDENCIES = 1 << 5,
    ROLE_LINKER = 1 << 6,
    ROLE_WHOLE_RUN = 1 << 7,       /* it would disturb a run that is only one step */
    ROLE_SIDE_FILES = 1 << 8,      /* it makes the compiler write more than its output */
    ROLE_DIAGNOSTIC_SINK = 1 << 9, /* it asks for diagnostics other than text on standard error */
    ROLE_ANY = (1 << 10) - 1,
} Role;

/* The earliest that an option asks for wins. */
typedef enum { GOAL_LINK, GOAL_OBJECT, GOAL_ASSEMBLY, GOAL_SYNTAX, GOAL_TEXT } Goal;

/* Spaces separate the patterns, and a "*" at the end of one stands for any text. */
bool matches_any(const char *text, const char *patterns);

/* The short option for a long one such as --include-directory[=DIR], or nullptr. */
const char *find_short_option(const char *option);

bool takes_separate_value(const char *option);
Role get_option_role(const char *option);
/* GOAL_LINK if the option sets no goal. */
Goal get_option_goal(const char *option);

#endif
