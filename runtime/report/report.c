#include "runtime/report/report.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/exception/cause.h"
#include "runtime/platform/fatal.h"
#include "runtime/platform/module_identity.h"
#include "runtime/report/symbolize.h"

static void print_backtrace(const Backtrace *backtrace, FILE *stream)
{
    (void)fputs("    stack, innermost first:\n", stream);
    for (size_t i = 0; i < backtrace->frame_count; i++) {
        BacktraceFrame frame = backtrace->frames[i];
        uintptr_t instruction = frame.return_address - 1;
        (void)fprintf(stream, "    %4zu: ", i);
        if (frame.module_identity && frame.module_identity != module_get_identity(instruction))
            (void)fputs("a function of a library that has been unloaded", stream);
        else
            print_code_address(instruction, stream);
        (void)fputc('\n', stream);
    }
    if (backtrace->frame_count == BACKTRACE_MAX_FRAMES)
        (void)fputs("          (no more are recorded)\n", stream);
}

void report_print_exception(FILE *stream, const char *prefix, const Exception *exception)
{
    for (; exception; exception = exception_get_cause(exception), prefix = "  caused by ") {
        (void)fprintf(stream, "%s%s%s%s\n", prefix, type_get_name(exception->header.type),
                      *exception->message ? ": " : "", exception->message);
        if (exception->line)
            (void)fprintf(stream, "    thrown at %s:%d in %s\n", exception->file, exception->line,
                          exception->function);
        if (exception->backtrace)
            print_backtrace(exception->backtrace, stream);
    }
}

static void print_failed_frame(uintptr_t instruction, const char *reason)
{
    (void)fputs("  the search stopped at ", stderr);
    print_code_address(instruction, stderr);
    (void)fprintf(stderr, ": %s\n", reason);
}

static void print_search_failure(const SearchFailure *failure)
{
    static const char *const reasons[] = {
        [SEARCH_ERROR_UNLISTED_CALL] =
            "it called a function that is declared nothrow, pure or const",
        [SEARCH_ERROR_INTERRUPTED] = "a signal interrupted it where it has no valid landing state",
        [SEARCH_ERROR_SPECIFICATION] =
            "no exception may leave a cleanup attribute that runs for another",
        [SEARCH_ERROR_TYPE_CONFLICT] = "it catches a different type of the same name",
        [SEARCH_ERROR_MALFORMED_LSDA] = "its exception table is damaged",
    };
    if (failure->error == SEARCH_ERROR_SPECIFICATION && *failure->function_name)
        (void)fprintf(stderr,
                      "  it may not leave %s, by that function's zcx_noexcept or zcx_throws\n",
                      failure->function_name);
    else
        print_failed_frame(failure->instruction, reasons[failure->error]);
    const LsdaError *error = &failure->lsda_error;
    if (error->problem)
        (void)fprintf(stderr, "  the %s at offset %zu %s\n", error->field, error->offset,
                      error->problem);
}

static void print_declaration(const char *label, const Type *type)
{
    (void)fprintf(stderr, "    %s", label);
    for (; type->parent; type = type->parent)
        (void)fprintf(stderr, "%s {%s} of size %u and alignment %u, derived from ",
                      type_get_name(type), type_get_fields(type), type->size, type->alignment);
    (void)fprintf(stderr, "%s\n", type_get_name(type));
}

static void print_near_miss(const Type *thrown, NearMiss near_miss)
{
    const char *name = type_get_name(near_miss.type);
    while (thrown->parent && strcmp(type_get_name(thrown), name) != 0)
        thrown = thrown->parent;
    (void)fputs("  near miss: ", stderr);
    print_code_address(near_miss.instruction, stderr);
    (void)fprintf(stderr, " expects a different type of the same name, %s\n", name);
    print_declaration("thrown:   ", thrown);
    print_declaration("expected: ", near_miss.type);
}

void report_uncaught_exception(const Exception *exception, const SearchFailure *failure,
                               uintptr_t undescribed_instruction, NearMiss near_miss)
{
    fatal_begin_report();
    report_print_exception(stderr, "zcx: uncaught ", exception);
    if (failure && failure->error)
        print_search_failure(failure);
    else if (failure && undescribed_instruction)
        print_failed_frame(undescribed_instruction, "it has no unwind information");
    if (near_miss.type)
        print_near_miss(exception->header.type, near_miss);
    (void)fflush(stderr);
    abort();
}

void report_malformed_lsda(uintptr_t instruction, LsdaError error)
{
    fatal_begin_report();
    print_search_failure(&(SearchFailure){
        .error = SEARCH_ERROR_MALFORMED_LSDA, .lsda_error = error, .instruction = instruction});
    fatal_abort_with_message("the stack cannot be unwound past a damaged table");
}

void report_failed_forced_unwind(SearchFailure failure)
{
    fatal_begin_report();
    (void)fputs("zcx: a thread has exited or was cancelled\n", stderr);
    print_search_failure(&failure);
    fatal_abort_with_message("the thread's remaining cleanups cannot run");
}

void report_throw_from_cleanup(const Exception *exception)
{
    fatal_begin_report();
    report_print_exception(stderr, "zcx: cannot deliver ", exception);
    fatal_abort_with_message("an exception left a cleanup that was running for a thread's exit or "
                             "for another language's exception");
}

void report_unsupported_unwinder(uintptr_t unwinder_address, const char *reason)
{
    fatal_begin_report();
    (void)fputs("zcx: unsupported unwinder at ", stderr);
    print_code_address(unwinder_address, stderr);
    (void)fputc('\n', stderr);
    fatal_abort_with_message("%s; link libgcc_s before any other unwinder", reason);
}
