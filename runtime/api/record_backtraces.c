/* Enables backtraces, for zcx_record_backtraces and for ZCX_BACKTRACE=1. */
#include "runtime/platform/settings.h"
#include "runtime/unwind/stack_capture.h"
#include "zcx.h"

void zcx_record_backtraces(int is_enabled)
{
    atomic_store(&backtrace_recorder, is_enabled ? capture_backtrace : nullptr);
}

[[gnu::constructor(101)]] static void read_backtrace_setting(void)
{
    if (settings_read_flag("ZCX_BACKTRACE", false))
        zcx_record_backtraces(true);
}
