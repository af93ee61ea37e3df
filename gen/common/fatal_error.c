#include "gen/common/fatal_error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void exit_with_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("zcx-cc: error: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}
