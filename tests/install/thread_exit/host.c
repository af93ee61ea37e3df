/* A program without zcx, whose thread exits through library.c. */
#include <pthread.h>
#include <stdio.h>

#include "library.h"

static void exit_thread(void)
{
    pthread_exit(nullptr);
}

static void print_text(void *text)
{
    puts(text);
}

static void *run_thread(void *text)
{
    pthread_cleanup_push(print_text, text);
    call_with_cleanups(exit_thread);
    pthread_cleanup_pop(false);
    return nullptr;
}

int main(void)
{
    pthread_t thread;
    return pthread_create(&thread, nullptr, run_thread, (char[]){"host cleanup"}) ||
           pthread_join(thread, nullptr);
}
/* Output:
caught
library attribute
library defer
host cleanup
*/
