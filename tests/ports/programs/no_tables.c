/* A frame without unwind tables, as a JIT compiler makes. An argument disables the bridge. */
#include <setjmp.h>
#include <stdio.h>
#include <zcx.h>

void call_without_tables(void (*callback)(void));

static jmp_buf jump_target;

static void throw_error(void)
{
    zcx_throw(zcx_runtime_error);
}

static void throw_via_longjmp(void)
{
    zcx_try {
        throw_error();
        return;
    }
    zcx_catch_all(e)
        printf("inside: %s\n", zcx_name(e));
    longjmp(jump_target, 1);
}

int main(int argc, char **argv)
{
    (void)argv;
    zcx_try {
        if (setjmp(jump_target))
            zcx_throw(zcx_logic_error);
        call_without_tables(argc > 1 ? throw_error : throw_via_longjmp);
    }
    zcx_catch_all(e)
        printf("outside: %s\n", zcx_name(e));
    return 0;
}
/* Output:
inside: zcx_runtime_error
outside: zcx_logic_error
*/
