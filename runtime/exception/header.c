#include "runtime/exception/header.h"

#include "runtime/platform/fatal.h"

typedef struct {
    ExceptionHeader header;
    Exception *exception;
} DependentException;

/* A thrower_module that no module has. Unlike begin_catch, every copy of the runtime knows it. */
static constexpr uint64_t DEPENDENT_HEADER = 1;

void *header_begin_primary_catch(ExceptionHeader *header)
{
    return exception_get_value((Exception *)header);
}

static void *begin_dependent_catch(ExceptionHeader *header)
{
    Exception *exception = ((DependentException *)header)->exception;
    allocator_free_block(header, sizeof(DependentException));
    return exception_get_value(exception);
}

ExceptionHeader *header_create_dependent(Exception *exception)
{
    DependentException *dependent = allocator_allocate_block(sizeof *dependent);
    if (!dependent)
        fatal_abort_with_message("no memory is left to rethrow %s",
                                 type_get_name(exception->header.type));
    header_initialize_primary(&dependent->header, exception->header.type);
    dependent->header.begin_catch = begin_dependent_catch;
    dependent->header.thrower_module = DEPENDENT_HEADER;
    dependent->exception = exception;
    return &dependent->header;
}

Exception *header_get_exception(ExceptionHeader *header)
{
    return header->thrower_module == DEPENDENT_HEADER ? ((DependentException *)header)->exception
                                                      : (Exception *)header;
}
