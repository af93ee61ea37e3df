/* Takes one C source through the generator, as far as the command's goal. */
#ifndef ZCX_COMPILE_H
#define ZCX_COMPILE_H

#include "gen/common/compiler_traits.h"
#include "gen/driver/command/command.h"

typedef struct {
    bool is_done; /* false if it has no annotations, so the real compiler must compile it */
    const CompilerTraits *compiler; /* nullptr unless the source includes <zcx.h> */
    int status;
    const char *object; /* for the linker */
} Compilation;

Compilation compile_if_annotated(const Command *command, const Argument *source);

#endif
