/* A try is one statement, braces are optional, and a clause goes to the nearest try that can take
 * it. Annotations may come out of macros, balanced or not. */
#include <stdio.h>
#include <zcx.h>

#define TRY zcx_try {
#define CATCH \
    }         \
    zcx_catch_all(caught) {
#define END }
#define OR_ELSE(expression, fallback) \
    ({                                \
        int result;                   \
        zcx_try                       \
            result = (expression);    \
        zcx_catch_all()               \
            result = (fallback);      \
        result;                       \
    })

static inline int require_positive(int number)
{
    zcx_errdefer
        printf("[%d] ", number);
    if (number <= 0)
        zcx_throw(zcx_logic_error);
    return number;
}

/* clang-format off */
int main(void)
{
    for (int i = 0; i < 2; i++)
        if (i) zcx_try require_positive(0); zcx_catch_all() puts("then");
        else puts("else");

    zcx_try zcx_try require_positive(-1);
    zcx_catch(zcx_runtime_error) puts("wrong");
    zcx_finally printf("inner finally ");
    zcx_catch(zcx_logic_error) puts("outer clause");

    zcx_try zcx_try require_positive(-2);
    zcx_catch_all() zcx_rethrow();
    zcx_catch(zcx_logic_error) puts("after a catch-all");

    zcx_try if (require_positive(1) > 1) puts("wrong");
    zcx_finally puts("after an if");

    do zcx_try {} zcx_finally {} while (0);

    TRY
        require_positive(-3);
    CATCH
        puts(zcx_name(caught));
    END

    int sum = OR_ELSE(require_positive(5), 0) + OR_ELSE(require_positive(-4), 30);
    printf("%d\n", sum);
    return 0;
}
/* Output:
else
[0] then
[-1] inner finally outer clause
[-2] after a catch-all
after an if
[-3] zcx_logic_error
[-4] 35
*/
