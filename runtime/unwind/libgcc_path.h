/* Throws with libgcc's unwinder, which calls any language's personality routine and finds the
 * frames that a JIT has registered. Some builds of it take the dynamic loader's lock. Where the
 * load order has replaced it with another unwinder, these functions use that one. */
#ifndef ZCX_LIBGCC_PATH_H
#define ZCX_LIBGCC_PATH_H

#include "runtime/exception/exception.h"
#include "runtime/platform/unwinder.h"
#include "runtime/unwind/slow_path.h"

/* In each function, `walk` has ended with SLOW_WALK_NEEDS_LIBGCC. */

/* Returns the unwinder for the frame at which `walk` stopped. Reports and aborts if none can
 * unwind that frame. */
Unwinder libgcc_select_unwinder(const SlowWalk *walk);

/* Runs both phases. Returns only if phase 1 finds no handler, with header->failure set. */
void libgcc_raise_exception(ExceptionHeader *header, const SlowWalk *walk);

/* Runs phase 1 alone. Returns whether an exception of `type` has a handler. */
[[nodiscard]] bool libgcc_search_for_handler(const Type *type, const SlowWalk *walk);

#endif
