/* Scans the LSDA of a frame that libunwind has described, as its personality routine would. */
#ifndef ZCX_FRAME_SCAN_H
#define ZCX_FRAME_SCAN_H

#include "personality/lsda/scan.h"
#include "runtime/platform/unwind_table.h"

/* Without `is_zcx_frame`, the routine is __gcc_personality_v0. */
static inline ScanResult scan_frame(const unw_proc_info_t *procedure, bool is_zcx_frame,
                                    ScanRequest request)
{
    if (!procedure->lsda)
        return (ScanResult){};
    request.lsda = procedure->lsda;
    request.function_start = procedure->start_ip;
    if (!is_zcx_frame)
        return lsda_scan_plain_c(&request);
    ScanResult result = lsda_scan(&request);
    uintptr_t pad = result.landing_pad;
    bool is_valid =
        !pad || (result.has_other_base ? unwind_table_find_function(pad) != 0
                                       : pad >= procedure->start_ip && pad < procedure->end_ip);
    return is_valid ? result : scan_reject_landing_pad(&result);
}

#endif
