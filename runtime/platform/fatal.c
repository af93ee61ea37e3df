#include "runtime/platform/fatal.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void fatal_begin_report(void)
{
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, nullptr);
}

void fatal_abort_with_message(const char *format, ...)
{
    fatal_begin_report();
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("zcx: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputs("\n", stderr);
    va_end(arguments);
    (void)fflush(stderr);
    abort();
}
