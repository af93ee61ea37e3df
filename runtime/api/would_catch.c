/* zcx_would_catch: phase 1 alone, with no exception object. */
#include "runtime/exception/interned_type.h"
#include "runtime/unwind/cached_walk.h"
#include "runtime/unwind/libgcc_path.h"
#include "runtime/unwind/slow_path.h"

static bool search_for_handler(void *type, const Registers *start)
{
    SlowWalk walk;
    if (cached_walk_find_landing(start, type, WALK_TO_HANDLER, &walk.landing))
        return true;
    SlowWalkStatus status = slow_path_find_landing(start, type, WALK_TO_HANDLER, &walk);
    return status == SLOW_WALK_NEEDS_LIBGCC ? libgcc_search_for_handler(type, &walk)
                                            : status == SLOW_WALK_FOUND;
}

int __zcx_would_catch(Type *declared)
{
    return registers_capture_and_call(type_intern(declared), search_for_handler);
}
