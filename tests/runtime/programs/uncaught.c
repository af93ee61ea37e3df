/* Throws where nothing catches. The argument selects the uncaught handler's behaviour. */
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zcx.h>

zcx_exception(unhandled, zcx_runtime_error);

static const char *mode;
static jmp_buf jump_target;

static void throw_unhandled(void)
{
    zcx_defer
        puts("cleanup");
    zcx_try
        zcx_throwf(unhandled, "number %d", 7);
    zcx_catch(zcx_logic_error)
        puts("caught");
}

static void handle_uncaught(zcx_error *exception)
{
    printf("handler: %s\n", zcx_message(exception));
    if (strcmp(mode, "exit") == 0)
        exit(3);
    if (strcmp(mode, "longjmp") == 0)
        longjmp(jump_target, 1);
    if (strcmp(mode, "throw") == 0)
        zcx_throwf(zcx_runtime_error, "from the handler");
}

static void *exit_thread(void *result)
{
    zcx_try {
        zcx_defer
            zcx_throwf(unhandled, "too late");
        pthread_exit(result);
    }
    zcx_catch_all() {
        puts("caught");
    }
    return NULL;
}

int main(int argc, char **argv)
{
    mode = argc > 1 ? argv[1] : "report";
    (void)setvbuf(stdout, NULL, _IONBF, 0);
    if (strcmp(mode, "thread") == 0) {
        pthread_t thread;
        pthread_create(&thread, NULL, exit_thread, NULL);
        return pthread_join(thread, NULL);
    }
    if (strcmp(mode, "report") != 0)
        zcx_set_uncaught_handler(handle_uncaught);
    static int jump_count;
    if (setjmp(jump_target) == 0 || ++jump_count < 3)
        throw_unhandled();
    return 0;
}
