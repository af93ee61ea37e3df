/* CException's hooks run in its order, and the no-handler hook only when no Try is active. */
#define CEXCEPTION_USE_CONFIG_FILE
#include <stdio.h>
#include <zcx/CException.h>

enum { FINISH, RETURN, EXIT, THROW };

static void leave_try(int exit_kind)
{
    CEXCEPTION_T e;
    Try
    {
        if (exit_kind == RETURN)
            return;
        if (exit_kind == EXIT)
            ExitTry();
        if (exit_kind == THROW)
            Throw(-7);
    }
    Catch(e)
    {
        printf("code %d, ", e);
        Throw(8);
    }
}

int main(void)
{
    for (int exit_kind = FINISH; exit_kind <= THROW; exit_kind++) {
        leave_try(exit_kind);
        puts("done");
    }
    return 0;
}
/* Output:
start, happy, after 7, done
start, after 7, done
start, caught, after 7, done
start, caught, after 7, code -7, no handler for 8, done
*/
