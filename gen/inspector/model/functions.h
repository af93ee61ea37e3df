/* Joins the fragments that a compiler or BOLT split from a function, each of which has its own FDE
 * and LSDA, to that function. */
#ifndef ZCX_INSPECTOR_FUNCTIONS_H
#define ZCX_INSPECTOR_FUNCTIONS_H

#include "gen/inspector/model/program.h"

typedef struct {
    const Fde **fragments; /* the entry's FDE first, with or without an LSDA */
    unsigned fragment_count;
} Function;

typedef struct {
    GArray *functions; /* of Function, by address */
    const Fde **storage;
} FunctionList;

/* Groups `fdes`, which are elements of program->fdes in their order there. */
[[nodiscard]] FunctionList functions_group(const Program *program, const GPtrArray *fdes);
void functions_clear(FunctionList *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FunctionList, functions_clear)

/* Returns the FDEs that match `query`, a name or an address; all of them if `query` is nullptr. A
 * name also selects the fragments that have no symbol. */
[[nodiscard]] GPtrArray *program_select_functions(const Program *program, const char *query);

#endif
