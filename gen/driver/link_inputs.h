/* What the files that a link names hold. The linker may find more, as in its own directories. */
#ifndef ZCX_LINK_INPUTS_H
#define ZCX_LINK_INPUTS_H

#include "gen/driver/command/command.h"

typedef struct {
    bool mentions_zcx; /* a prediction that the output needs the runtime */
    bool has_annotated_ir;
    bool can_be_read_again; /* false for a pipe */
} LinkInputs;

LinkInputs scan_link_inputs(const Command *command);

#endif
