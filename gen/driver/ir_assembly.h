/* Puts the IR of one lowered file into its object. */
#ifndef ZCX_IR_ASSEMBLY_H
#define ZCX_IR_ASSEMBLY_H

#include "gen/driver/command/job.h"

/* The assembly of an object's IR section. `compiled` is the compiler's assembly of the same file.
 */
char *format_ir_section(const Job *job, const GString *ir, const GString *compiled);

#endif
