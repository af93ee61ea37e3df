/* Foreign exceptions: those of other languages. zcx_catch(zcx_foreign) receives a wrapper, which is
 * a zcx exception that owns the foreign one. */
#ifndef ZCX_FOREIGN_H
#define ZCX_FOREIGN_H

#include "runtime/exception/exception.h"
#include "runtime/platform/unwinder.h"

/* Returns the descriptor of zcx_foreign. */
const Type *foreign_get_type(void);

/* Returns the value of a new wrapper that owns `unwind_header`. */
void *foreign_wrap_exception(struct _Unwind_Exception *unwind_header);

/* Releases the wrapper that `header` refers to, and raises the foreign exception again. Returns,
 * with nothing released, only if an earlier rethrow has already taken that exception. */
void foreign_rethrow_exception(ExceptionHeader *header);

/* `unwind_header` is leaving the clause that caught `caught`. If that is its wrapper, C++ code has
 * rethrown it with `throw;`, and the wrapper no longer owns it. */
void foreign_disown_exception(Exception *caught, struct _Unwind_Exception *unwind_header);

/* Returns the _Unwind_Resume of the unwinder that started this foreign exception or forced unwind.
 */
ResumeFunction *foreign_find_resume_function(const struct _Unwind_Exception *unwind_header);

#endif
