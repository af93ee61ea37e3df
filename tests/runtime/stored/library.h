#ifndef ZCX_STORED_LIBRARY_H
#define ZCX_STORED_LIBRARY_H

#include <zcx.h>

zcx_exception(stored_error, zcx_runtime_error, int code;);

/* Throws a stored_error. */
void throw_code(int code);

/* Calls `callback(code)`, and counts its exits. Returns the code of a stored_error, or -1 after a
 * normal return. A zcx_logic_error becomes the cause of a stored_error. */
int catch_code(void (*callback)(int), int code, int *exit_count);

#endif
