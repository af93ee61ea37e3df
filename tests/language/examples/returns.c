/* The value of a return, of any type, is computed before the cleanups run. */
#include <stdio.h>
#include <zcx.h>

typedef void Nothing;
typedef struct {
    const int low, high;
} Range;

static int increment_counter(void)
{
    int count = 1;
    zcx_defer
        count = 100;
    return count++;
}

static Nothing print_word(const char *text)
{
    printf("%s ", text);
}

static Nothing pass_nothing_on(void)
{
    zcx_defer
        print_word("second");
    return print_word("first");
}

static int (*choose(int which))(void)
{
    zcx_defer
        which = 0;
    return which ? increment_counter : NULL;
}

static Range range(int low)
{
    zcx_try
        return (Range){low, low + 1};
    zcx_finally
        low = 0;
}

static unsigned char return_narrowed(int number)
{
    zcx_defer
        number = 0;
    return number;
}

static const char *return_null_constant(void)
{
    zcx_defer
        print_word("null");
    return 0;
}

static int return_from_clause(void)
{
    zcx_try
        zcx_throwf(zcx_error, "7");
    zcx_catch_all(e)
        return zcx_message(e)[0] - '0';
}

static int return_from_expression(int early)
{
    zcx_defer
        print_word("outer");
    int value = ({
        int inner = 5;
        zcx_defer
            inner = 0, print_word("inner");
        if (early)
            return -1;
        inner * 2;
    });
    return value;
}

int main(void)
{
    pass_nothing_on();
    printf("%d %d %d %d %d\n", increment_counter(), choose(1)(), range(4).high,
           return_narrowed(257), return_from_clause());
    printf("%d\n", return_null_constant() == NULL);
    printf("%d\n", return_from_expression(0));
    printf("%d\n", return_from_expression(1));
    return 0;
}
/* Output:
first second 1 1 5 1 7
null 1
inner outer 10
inner outer -1
*/
