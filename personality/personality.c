/* An unwinder calls this for each zcx frame, in both phases: for throws that need libgcc,
 * foreign exceptions and forced unwinding. Itanium C++ ABI, exception handling, 1.6. */
#include "personality/personality.h"

#include "personality/lsda/scan.h"
#include "runtime/exception/fault_type.h"
#include "runtime/exception/foreign.h"
#include "runtime/exception/header.h"
#include "runtime/platform/unwinder.h"
#include "runtime/report/debug_log.h"
#include "runtime/report/report.h"

/* `header` is null for a foreign exception. */
static _Unwind_Reason_Code run_search_phase(const ScanResult *result, ExceptionHeader *header,
                                            uintptr_t instruction)
{
    if (!result->error)
        return result->has_handler ? _URC_HANDLER_FOUND : _URC_CONTINUE_UNWIND;
    if (header)
        header->failure = scan_get_failure(result, instruction);
    return _URC_FATAL_PHASE1_ERROR;
}

/* This ignores _UA_HANDLER_FRAME. libgcc identifies that frame by its stack pointer, which differs
 * once a cleanup in it has resumed, and a phase 1 that did not use libgcc has recorded no frame. */
static _Unwind_Reason_Code run_cleanup_phase(const Unwinder *unwinder, const ScanResult *result,
                                             struct _Unwind_Exception *unwind_header,
                                             struct _Unwind_Context *context)
{
    if (!result->landing_pad)
        return _URC_CONTINUE_UNWIND;
    ExceptionHeader *header = header_cast_native(unwind_header);
    if (header)
        exception_adopt(header_get_exception(header));
    void *argument = unwind_header;
    if (result->enters_catch)
        argument = header ? header->begin_catch(header) : foreign_wrap_exception(unwind_header);
    unwinder->set_register(context, __builtin_eh_return_data_regno(0), (uintptr_t)argument);
    unwinder->set_register(context, __builtin_eh_return_data_regno(1), (uintptr_t)result->selector);
    unwinder->set_ip(context, result->landing_pad);
    return _URC_INSTALL_CONTEXT;
}

static void log_scan_result(const ScanResult *result, bool is_search_phase)
{
    if (is_search_phase)
        debug_log_step(result->error         ? "the search ends"
                       : result->has_handler ? "handler found: the search ends"
                                             : "no handler here: the search goes on");
    else if (result->landing_pad)
        debug_log_step("enter the landing pad with selector %d: the %s runs", (int)result->selector,
                       result->enters_catch ? "handler" : "cleanup");
    else
        debug_log_step("nothing to run: the exception passes");
}

/* The LSDA does not state where its function ends, so the unwinder checks the landing pad's
 * address. */
static ScanResult scan_and_check_landing_pad(const Unwinder *unwinder, const ScanRequest *request)
{
    ScanResult result = lsda_scan(request);
    void *return_address = (void *)(result.landing_pad + 1); /* libgcc subtracts 1 */
    if (!result.landing_pad)
        return result;
    uintptr_t function = (uintptr_t)unwinder->find_enclosing_function(return_address);
    bool is_valid = result.has_other_base ? function != 0 : function == request->function_start;
    return is_valid ? result : scan_reject_landing_pad(&result);
}

_Unwind_Reason_Code __zcx_personality_v0(int version, _Unwind_Action actions,
                                         uint64_t exception_class,
                                         struct _Unwind_Exception *unwind_header,
                                         struct _Unwind_Context *context)
{
    if (version != 1)
        return _URC_FATAL_PHASE1_ERROR;
    Unwinder unwinder;
    uintptr_t unwinder_address = (uintptr_t)__builtin_return_address(0);
    if (!unwinder_find_caller(unwinder_address, context, &unwinder))
        report_unsupported_unwinder(unwinder_address,
                                    "it is not libgcc's and exports no _Unwind_* functions");
    bool is_search_phase = !(actions & _UA_CLEANUP_PHASE);
    bool is_logging = debug_log_frame(&unwinder, context, actions);
    ExceptionHeader *header =
        exception_class == ZCX_EXCEPTION_CLASS ? (ExceptionHeader *)unwind_header : nullptr;
    const Type *thrown = header ? header->type : foreign_get_type();

    /* The return address may be the first byte of the next call site, so use the byte before it. */
    int is_interrupted = 0;
    uintptr_t address = unwinder.get_ip_info(context, &is_interrupted);
    ScanRequest request = {.lsda = (uintptr_t)unwinder.get_lsda(context),
                           .function_start = unwinder.get_region_start(context),
                           .instruction = is_interrupted ? address : address - 1,
                           .thrown = actions & _UA_FORCE_UNWIND ? nullptr : thrown,
                           .is_hardware_fault = is_interrupted && type_is_fault(thrown),
                           .log = is_logging && is_search_phase ? debug_log_step : nullptr};
    ScanResult result =
        request.lsda ? scan_and_check_landing_pad(&unwinder, &request) : (ScanResult){};
    if (result.error == SEARCH_ERROR_MALFORMED_LSDA && !(is_search_phase && header))
        report_malformed_lsda(request.instruction, result.lsda_error);

    /* A landing pad expects the locals where they are during a call. This is an error even without
     * a landing pad: a caller in the same file may assume that the function does not throw. */
    if (is_search_phase && is_interrupted && header && !request.is_hardware_fault)
        result.error = SEARCH_ERROR_INTERRUPTED;
    if (actions & _UA_FORCE_UNWIND && is_interrupted && request.lsda)
        result.error = SEARCH_ERROR_INTERRUPTED;
    if (actions & _UA_FORCE_UNWIND && result.error)
        report_failed_forced_unwind(scan_get_failure(&result, request.instruction));
    if (is_logging)
        log_scan_result(&result, is_search_phase);
    return is_search_phase ? run_search_phase(&result, header, request.instruction)
                           : run_cleanup_phase(&unwinder, &result, unwind_header, context);
}
