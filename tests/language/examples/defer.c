/* Defers run in reverse order, and only if control reached them. */
#include <pthread.h>
#include <stdio.h>
#include <zcx.h>

static void print_number(int *number)
{
    printf("attribute%d ", *number);
}

static void print_text(void *text)
{
    printf("%s ", (char *)text);
}

static void defer_in_order(int how)
{
    static char pushed[] = "pushed";
    int value = 1;
    zcx_defer
        printf("first(%d) ", value);
    int two __attribute__((cleanup(print_number))) = 2;
    zcx_errdefer
        printf("errdefer ");
    if (how == 0)
        return;
    pthread_cleanup_push(print_text, pushed);
    zcx_defer
        printf("inner ");
    int three __attribute__((cleanup(print_number))) = two + 1;
    value = three;
    if (how == 1)
        zcx_throw(zcx_error);
    pthread_cleanup_pop(1);
    zcx_defer
        printf("last ");
}

static void defer_in_loops(void)
{
    for (int i = 0; i < 2; i++) {
        zcx_defer
            printf("round%d ", i);
        if (i)
            zcx_defer
                printf("at once ");
        printf("body ");
    }
    int count = 0;
back:;
    zcx_defer
        printf("back%d ", count);
    if (++count < 3)
        goto back;
    printf("end ");
}

static int calls;

static void jump_with_names(int how)
{
    int name = 1;
    zcx_defer {
        static int runs;
        int i = 0;
    again:
        if (++i < 2)
            goto again;
        zcx_defer
            printf("nested%d ", name);
        printf("%s ", ++runs == calls ? "one static" : "several statics");
    }
    zcx_defer {
        goto skip;
        printf("not reached ");
    skip:;
    }
    calls++;
    {
        int name = 2;
        if (how == 0)
            return;
        if (how == 1)
            zcx_throwf(zcx_error, "%d", name);
    }
}

int main(void)
{
    for (int how = 0; how < 3; how++) {
        zcx_try
            defer_in_order(how);
        zcx_catch_all()
            printf("caught ");
        zcx_try
            jump_with_names(how);
        zcx_catch_all()
            printf("caught ");
        puts(".");
    }
    defer_in_loops();
    puts(".");
    return 0;
}
/* Output:
attribute2 first(1) one static nested1 .
attribute3 inner pushed errdefer attribute2 first(3) caught one static nested1 caught .
attribute3 inner pushed last attribute2 first(3) one static nested1 .
body round0 at once body round1 back1 back2 end back3 .
*/
