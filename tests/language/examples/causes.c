/* An exception that leaves a clause or a cleanup takes over, and the earlier one is its cause. */
#include <stdio.h>
#include <zcx.h>

static void fail(const char *message)
{
    zcx_throwf(zcx_runtime_error, "%s", message);
}

static void throw_from_clause(void)
{
    zcx_try
        fail("a");
    zcx_catch_all(e)
        zcx_throwf(zcx_logic_error, "b for %s", zcx_message(e));
}

static void throw_from_cleanups(void)
{
    zcx_defer
        fail("d");
    zcx_errdefer
        fail("c");
    zcx_try
        fail("a");
    zcx_finally
        fail("b");
}

static void append_to_chain(void)
{
    zcx_defer
        throw_from_clause();
    fail("first");
}

static void catch_inside_cleanup(void)
{
    zcx_defer {
        zcx_try
            fail("hidden");
        zcx_catch_all(e)
            printf("(%s, cause %d) ", zcx_message(e), zcx_cause(e) != NULL);
    }
    fail("a");
}

static void rethrow_caught(void)
{
    zcx_try
        throw_from_clause();
    zcx_catch(zcx_error)
        zcx_rethrow();
}

static void throw_on(zcx_error *exception)
{
    zcx_rethrow(exception);
}

static void rethrow_cause(void)
{
    zcx_try
        throw_from_clause();
    zcx_catch_all(e)
        throw_on(zcx_cause(e));
}

static void rethrow_outer(void)
{
    zcx_try
        fail("outer");
    zcx_catch_all(outer) {
        zcx_try
            zcx_rethrow();
        zcx_catch_all(again)
            printf("(same %d) ", again == outer);
        zcx_try
            fail("inner");
        zcx_catch_all()
            zcx_rethrow(outer);
    }
}

static void throw_without_cause(void)
{
    zcx_errdefer
        printf("(errdefer) ");
    zcx_defer
        fail("alone");
}

int main(void)
{
    void (*const cases[])(void) = {throw_from_clause,    throw_from_cleanups, append_to_chain,
                                   catch_inside_cleanup, rethrow_caught,      rethrow_cause,
                                   rethrow_outer,        throw_without_cause};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        zcx_try
            cases[i]();
        zcx_catch_all(e) {
            printf("%s", zcx_name(e));
            for (zcx_error *link = e; link; link = zcx_cause(link))
                printf(" < %s", zcx_message(link));
            puts("");
        }
    }
    return 0;
}
/* Output:
zcx_logic_error < b for a < a
zcx_runtime_error < d < c < b < a
zcx_logic_error < b for a < a < first
(hidden, cause 0) zcx_runtime_error < a
zcx_logic_error < b for a < a
zcx_runtime_error < a
(same 1) zcx_runtime_error < outer < inner
(errdefer) zcx_runtime_error < alone
*/
