/* A library that needs libunwind.so.8, as a profiler or a crash reporter does. */
#define UNW_LOCAL_ONLY
#include <libunwind.h>

int count_frames(void);

int count_frames(void)
{
    void *return_addresses[4];
    return unw_backtrace(return_addresses, 4);
}
