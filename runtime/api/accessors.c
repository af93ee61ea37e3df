/* The public accessors. `value` is the pointer that a catch clause receives. */
#include <errno.h>
#include <string.h>

#include "runtime/exception/cause.h"
#include "runtime/platform/module_unload.h"
#include "runtime/report/report.h"
#include "zcx.h"

const char *zcx_name(const void *value)
{
    return type_get_name(exception_get_from_value(value)->header.type);
}

const char *zcx_message(const void *value)
{
    return exception_get_from_value(value)->message;
}

const char *zcx_file(const void *value)
{
    return exception_get_from_value(value)->file;
}

int zcx_line(const void *value)
{
    return exception_get_from_value(value)->line;
}

const char *zcx_function(const void *value)
{
    return exception_get_from_value(value)->function;
}

zcx_error *zcx_cause(const void *value)
{
    Exception *cause = exception_get_cause(exception_get_from_value(value));
    return cause ? exception_get_value(cause) : nullptr;
}

void zcx_print(const void *value, FILE *stream)
{
    report_print_exception(stream, "", exception_get_from_value(value));
}

zcx_error *zcx_keep(const void *value)
{
    if (!value)
        return nullptr;
    /* The exception may now outlive the plugin that this runtime is linked into. */
    module_prevent_runtime_unload();
    exception_adopt(exception_get_from_value(value));
    exception_retain(exception_get_from_value(value));
    return (zcx_error *)(uintptr_t)value;
}

void zcx_release(const void *value)
{
    if (value)
        exception_release(exception_get_from_value(value));
}

void *__zcx_as(const void *value, const Type *target)
{
    if (!value)
        return nullptr;
    Exception *exception = exception_get_from_value(value);
    TypeMatch match = type_match_ancestor(exception->header.type, target);
    return match == TYPE_MATCHES ? exception_get_value(exception) : nullptr;
}

int __zcx_errno(void)
{
    return errno;
}

/* Not strerror, which may allocate for its translation. */
const char *__zcx_errno_text(void)
{
    const char *text = strerrordesc_np(errno);
    return text ? text : "unknown error";
}
