/* The call chain in the library that workload_library loads with dlopen. */
#include "bench/workloads/workload.h"

CALL_CYCLE(call_chain)

WorkloadFunction *entry = call_chain0;
