/* Finds the functions whose stack could grow with each exception that they catch. */
#ifndef ZCX_DYNAMIC_STACK_H
#define ZCX_DYNAMIC_STACK_H

#include "gen/tables/assembly.h"
#include "gen/tables/table.h"

/* Does a call site lead to a catch, with nothing before it that could free an array? */
bool has_catch_without_cleanup(const Table *table);

/* Does gcc's function around the line `index` subtract a register from the stack pointer, in its
 * hot part or its cold part? */
bool allocates_stack_dynamically(const Assembly *assembly, unsigned index);

bool has_dynamic_stack_allocation(const Assembly *assembly);

#endif
