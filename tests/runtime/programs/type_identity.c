/* Compiled once with LIBRARY, and once without, by another compiler or for another standard. */
#include <complex.h>
#include <limits.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <zcx.h>

#if __STDC_VERSION__ >= 202311L
#define MAYBE_UNUSED [[maybe_unused]]
#else
#define MAYBE_UNUSED
#endif

zcx_exception(io_error, zcx_runtime_error, bool can_retry; alignas(16) char path[INT_MAX >> 28];
              MAYBE_UNUSED double complex impedance; __SIZE_TYPE__ size;);

void throw_io_error(void);
void throw_parse_error(void);
void throw_early_end(void);
void throw_limit_error(void);
int would_catch_io_error(void);
int would_catch_parse_error(void);

#ifdef LIBRARY
zcx_exception(parse_error, zcx_runtime_error, float line;);
zcx_exception(early_end, parse_error);
zcx_exception(limit_error, zcx_logic_error);

void throw_io_error(void)
{
    zcx_throw(io_error, .can_retry = true);
}

void throw_parse_error(void)
{
    zcx_throw(parse_error);
}

void throw_early_end(void)
{
    zcx_throw(early_end);
}

void throw_limit_error(void)
{
    zcx_throw(limit_error);
}

int would_catch_io_error(void)
{
    return zcx_would_catch(io_error);
}

int would_catch_parse_error(void)
{
    return zcx_would_catch(parse_error);
}
#else
zcx_exception(parse_error, zcx_runtime_error, int line;);
zcx_exception(limit_error, zcx_runtime_error);

static void throw_own_parse_error(void)
{
    zcx_throw(parse_error);
}

__attribute__((noinline)) static const char *select_clause(void (*function)(void))
{
    zcx_try
        function();
    zcx_catch(io_error, e)
        return e->can_retry && zcx_as(e, io_error) ? "io_error" : "wrong value";
    zcx_catch(parse_error)
        return "parse_error";
    zcx_catch(limit_error)
        return "limit_error";
    zcx_catch_all(e)
        return zcx_as(e, parse_error) || zcx_as(e, limit_error) ? "wrong cast" : "passed";
    return "returned";
}

__attribute__((noinline)) static void catch_parse_error(void (*function)(void))
{
    zcx_try
        function();
    zcx_catch(parse_error)
        puts("caught");
}

zcx_throws(parse_error) static void allow_parse_error(void (*function)(void))
{
    function();
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "clause") == 0)
        catch_parse_error(throw_early_end);
    if (argc > 1 && strcmp(argv[1], "specification") == 0)
        zcx_release(zcx_attempt(allow_parse_error(throw_parse_error)));
    if (argc > 1 && strcmp(argv[1], "unrelated") == 0)
        catch_parse_error(throw_limit_error);

    void (*const functions[])(void) = {throw_io_error, throw_own_parse_error, throw_parse_error,
                                       throw_early_end, throw_limit_error};
    enum { FUNCTION_COUNT = sizeof functions / sizeof *functions, REPEAT_COUNT = 100 };
    const char *clauses[FUNCTION_COUNT];
    for (int i = 0; i < FUNCTION_COUNT; i++)
        puts(clauses[i] = select_clause(functions[i]));
    for (int i = 0; i < FUNCTION_COUNT * REPEAT_COUNT; i++) /* now from the caches */
        if (select_clause(functions[i % FUNCTION_COUNT]) != clauses[i % FUNCTION_COUNT])
            return 1;
    zcx_try
        printf("%d %d\n", would_catch_io_error(), would_catch_parse_error());
    zcx_catch(io_error)
        return 1;
    zcx_catch(parse_error)
        return 1;
    return 0;
}
#endif

/* Output:
io_error
parse_error
passed
passed
passed
1 0
*/
