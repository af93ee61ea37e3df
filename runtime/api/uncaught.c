#include "runtime/api/uncaught.h"

#include <stdlib.h>

#include "runtime/platform/thread.h"
#include "runtime/platform/unwind_table.h"
#include "runtime/report/report.h"
#include "runtime/unwind/call_stack.h"
#include "runtime/unwind/near_miss.h"
#include "zcx.h"

typedef void UncaughtHandler(zcx_error *exception);

static UncaughtHandler *_Atomic uncaught_handler;

void zcx_set_uncaught_handler(UncaughtHandler *handler)
{
    atomic_store(&uncaught_handler, handler);
}

typedef struct {
    const Type *thrown;
    uintptr_t outermost_instruction;
    unsigned nesting_depth; /* frames of handle_uncaught_exception: 2 if the handler has thrown */
} StackSummary;

static bool summarize_frame(void *argument, uintptr_t instruction)
{
    StackSummary *summary = argument;
    summary->outermost_instruction = instruction;
    if (unwind_table_find_function(instruction) == (uintptr_t)handle_uncaught_exception)
        summary->nesting_depth++;
    return true;
}

static bool summarize_stack(void *argument, const Registers *start)
{
    StackSummary *summary = argument;
    return call_stack_visit_frames(start, summary->thrown, summarize_frame, summary);
}

typedef struct {
    const Type *thrown;
    NearMiss result;
} NearMissSearch;

static bool search_for_near_miss(void *argument, const Registers *start)
{
    NearMissSearch *search = argument;
    search->result = find_near_miss(start, search->thrown);
    return true;
}

static void release_uncaught_exception(ThreadState *thread)
{
    exception_release(thread->uncaught_exception);
    thread->uncaught_exception = nullptr;
}

void handle_uncaught_exception(Exception *exception, const SearchFailure *failure)
{
    /* The stack shows whether the handler is running. A flag would be stale after its longjmp. */
    StackSummary summary = {.thrown = exception->header.type};
    bool has_reached_end = registers_capture_and_call(&summary, summarize_stack);
    UncaughtHandler *handler = atomic_load(&uncaught_handler);
    if (!handler || summary.nesting_depth > 1) {
        NearMissSearch search = {.thrown = exception->header.type};
        if (failure)
            registers_capture_and_call(&search, search_for_near_miss);
        report_uncaught_exception(
            exception, failure, has_reached_end ? 0 : summary.outermost_instruction, search.result);
    }

    /* If the handler calls longjmp, the next uncaught exception or thread exit releases it. */
    ThreadState *thread = thread_get_state();
    thread_register_destructor(thread, THREAD_UNCAUGHT_EXCEPTION, release_uncaught_exception);
    release_uncaught_exception(thread);
    exception_disable_inline_release(exception); /* so that the thread can replace its block */
    thread->uncaught_exception = exception;
    handler(exception_get_value(exception));
    abort();
}

void __zcx_abort(const void *value)
{
    handle_uncaught_exception(exception_get_from_value(value), nullptr);
}
