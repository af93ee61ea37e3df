/* A callback of glob may throw, and so may a signal handler, whose signal is then unblocked. */
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
#include <zcx.h>

static int on_error(const char *path, int code)
{
    zcx_throw_with(zcx_system_error, (.code = code), "%s", path);
}

static void on_signal(int number)
{
    zcx_defer
        printf("handler ");
    zcx_throw(zcx_system_error, .code = number);
}

static int is_blocked(int number)
{
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    return sigismember(&blocked, number);
}

int main(void)
{
    glob_t found = {0};
    zcx_try
        glob("/no such directory/*", 0, on_error, &found);
    zcx_catch(zcx_system_error, e)
        puts(zcx_message(e));

    struct sigaction action = {.sa_handler = on_signal};
    sigaddset(&action.sa_mask, SIGUSR2);
    sigaction(SIGUSR1, &action, NULL);
    sigset_t own, before;
    sigemptyset(&own);
    sigaddset(&own, SIGHUP);
    sigprocmask(SIG_BLOCK, &own, &before);
    int sum = 0;
    for (int i = 0; i < 3; i++) {
        zcx_try {
            sum += 10;
            if (i == 0)
                raise(SIGUSR1);
            if (i == 1)
                kill(getpid(), SIGUSR1);
            sum += 100;
        }
        zcx_catch(zcx_system_error, e) {
            printf("%d, blocked %d%d%d\n", e->code == SIGUSR1, is_blocked(SIGUSR1),
                   is_blocked(SIGUSR2), is_blocked(SIGHUP));
        }
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    printf("%d\n", sum);
    return 0;
}
/* Output:
/no such directory
handler 1, blocked 001
handler 1, blocked 001
130
*/
