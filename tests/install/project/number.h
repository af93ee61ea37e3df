#ifndef NUMBER_H
#define NUMBER_H

#include <zcx.h>

zcx_exception(bad_number, zcx_runtime_error, int column;);

long parse_number(const char *text);

#endif
