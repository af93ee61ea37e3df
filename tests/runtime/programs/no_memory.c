/* From the process's start on, no allocation succeeds. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zcx.h>

zcx_exception(large, zcx_error, char bytes[20000];);

void *malloc(size_t size)
{
    (void)size;
    errno = ENOMEM;
    return NULL;
}

void *calloc(size_t nmemb, size_t size)
{
    return malloc(nmemb * size);
}

int main(void)
{
    int correct_count = 0;
    for (int i = 0; i < 100; i++) {
        errno = EDOM;
        zcx_try {
            zcx_defer
                zcx_throw(large, .bytes[19999] = 9);
            zcx_throwf(zcx_runtime_error, "short of %s%1000000d", "memory", i);
        }
        zcx_catch(large, e) {
            correct_count += errno == EDOM && e->bytes[19999] == 9 &&
                             strncmp(zcx_message(zcx_cause(e)), "short of memory", 15) == 0;
        }
        zcx_catch_all() {
            return 2;
        }
    }
    return correct_count != 100;
}
