/* A user's program, which each build system links with the library in number.c. */
#include <stdio.h>

#include "number.h"

int main(void)
{
    long sum = 0;
    zcx_try {
        sum += parse_number("40");
        sum += parse_number("2x");
    }
    zcx_catch(bad_number, e)
        printf("%s, column %d\n", zcx_message(e), e->column);
    printf("sum %ld\n", sum);
    return 0;
}
/* Output:
giving up
not a number: 2x, column 1
sum 40
*/
