/* assert, for programs that a test runs. */
#ifndef ZCX_TEST_REQUIRE_H
#define ZCX_TEST_REQUIRE_H

#include <stdio.h>
#include <unistd.h>

#define require(condition) \
    ((condition) ? (void)0 : report_failed_requirement(__FILE__, __LINE__, #condition))

[[noreturn, maybe_unused]] static void report_failed_requirement(const char *file, int line,
                                                                 const char *text)
{
    fprintf(stderr, "%s:%d: requirement failed: %s\n", file, line, text);
    _exit(1);
}

#endif
