/* What a lowered file needs if its IR will be merged with that of other files. */
#ifndef ZCX_MERGEABLE_IR_H
#define ZCX_MERGEABLE_IR_H

#include "gen/lowering/lowering.h"

/* False if link-time optimisation could break a file that works without it. */
bool can_merge_ir(const Lowering *lowering);

/* Any function may now be inlined into a try, so each one that was parsed frees its variable-length
 * arrays on a throw. */
void mark_functions_inlinable(const Lowering *lowering);

/* Does a function that was not parsed have such an array? `dump` is gcc's -fdump-tree-cfg. */
bool has_unprotected_array(const Lowering *lowering, const char *dump);

/* Appends declarations to lowering->text. Requires placeholders.unit_id. */
void append_link_symbols(const Lowering *lowering);

#endif
