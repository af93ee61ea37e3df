/* The counters of slow_path_counter.c. */
#ifndef ZCX_TEST_SLOW_PATH_COUNTER_H
#define ZCX_TEST_SLOW_PATH_COUNTER_H

#include <stdatomic.h>

extern atomic_long libgcc_throw_count;

/* libgcc_throw_count plus the frames that libunwind has stepped by concrete evaluation. */
extern atomic_long slow_path_count;

/* The frames that libunwind has evaluated for the rule cache. */
extern atomic_long symbolic_step_count;

/* If set, it is called before each such step. */
extern void (*_Atomic on_concrete_step)(void);

#endif
