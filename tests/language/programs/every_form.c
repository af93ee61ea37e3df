/* Every form, in C89, for the strictest warnings. */
#include <stdio.h>
#include <zcx.h>

static void release(void *exception);
zcx_exception(plain, zcx_error);
zcx_owning_exception(owner, plain, release, int code;);

static void release(void *exception)
{
    printf("%d ", ((owner *)exception)->code);
}

zcx_throws(plain) static int fail(int how)
{
    zcx_require(how >= 0);
    zcx_ensure(how < 9);
    zcx_errdefer
        printf("errdefer ");
    if (how == 0)
        zcx_throw(plain);
    if (how == 1)
        zcx_throwf(owner, "%d", how);
    if (how == 2)
        zcx_throw_with(owner, (.code = 5), "text");
    return how;
}

zcx_noexcept static unsigned char run(int how)
{
    int result;
    zcx_defer
        printf("defer ");
    zcx_try {
        switch (how) {
        case 0:
            result = fail(how);
            /* falls through */
        case 1:
            zcx_jump(done, fail(how), "unused");
        default:
            result = fail(how);
        }
    }
    zcx_catch(owner, e) {
        how += e->code + 1;
        zcx_retry;
    }
    zcx_catch(plain) {
        return 1;
    }
    zcx_when(done, int value, const char *unused) {
        result = value;
    }
    zcx_finally {
        printf("finally ");
    }
    return (unsigned char)result;
}

static int recover(int how)
{
    int step;
    zcx_on_exception(plain)
        return -1;
    zcx_on_exception(owner, failure) {
        return failure->code + step;
    }
    step = 1;
    return fail(how);
}

int main(void)
{
    zcx_error *kept =
        zcx_attempt(zcx_release(zcx_attempt(zcx_check_errno(zcx_check_errno(fail(4)) - 5))));
    zcx_try
        printf("%d\n", run(1) + zcx_would_catch(plain) + zcx_is_noexcept(run));
    zcx_catch_all(e)
        zcx_rethrow(e);
    printf("%d\n", recover(2));
    zcx_try {
        zcx_try
            puts("done");
        zcx_catch_all()
            zcx_rethrow();
    }
    zcx_catch_all(e) {
        return zcx_as(e, owner) != NULL;
    }
    return kept != NULL;
}
/* Output:
errdefer 0 errdefer 5 finally defer 10
errdefer 5 6
done
*/
