#include "number.h"

#include <stdio.h>
#include <stdlib.h>

long parse_number(const char *text)
{
    zcx_errdefer
        puts("giving up");
    char *end;
    long number = strtol(text, &end, 10);
    if (*end)
        zcx_throw_with(bad_number, (.column = (int)(end - text)), "not a number: %s", text);
    return number;
}
