/* Helpers that the inspector's test suites share. */
#ifndef ZCX_TEST_INSPECTOR_SUPPORT_H
#define ZCX_TEST_INSPECTOR_SUPPORT_H

#include "tests/support/example.h"

#define PROGRAMS "\"$SOURCE\"/tests/inspector/programs/"
#define SHAPES " -std=c++14 -w " PROGRAMS "shapes.cpp"
#define THROWER " -std=c++14 -w " PROGRAMS "thrower.cpp"
#define AARCH64 "clang++-22 --target=aarch64-linux-gnu"
#define LIBRARY " -shared -nostdlib -fuse-ld=lld"

/* Returns each distinct action chain of `function` in `file`, sorted, one on a line: "catch int,
 * cleanup". */
const char *list_chains(const char *file, const char *function);

/* Returns the output of the jq `filter` on `zcx-lsda --json` of `file`. */
const char *query_json(const char *file, const char *filter);

/* These get their results from readelf. */
uint64_t get_symbol_value(const char *file, const char *name);
uint64_t get_section_offset(const char *file, const char *name);

/* Overwrites the four bytes at `offset` in `file` with `value`. */
void patch_file(const char *file, uint64_t offset, uint32_t value);

/* Returns group 1 of the first match of `pattern` in `text`. Fails the test if there is no
 * match. */
const char *capture_group(const char *text, const char *pattern);

/* Returns group `number` of `match`, or "". */
const char *get_match_group(const GMatchInfo *match, int number);

#endif
