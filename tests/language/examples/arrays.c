/* A caught throw gives back the stack of each variable-length array that it leaves. */
#include <alloca.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <zcx.h>

size_t size = 4000;

__attribute__((noinline)) static void use_and_fail(char *bytes)
{
    memset(bytes, 1, size);
    if (size)
        zcx_throw(zcx_error);
}

__attribute__((noinline)) static uintptr_t stack_position(void)
{
    return (uintptr_t)__builtin_frame_address(0);
}

static inline __attribute__((always_inline)) void inlined(void)
{
    char bytes[size];
    use_and_fail(bytes);
}

__attribute__((noinline)) static void realigned(void)
{
    _Alignas(128) char fixed[4000];
    char *more = alloca(size);
    more[0] = 7;
    zcx_errdefer
        size += (size_t)(more[0] - 7) + (uintptr_t)fixed % 128;
    use_and_fail(fixed);
}

int main(void)
{
    char outer[size];
    outer[0] = 5;
    uintptr_t first = 0, last = 0;
    int caught = 0;
    for (int i = 0; i < 30; i++) {
        zcx_try {
            if (i % 3 == 0)
                inlined();
            if (i % 3 == 1)
                realigned();
            char one[size], two[size];
            zcx_defer
                caught += one[0] + two[0] - 3;
            two[0] = 2;
            use_and_fail(one);
        }
        zcx_catch_all() {
            caught++;
        }
        last = stack_position();
        first = first ? first : last;
    }
    printf("%d caught, %d bytes lost, %d %zu\n", caught, (int)(first - last), outer[0], size);
    return 0;
}
/* Output:
30 caught, 0 bytes lost, 5 4000
*/
