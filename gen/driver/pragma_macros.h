/* clang expands macros in pragmas such as `pack(N)` when it compiles, but not under -E. */
#ifndef ZCX_PRAGMA_MACROS_H
#define ZCX_PRAGMA_MACROS_H

#include "gen/driver/command/command.h"

/* Replaces each such pragma in `text`, the preprocessed `source`, with its expansion. */
void expand_pragma_macros(const Command *command, const Argument *source, GString *text);

#endif
