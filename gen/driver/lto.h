/* The driver's part of link-time optimisation. docs/optimization.md describes the whole. */
#ifndef ZCX_DRIVER_LTO_H
#define ZCX_DRIVER_LTO_H

#include "gen/common/compiler_traits.h"
#include "gen/driver/command/invocation.h"

bool requests_lto(const Command *command);

/* As in IrHeader. */
const char *get_ir_producer(const Command *command, const CompilerTraits *traits);

/* Runs `link` with the IR of annotated objects, if its compiler and linker can use that, and
 * otherwise with their finished code. Returns its exit status. */
int link_with_annotated_ir(const Invocation *link, Streams streams);

#endif
