/* A throw copies the value and the message, whatever their size and alignment. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <zcx.h>

zcx_exception(large, zcx_error, int first, numbers[5000], last;);
zcx_exception(aligned, zcx_error, _Alignas(256) double number;);
zcx_exception(constant, zcx_error, const int code; const char *const text;);

static void throw_from_frame(size_t length)
{
    char text[length + 1];
    memset(text, 'a', length);
    text[length] = '\0';
    zcx_throwf(zcx_runtime_error, "<%s>", text);
}

static int fail_first(void)
{
    zcx_throwf(zcx_logic_error, "in an argument");
}

static int half(int number)
{
    return number % 2 ? zcx_throw(zcx_logic_error), 0 : number / 2;
}

int main(void)
{
    zcx_try
        zcx_throw(large, .first = 1, .numbers[4999] = 2, .last = 3);
    zcx_catch(large, e)
        printf("%d %d %d %d\n", e->first, e->numbers[17], e->numbers[4999], e->last);

    zcx_try
        zcx_throw(aligned, .number = 1.5);
    zcx_catch(aligned, e)
        printf("%g %d\n", e->number, (int)((uintptr_t)&e->number % 256));

    zcx_try
        zcx_throw(constant, .code = 4, .text = "four");
    zcx_catch(constant, e)
        printf("%d %s\n", e->code, e->text);

    size_t wrong = 0;
    for (size_t length = 0; length < 100000; length += length < 600 ? 1 : length)
        zcx_try
            throw_from_frame(length);
    zcx_catch_all(e)
        wrong += strlen(zcx_message(e)) != length + 2 || zcx_message(e)[length + 1] != '>';
    printf("%zu wrong messages\n", wrong);

    zcx_try
        zcx_throw_with(large, (.first = fail_first()), "%d", fail_first());
    zcx_catch_all(e)
        puts(zcx_message(e));

    zcx_try {
        printf("%d\n", half(8));
        printf("%d\n", half(7));
    }
    zcx_catch_all()
        puts("odd");
    return 0;
}
/* Output:
1 0 2 3
1.5 0
4 four
0 wrong messages
in an argument
4
odd
*/
