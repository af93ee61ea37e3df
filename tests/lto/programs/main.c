#include <stdio.h>

#include "project.h"

int main(int argc, char **)
{
    int sum = 0;
    zcx_try {
        for (int value = argc;; value++)
            sum += call_plain(parse_or_default, value) + check_range(&(struct Class){1});
    }
    zcx_catch(range_error, error) {
        printf("%d is out of range; sum %d, %d released\n", error->value, sum, release_count);
    }
}
