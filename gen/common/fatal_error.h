/* Errors that end zcx-cc. */
#ifndef ZCX_FATAL_ERROR_H
#define ZCX_FATAL_ERROR_H

/* Prints "zcx-cc: error: " and the message, and exits with status 1. */
[[noreturn, gnu::format(printf, 1, 2)]] void exit_with_error(const char *format, ...);

#endif
