/* The action scan: what one frame's LSDA says to do with one exception. The personality routine
 * scans on every call; the rule cache scans once for each call site and stores the result. */
#ifndef ZCX_LSDA_SCAN_H
#define ZCX_LSDA_SCAN_H

#include "personality/lsda/reader.h"
#include "personality/lsda/type.h"

/* Why an exception cannot propagate through a frame. */
typedef enum {
    SEARCH_ERROR_NONE,
    SEARCH_ERROR_UNLISTED_CALL, /* no call site: the callee is declared not to throw */
    SEARCH_ERROR_INTERRUPTED,   /* a signal interrupted the frame between two calls */
    SEARCH_ERROR_SPECIFICATION, /* an exception specification does not allow the type */
    SEARCH_ERROR_TYPE_CONFLICT, /* set only by a copy of the runtime from zcx 0.1.0 */
    SEARCH_ERROR_MALFORMED_LSDA,
} SearchError;

/* Receives one line for each action that the scan evaluates. */
typedef void ScanLogger(const char *format, ...);

typedef struct {
    uintptr_t lsda;
    uintptr_t function_start;
    uintptr_t instruction; /* an address inside the call, or of the instruction that faulted */
    const Type *thrown;    /* null for forced unwinding, which runs cleanups and matches nothing */
    bool is_hardware_fault;
    [[gnu::format(printf, 1, 2)]] ScanLogger *log; /* or null */
} ScanRequest;

typedef struct {
    uintptr_t landing_pad;    /* or 0 if phase 2 has nothing to run in the frame */
    size_t landing_pad_field; /* the offset of that field in the LSDA */
    bool has_other_base;  /* the LSDA sets its landing pads' base, as BOLT does for a split function
                           */
    int64_t selector;     /* the filter that the landing pad dispatches on */
    bool enters_catch;    /* `selector` is a catch clause, with no finally or defer before it */
    bool has_handler;     /* phase 1 ends in this frame */
    bool depends_on_type; /* another thrown type may give another result */
    const Type *near_miss; /* the first unrelated type that has the name of a thrown one */
    SearchError error;
    LsdaError lsda_error;      /* for SEARCH_ERROR_MALFORMED_LSDA */
    const char *function_name; /* for SEARCH_ERROR_SPECIFICATION: the function that declares it */
} ScanResult;

/* Why phase 1 failed, and at which frame. All zero if it reached the end of the stack. */
typedef struct {
    SearchError error;
    LsdaError lsda_error;
    uintptr_t instruction;
    const char *function_name;
} SearchFailure;

/* Scans the LSDA of a frame whose personality routine is __zcx_personality_v0. */
[[nodiscard]] ScanResult lsda_scan(const ScanRequest *request);

/* The same for __gcc_personality_v0, which only runs cleanup attributes in plain C. */
[[nodiscard]] ScanResult lsda_scan_plain_c(const ScanRequest *request);

/* Returns the error that replaces `result` if its landing pad is outside the function, or with
 * has_other_base, outside every function. The LSDA
 * does not state the function's end, so the caller must check that. */
static inline ScanResult scan_reject_landing_pad(const ScanResult *result)
{
    return (ScanResult){
        .error = SEARCH_ERROR_MALFORMED_LSDA,
        .lsda_error = {"lies outside the function", "landing pad", result->landing_pad_field}};
}

/* `result` has an error, and is for the frame at `instruction`. */
static inline SearchFailure scan_get_failure(const ScanResult *result, uintptr_t instruction)
{
    return (SearchFailure){result->error, result->lsda_error, instruction, result->function_name};
}

#endif
