#include "runtime/report/debug_log.h"

#include <errno.h>
#include <stdarg.h>

#include "runtime/platform/settings.h"
#include "runtime/platform/thread.h"
#include "runtime/report/symbolize.h"

static DebugLogState *get_log_state(void)
{
    return &thread_get_state()->debug_log;
}

void debug_log_set_thrower(uintptr_t return_address)
{
    get_log_state()->thrower_return_address = return_address;
}

void debug_log_throw(const Exception *exception)
{
    int saved_errno = errno;
    (void)fprintf(stderr, "zcx: throw %s from %s:%d\n", type_get_name(exception->header.type),
                  exception->file, exception->line);
    get_log_state()->phase = 0;
    errno = saved_errno;
}

void debug_log_step(const char *format, ...)
{
    int saved_errno = errno;
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("zcx:       ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
    errno = saved_errno;
}

static uintptr_t get_return_address(const Unwinder *unwinder, struct _Unwind_Context *context)
{
    return unwinder->get_ip_info(context, &(int){0});
}

static void print_frame(const Unwinder *unwinder, struct _Unwind_Context *context)
{
    (void)fputs("zcx:     ", stderr);
    print_code_address(get_return_address(unwinder, context) - 1, stderr);
    (void)fputc('\n', stderr);
}

typedef struct {
    const Unwinder *unwinder;
    uintptr_t end_stack_pointer;
    bool is_past_runtime;
} SkippedFrames;

/* Logs a frame for which libgcc does not call zcx's personality routine. */
static _Unwind_Reason_Code print_skipped_frame(struct _Unwind_Context *context, void *argument)
{
    SkippedFrames *skipped = argument;
    const Unwinder *unwinder = skipped->unwinder;
    uintptr_t stack_pointer = unwinder->get_cfa(context);
    if (stack_pointer == skipped->end_stack_pointer)
        return _URC_END_OF_STACK;
    skipped->is_past_runtime |=
        get_return_address(unwinder, context) == get_log_state()->thrower_return_address;
    if (skipped->is_past_runtime && stack_pointer > get_log_state()->stack_pointer) {
        print_frame(unwinder, context);
        debug_log_step(unwinder->get_lsda(context) ? "another personality lets the exception pass"
                                                   : "no exception table: the exception passes");
    }
    return _URC_NO_REASON;
}

bool debug_log_frame(const Unwinder *unwinder, struct _Unwind_Context *context,
                     _Unwind_Action actions)
{
    if (!settings.logs_unwinding)
        return false;
    int saved_errno = errno;
    _Unwind_Action phase = actions & (_UA_SEARCH_PHASE | _UA_CLEANUP_PHASE);
    bool is_same_phase = phase == get_log_state()->phase;
    if (!is_same_phase) {
        (void)fputs(phase == _UA_SEARCH_PHASE ? "zcx:   phase 1, search\n"
                                              : "zcx:   phase 2, clean up\n",
                    stderr);
        get_log_state()->stack_pointer = 0;
    }
    unwinder->backtrace(print_skipped_frame,
                        &(SkippedFrames){unwinder, unwinder->get_cfa(context), is_same_phase});
    print_frame(unwinder, context);
    get_log_state()->phase = phase;
    get_log_state()->stack_pointer = unwinder->get_cfa(context);
    errno = saved_errno;
    return true;
}
