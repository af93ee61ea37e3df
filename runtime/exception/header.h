/* Primary and dependent exception headers. An exception with several references may be propagating
 * on this thread or another, so a throw of it allocates a dependent exception: a header of its own
 * that points to the shared object, as with std::rethrow_exception. */
#ifndef ZCX_HEADER_H
#define ZCX_HEADER_H

#include "runtime/exception/exception.h"

/* Hidden, so that taking its address needs no GOT load. */
[[gnu::visibility("hidden")]] void *header_begin_primary_catch(ExceptionHeader *header);

/* Takes over one reference to `exception`. Aborts if no memory is left. */
[[nodiscard]] ExceptionHeader *header_create_dependent(Exception *exception);

Exception *header_get_exception(ExceptionHeader *header);

/* Returns null for a foreign exception. */
static inline ExceptionHeader *header_cast_native(struct _Unwind_Exception *unwind_header)
{
    return unwind_header->exception_class == ZCX_EXCEPTION_CLASS ? (ExceptionHeader *)unwind_header
                                                                 : nullptr;
}

static inline void header_initialize_primary(ExceptionHeader *header, const Type *type)
{
    header->unwind_header.exception_class = ZCX_EXCEPTION_CLASS;
    header->unwind_header.exception_cleanup = exception_delete_header;
    header->type = type;
    header->begin_catch = header_begin_primary_catch;
    header->thrower_module = 0;
}

static inline bool header_is_primary(const ExceptionHeader *header)
{
    return header->begin_catch == header_begin_primary_catch;
}

/* Transfers the header's reference to the caller. A dependent `header` is freed. */
static inline Exception *exception_begin_catch(ExceptionHeader *header)
{
    return exception_get_from_value(header->begin_catch(header));
}

#endif
