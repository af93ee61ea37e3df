/* A comment "count: N" says how often its line runs. Objective-C reserves the name `id`. */
#include <stdio.h>
#include <zcx.h>

static int release_count;

static int id(int value)
{
    zcx_defer
        release_count++;            /* count: 100 */
    if (value % 4 == 0)             /* count: 100 */
        zcx_throw(zcx_logic_error); /* count: 25 */
    return value;                   /* count: 75 */
}

int main(void)
{
    int sum = 0, caught_count = 0;
    for (int i = 0; i < 100; i++) {
        zcx_try {
            sum += id(i); /* count: 100 */
            sum++;        /* count: 75 */
        }
        zcx_catch(zcx_logic_error) {
            caught_count++; /* count: 25 */
        }
        zcx_finally {
            sum--; /* count: 100 */
        }
    }
    printf("%d %d %d\n", sum, caught_count, release_count); /* count: 1 */
}
