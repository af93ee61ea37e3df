#ifndef ZCX_STORED_SPELLINGS_H
#define ZCX_STORED_SPELLINGS_H

#include <stdalign.h>
#include <stdbool.h>
#include <zcx.h>

/* zcx_exception records its fields after macro expansion, and zcx_owning_exception before it. */
zcx_exception(io_error, zcx_runtime_error, bool can_retry; alignas(8) char path[8];);
void release_lock(void *exception);
zcx_owning_exception(lock_error, io_error, release_lock, bool is_shared;);

/* Throws a lock_error with both flags set. */
void throw_lock_error(void);

/* Returns whether `callback` throws a lock_error. */
bool catch_lock_error(void (*callback)(void));

#endif
