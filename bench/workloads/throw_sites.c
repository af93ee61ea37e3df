/* 500 throw sites. bench.mk links this object 20 times for 10,000 sites, and 300 times for 150,000.
 */
#include "bench/workloads/workload.h"

#define SITE(n)                                         \
    static Result site##n(long key, long iteration OUT) \
    {                                                   \
        if (key != -(n))                                \
            FAIL(iteration);                            \
        FINISH(0);                                      \
    }                                                   \
    __attribute__((used, section("bench_sites"))) static WorkloadFunction *entry##n = site##n;
#define TEN_SITES(n) \
    SITE(n##0)       \
    SITE(n##1)       \
    SITE(n##2) SITE(n##3) SITE(n##4) SITE(n##5) SITE(n##6) SITE(n##7) SITE(n##8) SITE(n##9)
#define HUNDRED_SITES(n) \
    TEN_SITES(n##0)      \
    TEN_SITES(n##1)      \
    TEN_SITES(n##2)      \
    TEN_SITES(n##3)      \
    TEN_SITES(n##4) TEN_SITES(n##5) TEN_SITES(n##6) TEN_SITES(n##7) TEN_SITES(n##8) TEN_SITES(n##9)

HUNDRED_SITES(1)
HUNDRED_SITES(2)
HUNDRED_SITES(3)
HUNDRED_SITES(4)
HUNDRED_SITES(5)
