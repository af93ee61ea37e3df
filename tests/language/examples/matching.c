/* The first clause for the type or an ancestor wins, and the exception keeps its real type. */
#include <stdio.h>
#include <zcx.h>

zcx_exception(parse_error, zcx_runtime_error, int line; int column;);
zcx_exception(early_end, parse_error);
zcx_exception(bad_digit, parse_error, char digit;);

static void fail(int how)
{
    if (how == 0)
        zcx_throw(early_end, .base.line = 3);
    if (how == 1)
        zcx_throw_with(bad_digit, (.base.column = 7, .digit = 'x'), "'%c' is no digit", 'x');
    if (how == 2)
        zcx_throwf(zcx_runtime_error, "plain");
    if (how == 3)
        zcx_throw(zcx_logic_error);
    if (how == 4)
        zcx_throw(zcx_error);
}

int main(void)
{
    for (int how = 0; how < 6; how++) {
        zcx_try {
            zcx_try {
                fail(how);
                puts("no throw");
            }
            zcx_catch(early_end, e) {
                printf("early_end at %d:%d '%s'\n", e->base.line, e->base.column, zcx_message(e));
            }
            zcx_catch(parse_error, e) {
                printf("%s at %d:%d, %s\n", zcx_name(e), e->line, e->column, zcx_message(e));
                printf("as bad_digit %c, as early_end %d, as the root %d, cause %d\n",
                       zcx_as(e, bad_digit)->digit, zcx_as(e, early_end) != NULL,
                       zcx_as(e, zcx_error) == &e->base.base, zcx_cause(e) != NULL);
            }
        }
        zcx_catch(zcx_logic_error) {
            puts("logic");
        }
        zcx_catch_all(e) {
            printf("other: %s '%s'\n", zcx_name(e), zcx_message(e));
        }
    }
    return 0;
}
/* Output:
early_end at 3:0 ''
bad_digit at 0:7, 'x' is no digit
as bad_digit x, as early_end 0, as the root 1, cause 0
other: zcx_runtime_error 'plain'
logic
other: zcx_error ''
no throw
*/
