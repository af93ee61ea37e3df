#ifndef ZCX_TEST_LTO_SUPPORT_H
#define ZCX_TEST_LTO_SUPPORT_H

#include "tests/support/example.h"
#include "tests/support/lto_compilers.h"

#define PROJECT_OUTPUT "10 is out of range; sum 152, 10018 released\n"

/* Enters a temporary directory with a copy of tests/lto/programs, and with TMPDIR inside it. */
void copy_programs(void);

/* Runs `script` with zcx-cc and the compiler in $CC. It must leave no temporary file. */
void run_build(const Compiler *compiler, const char *script);

/* Is check_range of check.c inlined into all of its callers in `program`? */
bool is_inlined_across_files(const char *program);

#endif
