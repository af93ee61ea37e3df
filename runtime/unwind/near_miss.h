/* For the uncaught report: a clause that has passed an exception, though it names the same type. */
#ifndef ZCX_NEAR_MISS_H
#define ZCX_NEAR_MISS_H

#include "runtime/arch/registers.h"
#include "runtime/report/report.h"

/* Repeats phase 1 from `start`, and returns the innermost near miss for `thrown`, if any. */
NearMiss find_near_miss(const Registers *start, const Type *thrown);

#endif
