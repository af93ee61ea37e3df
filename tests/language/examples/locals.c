/* Every local has, in a handler and after it, the value that it had at the throw. */
#include <stdio.h>
#include <zcx.h>

typedef struct {
    long parts[8];
} Record;

int limit = 3; /* not static, so that the optimiser cannot know it */

__attribute__((noinline)) static long checked(long number)
{
    /* Uses every register that a callee must save. */
    long a = number * 3, b = number * 5, c = number * 7, d = number * 11, e = number * 13,
         f = ~number;
    __asm__ volatile("" : "+r"(a), "+r"(b), "+r"(c), "+r"(d), "+r"(e), "+r"(f));
    (void)fflush(stdout);
    if (number == limit)
        zcx_throw(zcx_runtime_error);
    return a + b + c + d + e + f - 37 * number + 1;
}

__attribute__((noinline)) static Record make_record(long seed)
{
    Record record;
    for (int i = 0; i < 8; i++)
        record.parts[i] = checked(seed + i);
    return record;
}

static inline void refill(Record *record, long seed)
{
    *record = make_record(seed);
}

__attribute__((noinline)) static long sum_of_nine(long a, long b, long c, long d, long e, long f,
                                                  long g, long h, long i)
{
    return checked(a) + b + c + d + e + f + g + h + i;
}

int main(void)
{
    long a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, round = 0;
    double x = 0.5;
    long double y = 0.25L;
    zcx_try {
        for (;; round++) {
            a += b, b += c, c += d, d += e, e += f, f += g, g += h, x *= 2, y *= 2;
            h += checked(round);
        }
    }
    zcx_catch_all() {
        printf("%ld: %ld %ld %ld %ld %g\n", round, a, b, c, d, x);
    }
    printf("%ld %ld %ld %ld %Lg\n", e, f, g, h, y);

    Record record = make_record(10);
    zcx_try
        record = make_record(0);
    zcx_catch_all()
        printf("%ld %ld\n", record.parts[0], record.parts[7]);
    zcx_try
        refill(&record, 1);
    zcx_catch_all()
        printf("%ld %ld\n", record.parts[0], record.parts[7]);

    long sum = 0;
    for (long i = 0; i < 1000; i++)
        zcx_try
            sum += sum_of_nine(i % 4, 1, 1, 1, 1, 1, 1, 1, i % 2);
    zcx_catch_all()
        sum--;
    printf("%ld\n", sum);
    return 0;
}
/* Output:
3: 48 64 80 96 8
103 83 43 11 4
10 17
10 17
6000
*/
