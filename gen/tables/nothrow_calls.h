/* A compiler merges adjacent call sites into one range, which then also covers the calls between
 * them that cannot throw. Such a call has no edge to the landing pad. If a signal handler threw
 * during it, the landing pad would see stale locals. So these calls are removed from the ranges,
 * and the runtime reports a throw through one. */
#ifndef ZCX_NOTHROW_CALLS_H
#define ZCX_NOTHROW_CALLS_H

#include "gen/tables/assembly.h"
#include "gen/tables/table.h"

#define FUNCTION_START ".Lzcx_function_%u"

typedef struct NothrowFunctions NothrowFunctions;

/* Those that placeholders->declarations marks, the library functions that compilers call on their
 * own, and each function of `assembly` that calls only such ones. */
NothrowFunctions *find_nothrow_functions(const Assembly *assembly,
                                         const Placeholders *placeholders);
void free_nothrow_functions(NothrowFunctions *functions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NothrowFunctions, free_nothrow_functions)

/* The part of `declarations` that a link needs: the flags of each function that `assembly` calls
 * but does not define, even if they are 0, and FUNCTION_HAS_LANDING_PADS. */
GHashTable *select_link_declarations(const Assembly *assembly, GHashTable *declarations);

/* Splits the call sites of `table` around the calls of `functions`, adding labels to their
 * assembly. */
void exclude_nothrow_calls(Table *table, const NothrowFunctions *functions);

/* For the code between the lines `first` and `end`, which has no table. If it has lost its landing
 * pads because its calls cannot throw, a throw out of such a call would skip a handler or a cleanup
 * in silence. In that case, adds its other calls to `table` and returns true. They are relative to
 * FUNCTION_START of `first`. */
bool list_throwing_calls(Table *table, const NothrowFunctions *functions, unsigned first,
                         unsigned end);

#endif
