/* An exception passes any code that has unwind tables, and leaves errno as it was. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <zcx.h>

static int compare(const void *left, const void *right)
{
    if (*(const int *)left == 13 || *(const int *)right == 13) {
        errno = EDOM;
        zcx_throwf(zcx_runtime_error, "unlucky %01000d", 13);
    }
    return *(const int *)left - *(const int *)right;
}

static int descend(int depth)
{
    zcx_errdefer
        errno += depth == 5000;
    if (depth == 0) {
        errno = 100;
        zcx_throw(zcx_error);
    }
    return depth < 0 ? 0 : descend(depth - 1) + 1;
}

int main(void)
{
    int numbers[] = {5, 3, 8, 1, 13, 2, 21};
    zcx_try
        qsort(numbers, sizeof numbers / sizeof *numbers, sizeof *numbers, compare);
    zcx_catch(zcx_runtime_error, e)
        printf("%.7s %d\n", zcx_message(e), errno == EDOM);

    zcx_try
        descend(5000);
    zcx_catch_all() {
    }
    printf("%d\n", errno);
    return 0;
}
/* Output:
unlucky 1
101
*/
