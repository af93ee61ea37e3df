/* Hardware faults throw, any number of times, on any thread, with the locals right. */
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <zcx.h>

int zero, *nowhere;
static sigjmp_buf escape;

__attribute__((noinline)) int load(const int *address)
{
    return *address; /* optimised, this is its first instruction */
}

__attribute__((noinline)) long descend(long depth, long *entered, long *left)
{
    volatile char bytes[200];
    bytes[0] = 1;
    ++*entered;
    zcx_defer
        ++*left;
    return depth < 0 ? 0 : descend(depth + 1, entered, left) + bytes[0];
}

static void *raise_fault(void *label)
{
    long sum = 0, arithmetic = 0, memory = 0, overflows = 0;
    for (int i = 0; i < 500; i++) {
        long entered = 0, left = 0;
        zcx_try {
            zcx_errdefer
                sum += 1000;
            sum += i;
            if (i % 100 == 0)
                descend(0, &entered, &left);
            if (i % 4 == 0)
                sum += i / zero;
            if (i % 4 == 1)
                sum += nowhere[i];
            if (i % 4 == 2)
                sum += load(nowhere + i);
            sum += (long)strlen((char *)(nowhere + i));
        }
        zcx_catch(zcx_arithmetic_fault) {
            arithmetic++;
        }
        zcx_catch(zcx_memory_fault, e) {
            memory += e->base.address == nowhere + i;
        }
        zcx_catch(zcx_stack_overflow) {
            overflows += entered > 100 && entered == left;
        }
    }
    printf("%s: %ld %ld %ld %ld\n", (char *)label, sum, arithmetic, memory, overflows);
    return NULL;
}

static void earlier_handler(int number)
{
    siglongjmp(escape, number);
}

int main(void)
{
    static char first[] = "first", other[] = "other";
    (void)signal(SIGSEGV, earlier_handler);
    if (zcx_trap_faults() != 0)
        return 1;
    raise_fault(first);
    for (int i = 0; i < 2; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, raise_fault, other);
        pthread_join(thread, NULL);
    }
    if (sigsetjmp(escape, 1) == 0)
        load(nowhere);
    else
        puts("the earlier handler gets a fault that nothing catches");
    zcx_try {
        if (sigsetjmp(escape, 1) == 0)
            (void)raise(SIGSEGV);
        else
            puts("and a signal that was sent");
    }
    zcx_catch_all() {
        return 1;
    }
    return 0;
}
/* Output:
first: 624750 120 375 5
other: 624750 120 375 5
other: 624750 120 375 5
the earlier handler gets a fault that nothing catches
and a signal that was sent
*/
