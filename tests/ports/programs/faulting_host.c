/* Raises an error from a SIGFPE handler, as PostgreSQL does. errors.h is in docs/porting.md. */
#include <signal.h>
#include <stdio.h>

#include "errors.h"

int divide(int left, int right); /* in a plugin */

static volatile int zero, quotient = 7;

static void raise_arithmetic_error(int)
{
    raise_error("SIGFPE");
}

static void divide_by_zero(bool is_in_plugin)
{
    DB_TRY();
    /* Between two calls, the optimiser cannot move the host's division out of the try. */
    quotient = divide(divide(quotient, is_in_plugin ? zero : 1) / zero, 1);
    DB_CATCH();
    printf("in the %s: %s\n", is_in_plugin ? "plugin" : "host", error_text);
    fflush(stdout);
    DB_END_TRY();
}

int main(void)
{
    /* longjmp would leave the signal blocked. */
    struct sigaction action = {.sa_handler = raise_arithmetic_error, .sa_flags = SA_NODEFER};
    sigaction(SIGFPE, &action, nullptr);
    divide_by_zero(true);
    divide_by_zero(false);
}
/* Output:
in the plugin: SIGFPE
in the host: SIGFPE
*/
