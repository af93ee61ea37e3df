/* Symbolization of code addresses. */
#ifndef ZCX_SYMBOLIZE_H
#define ZCX_SYMBOLIZE_H

#include <stdint.h>
#include <stdio.h>

/* Prints `address` as "function (module+0x1234)". The offset is the one that addr2line takes. */
void print_code_address(uintptr_t address, FILE *stream);

#endif
