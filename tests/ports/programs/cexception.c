/* CException's documented interface with its defaults, and what it forbids. */
#include <setjmp.h>
#include <stdio.h>
#include <zcx/CException.h>

__attribute__((noinline)) static void throw_if(CEXCEPTION_T code)
{
    if (code)
        Throw(code);
}

static void test_basics(void)
{
    CEXCEPTION_T e = 9;
    Try throw_if(0);
    Catch(e) puts("not reached");
    printf("untouched %u\n", e);

    void (*thrower)(CEXCEPTION_T) = Throw;
    Try
    {
        thrower(0);
        puts("not reached");
    }
    Catch(e)
    {
        printf("zero is a code: %u\n", e);
    }
}

static void test_nesting(void)
{
    CEXCEPTION_T outer, inner;
    Try
    {
        Try throw_if(1);
        Catch(inner) Throw(inner + 1);
    }
    Catch(outer)
    {
        Try throw_if(3);
        Catch(inner) printf("outer %u, inner %u\n", outer, inner);
    }
}

static void exit_try(void)
{
    ExitTry();
}

static void test_exit_try(void)
{
    CEXCEPTION_T e = 0;
    Try
    {
        Try exit_try();
        Catch(e) puts("not reached");
        printf("left one level, none %d\n", e == CEXCEPTION_NONE);
    }
    Catch(e) puts("not reached");
}

static int test_return(CEXCEPTION_T code)
{
    CEXCEPTION_T e;
    int step_count = 0;
    Try
    {
        step_count++;
        throw_if(code);
        return ++step_count;
    }
    Catch(e) return -step_count;
    return 0;
}

static void test_jumps(void)
{
    CEXCEPTION_T e;
    for (CEXCEPTION_T i = 0;; i++) {
        Try
        {
            if (i == 0)
                continue;
            if (i == 3)
                break;
            throw_if(i);
        }
        Catch(e)
        {
            if (e == 1)
                continue;
        }
        printf("round %u\n", i);
    }
    Try goto out;
    Catch(e) puts("not reached");
out:
    Throw(4);
}

static void test_longjmp_from_catch(void)
{
    static jmp_buf failed_assertion;
    CEXCEPTION_T e;
    if (setjmp(failed_assertion))
        return;
    Try throw_if(5);
    Catch(e) longjmp(failed_assertion, 1);
}

static void test_other_exception(void)
{
    CEXCEPTION_T e;
    Try zcx_throw(zcx_logic_error);
    Catch(e) puts("not reached");
}

int main(void)
{
    test_basics();
    test_nesting();
    test_exit_try();
    printf("returned %d and %d\n", test_return(0), test_return(1));
    zcx_try
        test_jumps();
    zcx_catch(zcx_cexception, e)
        printf("zcx caught %u\n", e->code);
    for (int i = 0; i < 100; i++)
        test_longjmp_from_catch();
    zcx_try
        test_other_exception();
    zcx_catch_all(e)
        printf("%s passed\n", zcx_name(e));
    return 0;
}
/* Output:
untouched 9
zero is a code: 0
outer 2, inner 3
left one level, none 1
returned 2 and -1
round 2
zcx caught 4
zcx_logic_error passed
*/
