#include "runtime/exception/foreign.h"

#include "runtime/exception/cxx_exception.h"
#include "runtime/exception/header.h"
#include "runtime/exception/interned_type.h"
#include "runtime/platform/fatal.h"
#include "zcx.h"

static void release_foreign(void *value)
{
    struct _Unwind_Exception *unwind_header = ((zcx_foreign *)value)->__zcx_header;
    /* This is all that _Unwind_DeleteException does, in every unwinder. */
    if (unwind_header && !cxx_end_rethrow(unwind_header) && unwind_header->exception_cleanup)
        unwind_header->exception_cleanup(_URC_FOREIGN_EXCEPTION_CAUGHT, unwind_header);
}

/* The descriptor of zcx_foreign as in <zcx.h>, plus a release function and a trait. */
static typeof(__zcx_type_zcx_foreign) descriptor = {{.format = __ZCX_TYPE_FORMAT,
                                                     .size = sizeof(zcx_foreign),
                                                     .alignment = alignof(zcx_foreign),
                                                     .release = release_foreign,
                                                     .traits = TRAIT_FOREIGN},
                                                    "zcx_foreign\0"};

const Type *foreign_get_type(void)
{
    return &descriptor.__zcx_head;
}

void *foreign_wrap_exception(struct _Unwind_Exception *unwind_header)
{
    zcx_foreign *value = __zcx_create(&descriptor.__zcx_head, "", 0, "");
    value->__zcx_header = unwind_header;
    cxx_adjust_uncaught_count(unwind_header, -1);
    return value;
}

void foreign_rethrow_exception(ExceptionHeader *header)
{
    zcx_foreign *value = exception_get_value(header_get_exception(header));
    struct _Unwind_Exception *unwind_header =
        __atomic_exchange_n(&value->__zcx_header, nullptr, __ATOMIC_ACQ_REL);
    if (!unwind_header)
        return;
    exception_release(exception_begin_catch(header));
    cxx_adjust_uncaught_count(unwind_header, 1);
    cxx_mark_rethrown(unwind_header);
    unwinder_find_for_client((uintptr_t)unwind_header->exception_cleanup)
        .raise_exception(unwind_header);
    fatal_abort_with_message("nothing caught another language's exception that was rethrown");
}

void foreign_disown_exception(Exception *caught, struct _Unwind_Exception *unwind_header)
{
    zcx_foreign *value = exception_get_value(caught);
    if (type_has_trait(caught->header.type, TRAIT_FOREIGN) &&
        value->__zcx_header == unwind_header) {
        value->__zcx_header = nullptr;
        cxx_mark_rethrown(unwind_header);
    }
}

ResumeFunction *foreign_find_resume_function(const struct _Unwind_Exception *unwind_header)
{
    /* private_1 is the stop function of a forced unwind, and otherwise 0. Both it and
     * exception_cleanup are in the module that called the unwinder. */
    uintptr_t client_address = unwind_header->private_1
                                   ? unwind_header->private_1
                                   : (uintptr_t)unwind_header->exception_cleanup;
    return client_address ? unwinder_find_for_client(client_address).resume
                          : unwinder_get_default().resume;
}
