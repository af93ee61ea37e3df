/* pthread_exit and cancellation run the cleanups, and pass every clause. */
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>
#include <zcx.h>

static void end_thread(void *by_cancelling)
{
    zcx_errdefer
        printf("errdefer ");
    zcx_try {
        zcx_throw(zcx_error);
    }
    zcx_catch_all() {
        if (!by_cancelling)
            pthread_exit(NULL);
        pthread_cancel(pthread_self());
        for (;;)
            pause();
    }
}

static void *work(void *by_cancelling)
{
    zcx_defer
        printf("defer ");
    zcx_try
        end_thread(by_cancelling);
    zcx_catch_all()
        printf("not reached ");
    zcx_finally
        printf("finally ");
    return by_cancelling;
}

int main(void)
{
    for (int i = 0; i < 2; i++) {
        pthread_t thread;
        void *result;
        pthread_create(&thread, NULL, work, i ? &i : NULL);
        pthread_join(thread, &result);
        puts(result == PTHREAD_CANCELED ? "cancelled" : "exited");
    }
    return 0;
}
/* Output:
errdefer finally defer exited
errdefer finally defer cancelled
*/
