/* What interop.c exports, under the name "interop". Each function checks its own results. */
#ifndef ZCX_TEST_INTEROP_H
#define ZCX_TEST_INTEROP_H

#include "tests/runtime/programs/cxx_plugin.h"

typedef struct {
    void (*check_thread_exit)(void);
    void (*check_cxx)(const CxxPlugin *cxx);
} Interop;

#endif
