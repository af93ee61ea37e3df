/* Recovery from an invalid address: with --zcx-faults, and with siglongjmp from a signal
 * handler. */
#include <setjmp.h>
#include <signal.h>

#include "bench/workloads/workload.h"

static long *volatile null_pointer;
static sigjmp_buf recovery_point;

SETUP(fault)(long parameter)
{
    (void)parameter;
    zcx_trap_faults();
}

WORKLOAD(fault)(long index, long iteration)
{
    zcx_try
        return null_pointer[index];
    zcx_catch(zcx_memory_fault)
        return iteration;
}

static void handle_fault(int signal_number)
{
    siglongjmp(recovery_point, signal_number);
}

SETUP(fault_baseline)(long parameter)
{
    (void)parameter;
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = handle_fault}, NULL);
}

WORKLOAD(fault_baseline)(long index, long iteration)
{
    if (sigsetjmp(recovery_point, 1))
        return iteration;
    return null_pointer[index];
}
