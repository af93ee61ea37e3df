/* A program that could throw but does not, for timing process startup. */
#include "bench/workloads/workload.h"

EXPORTED WorkloadFunction workload_try_alone;

int main(void)
{
    long value;
    CALL(value, workload_try_alone, 0, 0);
    return (int)value;
failed:
    __attribute__((unused));
    return 1;
}
