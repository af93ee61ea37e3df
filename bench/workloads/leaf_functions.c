/* Leaf functions of the workloads, in their own file so that the optimiser cannot inline them. */
#include "bench/workloads/workload.h"

Result return_iteration(long parameter, long iteration OUT)
{
    if (iteration < 0)
        FAIL(parameter);
    FINISH(iteration);
}

void count_cleanup(long *count)
{
    ++*count;
}

long hash_number(long number)
{
    unsigned long bits = (unsigned long)number * 0x9e3779b97f4a7c15;
    return (long)((bits ^ bits >> 29) * 0xbf58476d1ce4e5b9 >> 24);
}
