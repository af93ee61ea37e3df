/* The same functions in C with zcx and in C++, for counting instructions when nothing is thrown. */
#ifdef __cplusplus
struct first_error {
    int code;
};
struct second_error {
};
template<typename Action> struct Deferred {
    Action action;
    __attribute__((always_inline)) ~Deferred() noexcept(false)
    {
        action();
    }
};
#define TRY try
#define CATCH(type) catch(type &caught)
#define CODE caught.code
#define THROW(type) throw type()
#define RETHROW throw
#define DEFER(name, statement) \
    Deferred name              \
    {                          \
        [&] { statement; }     \
    }
template<typename Action> Deferred(Action) -> Deferred<Action>;
#define LINKAGE extern "C"
#else
#include <zcx.h>
zcx_exception(first_error, zcx_error, int code;);
zcx_exception(second_error, zcx_error);
#define TRY zcx_try
#define CATCH(type) zcx_catch(type, caught)
#define CODE caught->code
#define THROW(type) zcx_throw(type)
#define RETHROW zcx_rethrow()
#define DEFER(name, statement) \
    zcx_defer                  \
    statement
#define LINKAGE extern
#endif

LINKAGE int work(int number);
LINKAGE void release(int number);

LINKAGE int measured_alone(int n)
{
    TRY
    {
        return work(n);
    }
    CATCH(first_error)
    {
        return -1;
    }
}

LINKAGE int measured_using_the_exception(int n)
{
    TRY
    {
        return work(n);
    }
    CATCH(first_error)
    {
        release(CODE);
        return CODE;
    }
}

LINKAGE int measured_in_a_loop(int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++) {
        TRY
        {
            sum += work(i);
        }
        CATCH(first_error)
        {
            continue;
        }
        CATCH(second_error)
        {
            break;
        }
    }
    return sum;
}

LINKAGE int measured_nested(int n)
{
    TRY
    {
        TRY
        {
            n += work(n);
        }
        CATCH(first_error)
        {
            release(n);
            RETHROW;
        }
        n += work(n);
    }
    CATCH(second_error)
    {
        release(0);
    }
    return n;
}

LINKAGE int measured_with_a_cleanup(int n)
{
    DEFER(only, release(0));
    return work(n);
}

LINKAGE int measured_with_cleanups_and_exits(int n)
{
    int first = work(n);
    DEFER(outer, release(first));
    for (int i = 0; i < n; i++) {
        int second = work(i);
        DEFER(inner, release(second));
        if (work(second) % 3 == 0)
            continue;
        if (work(second) == 90)
            return second;
    }
    return work(first);
}

LINKAGE int measured_able_to_throw(int n)
{
    if (work(n) < 0)
        THROW(first_error);
    return n;
}
