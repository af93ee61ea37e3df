/* zcx_noexcept, zcx_throws and contracts, in the words of <zcx/keywords.h>. */
#include <stdio.h>
#include <zcx/keywords.h>

exception(too_small, zcx_runtime_error);
exception(far_too_small, too_small);
exception(odd, zcx_error);

throws(too_small, odd) static int halve(int number);
noexcept static int halve_or_zero(int number);
_Static_assert(is_noexcept(halve_or_zero) && !is_noexcept(halve) && !is_noexcept(printf),
               "specifiers");

throws(odd, too_small) static int halve(int number)
{
    errdefer printf("(%d) ", number);
    if (number < 0)
        throw(far_too_small);
    if (number % 2)
        throw(odd);
    return number / 2;
}

throws(too_small) static inline int halve_down(int number)
{
    try
    {
        return halve(number);
    }
    catch(odd)
    {
        number--;
        retry;
    }
    catch_all()
    {
        rethrow();
    }
}

static int halve_or_zero(int number)
{
    try return halve_down(number);
    catch(too_small) return 0;
}

static int checked(int number)
{
    require(number != 1);
    ensure(number < 10);
    defer number *= 2;
    if (number == 20)
        throwf(odd, "no ensure for this");
    return number;
}

int main(void)
{
    for (int number = -1; number < 8; number += 4)
        printf("%d\n", halve_or_zero(number));
    static const int numbers[] = {1, 4, 5, 20};
    for (int i = 0; i < 4; i++)
        try printf("%d\n", checked(numbers[i]));
    catch_all(e) printf("%s: %s\n", zcx_name(e), zcx_message(e));
    return 0;
}
/* Output:
(-1) 0
(3) 1
(7) 3
zcx_contract_error: zcx_require(number != 1) failed
4
zcx_contract_error: zcx_ensure(number < 10) failed
odd: no ensure for this
*/
