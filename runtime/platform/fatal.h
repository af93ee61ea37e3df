/* Fatal errors: print to stderr, then abort. */
#ifndef ZCX_FATAL_H
#define ZCX_FATAL_H

/* Call this before printing a fatal report. It disables cancellation: printing is a cancellation
 * point, so a pending request would end the thread and leave the process running. */
void fatal_begin_report(void);

/* Prints "zcx: ", the formatted message and a newline. */
[[noreturn, gnu::format(printf, 1, 2)]] void fatal_abort_with_message(const char *format, ...);

#endif
