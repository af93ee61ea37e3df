/* The same loop in C and in C++. With -DCALLEE, this is the file with the function that it calls.
 */
#ifdef __cplusplus
#define TRY try
#define CATCH_ALL catch(...)
#define THROW throw 1
#define COUNT_AT_EXIT     \
    struct Counter {      \
        ~Counter()        \
        {                 \
            call_count++; \
        }                 \
    } counter
#else
#include <zcx.h>
#define TRY zcx_try
#define CATCH_ALL zcx_catch_all()
#define THROW zcx_throw(zcx_logic_error)
#define COUNT_AT_EXIT \
    zcx_defer         \
    call_count++
#endif

extern long call_count;
int check_value(int value);
long sum_values(const int *values, int count);

#ifdef CALLEE
long call_count;

int check_value(int value)
{
    COUNT_AT_EXIT;
    if (value > 9)
        THROW;
    return value;
}
#else
__attribute__((noinline)) long sum_values(const int *values, int count)
{
    long sum = 0;
    TRY
    {
        for (int i = 0; i < count; i++)
            sum += check_value(values[i]);
    }
    CATCH_ALL
    {
        return -1;
    }
    return sum;
}

int main(int argc, char **)
{
    static int values[1000];
    values[argc] = argc;
    return sum_values(values, 1000 * argc) + call_count != 1001;
}
#endif
