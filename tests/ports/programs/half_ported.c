/* Old frames with setjmp and a list of handlers, and new frames with zcx, in every order. */
#include <setjmp.h>
#include <stdio.h>
#include <zcx.h>

zcx_exception(coded_error, zcx_error, int code;);

typedef void Step(int depth);

/* ---- The setjmp code ---- */

static jmp_buf *handler;
static int pending_code;

/* Zero stands for success. */
static void check_old_code(int code)
{
    pending_code = code;
    if (code)
        longjmp(*handler, 1);
}

/* NOLINTBEGIN(clang-analyzer-*): as plain C, the deferred statement seems never to run. */
static int call_with_setjmp(Step *step, int depth)
{
    jmp_buf buffer, *outer = handler;
    /* The only change to the old code: a throw may now pass, and must not leave `buffer` as the
     * handler. */
    zcx_defer
        handler = outer;
    handler = &buffer;
    if (setjmp(buffer))
        return pending_code;
    step(depth);
    return 0;
}
/* NOLINTEND(clang-analyzer-*) */

/* ---- The bridges ---- */

static void call_old_from_new(Step *step, int depth)
{
    int code = call_with_setjmp(step, depth);
    if (code)
        zcx_throw(coded_error, .code = code);
}

static void call_new_from_old(Step *step, int depth)
{
    int code = 0;
    zcx_try
        step(depth);
    zcx_catch(coded_error, e)
        code = e->code;
    check_old_code(code);
}

/* ---- Layers that alternate, each behind a bridge ---- */

static int cleanup_count;
static Step run_old_layer;

static void run_new_layer(int depth)
{
    zcx_defer
        cleanup_count++;
    if (!depth)
        zcx_throw(coded_error, .code = 1);
    call_old_from_new(run_old_layer, depth - 1);
}

static void run_old_layer(int depth)
{
    if (!depth)
        check_old_code(2);
    call_new_from_old(run_new_layer, depth - 1);
}

/* ---- Crossings without a bridge ---- */

static void longjmp_across_try(int depth)
{
    zcx_defer
        cleanup_count++;
    zcx_try {
        if (depth)
            longjmp_across_try(depth - 1);
        else
            check_old_code(3);
    }
    zcx_catch_all()
        puts("a handler that longjmp had left has run");
}

static void throw_across_setjmp(int depth)
{
    if (!depth)
        zcx_throw(coded_error, .code = 4);
    call_with_setjmp(throw_across_setjmp, depth - 1);
    puts("setjmp has seen a throw");
}

static void cross_both_directions(int depth)
{
    int code = call_with_setjmp(longjmp_across_try, depth);
    zcx_try
        throw_across_setjmp(depth);
    zcx_catch(coded_error, e)
        code = code * 10 + e->code;
    check_old_code(code);
}

static void run_case(const char *name, Step *step, int depth)
{
    int sum = 0;
    cleanup_count = 0;
    /* Later rounds use the runtime's caches. */
    for (int round = 0; round < 100; round++)
        sum += call_with_setjmp(step, depth);
    printf("%s: codes %d, cleanups %d, handlers %d\n", name, sum, cleanup_count, handler != NULL);
}

int main(void)
{
    run_case("a throw through bridges", run_old_layer, 5);
    run_case("a longjmp through bridges", run_old_layer, 4);
    run_case("no bridges", cross_both_directions, 3);
    return 0;
}
/* Output:
a throw through bridges: codes 100, cleanups 300, handlers 0
a longjmp through bridges: codes 200, cleanups 200, handlers 0
no bridges: codes 3400, cleanups 0, handlers 0
*/
