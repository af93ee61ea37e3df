/* return, break, continue and goto leave a try or a clause as they leave any block. */
#include <stdio.h>
#include <zcx.h>

static int leave_by(int how, int is_in_clause)
{
    for (int round = 0; round < 2; round++) {
        zcx_try {
            zcx_defer
                printf("defer ");
            if (is_in_clause)
                zcx_throw(zcx_error);
            if (how == 0)
                return 10;
            if (how == 1)
                break;
            if (how == 2)
                continue;
            goto out;
        }
        zcx_catch_all(e) {
            zcx_defer
                printf("%s ", zcx_name(e));
            switch (how) {
            case 0:
                return 20;
            case 1:
                break;
            case 2:
                continue;
            default:
                goto out;
            }
            break;
        }
        zcx_finally {
            printf("finally ");
        }
        printf("not reached ");
    }
    return 30;
out:
    return 40;
}

static void leave_switch(int number)
{
    switch (number) {
    case 1:
        zcx_try {
            break;
        }
        zcx_finally {
            for (;;)
                break;
            printf("finally ");
        }
        printf("not reached ");
        break;
    default:
        printf("not selected ");
    }
    puts("after the switch");
}

static void retry(void)
{
    int attempts = 0;
again:
    zcx_try {
        if (++attempts < 3)
            zcx_throw(zcx_error);
    }
    zcx_catch_all() {
        goto again;
    }
    printf("%d attempts\n", attempts);
}

int main(void)
{
    for (int is_in_clause = 0; is_in_clause < 2; is_in_clause++)
        for (int how = 0; how < 4; how++)
            printf("%d\n", leave_by(how, is_in_clause));
    leave_switch(1);
    retry();
    return 0;
}
/* Output:
defer finally 10
defer finally 30
defer finally defer finally 30
defer finally 40
defer zcx_error finally 20
defer zcx_error finally 30
defer zcx_error finally defer zcx_error finally 30
defer zcx_error finally 40
finally after the switch
3 attempts
*/
