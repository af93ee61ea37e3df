#include "runtime/unwind/libgcc_path.h"

#include "runtime/exception/header.h"
#include "runtime/report/report.h"
#include "runtime/unwind/signal_state.h"

typedef struct {
    Unwinder libgcc;
    uintptr_t handler_frame; /* the unwinder's identifier for it, from phase 1 */
    uintptr_t last_stack_pointer;
    const ucontext_t *outermost_signal;
} SignalSearch;

static _Unwind_Reason_Code find_signal_frame(struct _Unwind_Context *context, void *argument)
{
    SignalSearch *search = argument;
    int is_interrupted = 0;
    uintptr_t address = search->libgcc.get_ip_info(context, &is_interrupted);
    if (is_interrupted) /* so the previous frame was the kernel's signal frame */
        search->outermost_signal =
            (const ucontext_t *)(search->last_stack_pointer + SIGNAL_CONTEXT_OFFSET);
    search->last_stack_pointer = search->libgcc.get_cfa(context);
    /* The same identifier as libgcc's uw_identify_context computes, or as libunwind's. */
    bool is_handler_frame =
        search->handler_frame == search->last_stack_pointer - (uintptr_t)is_interrupted ||
        search->handler_frame == address;
    return is_handler_frame ? _URC_END_OF_STACK : _URC_NO_REASON;
}

static _Unwind_Reason_Code stop_backtrace(struct _Unwind_Context *, void *)
{
    return _URC_END_OF_STACK;
}

/* libgcc initializes itself under pthread_once, where a throw in a signal handler could block. */
[[gnu::constructor(101)]] static void initialize_libgcc(void)
{
    unwinder_get_libgcc().backtrace(stop_backtrace, nullptr);
}

static void leave_signal_handlers(const struct _Unwind_Exception *unwind_header,
                                  struct _Unwind_Context *context, uintptr_t unwinder_address)
{
    SignalSearch search = {.libgcc = unwinder_get_libgcc(),
                           .handler_frame = unwind_header->private_2};
    search.libgcc.backtrace(find_signal_frame, &search);
    /* libunwind's _Unwind_GetIPInfo does not mark the interrupted frame, so phase 1 was unsound. */
    Unwinder unwinder;
    if (search.outermost_signal &&
        !(unwinder_find_caller(unwinder_address, context, &unwinder) && unwinder.is_libgcc))
        report_unsupported_unwinder(unwinder_address,
                                    "only libgcc's can throw out of a signal handler");
    restore_signal_state(search.outermost_signal);
}

/* A header for phase 1 alone, recognized by its null begin_catch. The result needs a member: on
 * AArch64, the _Unwind_RaiseException of Debian 12's libgcc_s overwrites its return value. */
typedef struct {
    ExceptionHeader header;
    bool has_found_handler;
} SearchOnlyHeader;

/* The personality routine of libgcc_raise_exception, whose frame is the first of phase 2. */
[[gnu::used]] static _Unwind_Reason_Code
begin_cleanup_phase(int, _Unwind_Action actions, uint64_t, struct _Unwind_Exception *unwind_header,
                    struct _Unwind_Context *context)
{
    ExceptionHeader *header = header_cast_native(unwind_header);
    if (!(actions & _UA_CLEANUP_PHASE) || !header)
        return _URC_CONTINUE_UNWIND;
    if (!header->begin_catch) {
        ((SearchOnlyHeader *)header)->has_found_handler = true;
        return _URC_FATAL_PHASE2_ERROR;
    }
    leave_signal_handlers(unwind_header, context, (uintptr_t)__builtin_return_address(0));
    return _URC_CONTINUE_UNWIND;
}

Unwinder libgcc_select_unwinder(const SlowWalk *walk)
{
    /* A personality routine reads its context with the functions that its own module imports. */
    Unwinder unwinder = walk->foreign_personality
                            ? unwinder_find_for_client(walk->foreign_personality)
                            : unwinder_get_default();
    uintptr_t interposer = unwinder.is_libgcc ? unwinder_find_libgcc_interposer() : 0;
    if (interposer)
        report_unsupported_unwinder(interposer,
                                    "it has interposed a function that libgcc's unwinder calls");
    if (walk->unlisted_instruction && !walk->foreign_personality && !unwinder.is_libgcc)
        report_unsupported_unwinder((uintptr_t)unwinder.raise_exception,
                                    "only libgcc's finds the frames that a JIT has registered");
    return unwinder;
}

[[gnu::noinline]] void libgcc_raise_exception(ExceptionHeader *header, const SlowWalk *walk)
{
    __asm__ volatile(".cfi_personality 0x1b, begin_cleanup_phase");
    header->failure = (SearchFailure){};
    libgcc_select_unwinder(walk).raise_exception(&header->unwind_header);
    __asm__ volatile(""); /* prevents a tail call, which would remove this frame */
}

bool libgcc_search_for_handler(const Type *type, const SlowWalk *walk)
{
    SearchOnlyHeader search = {
        .header = {.unwind_header.exception_class = ZCX_EXCEPTION_CLASS, .type = type}};
    libgcc_raise_exception(&search.header, walk);
    return search.has_found_handler;
}
