/* Operators on atomic objects, in the contexts where an lvalue is hard to delimit. */
#include <fenv.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

#include "context.h"

typedef struct { int low, high; } Pair;
typedef int Count;
typedef struct Node { atomic_int count; struct Node *_Atomic next; } Node;
static struct { unsigned count : 3; } bits = {2};
static atomic_int counter, counters[4], id;
static _Atomic double total;
static _Atomic Pair pair;
static Pair *_Atomic current;
static Node nodes[2] = {{1, &nodes[1]}, {2, &nodes[0]}};

static int sum_row(int row[][counter += 1]) { return (int)(sizeof *row / sizeof **row); }
static int get_low(const Pair *value) { return value->low; }
static Node copy_node(void) { return (Node){7}; }

static void test_contexts(void)
{
    BEGIN
    counter = 3, id = 1;
    int values[counter], rows[1][3];
    PRINT(sizeof values + sizeof(char[counter++]));
    PRINT(sum_row((void *)rows));
    PRINT((Count)+counter * (counter) - (counter) & counter);
    PRINT(((counter) += 2, (__extension__ counter)--, -counter));
    PRINT(counter ? counters[0] = counters[1] += 2 : 0);
    PRINT(counters[bits.count] += bits.count);
    PRINT(++*&counters[counters[0] + 1]);
    PRINT((*(atomic_int (*)[4])counters)[0]++);
    PRINT(nodes->next->next->next->count <<= id);
    PRINT(atomic_load(&nodes->next)->count++ + ({ &nodes[0]; })->count);
    PRINT(__builtin_choose_expr(1, counter, total) *= 2.5);
    PRINT(((Node){.count = counter, .next = nodes}).next->count);
    PRINT(copy_node().count + (int)offsetof(Node, next));
    {
        atomic_int Count = 4;
        __auto_type address = &Count;
        PRINT((Count)*2);
        PRINT((*address)++);
        switch (Count) { case 5: PRINT(Count); }
    }
    static void *const labels[] = {&&counter, &&done};
    void *_Atomic target = labels[1];
    goto *(void *)target;
counter:
    abort();
done:
    for (atomic_int step = 0; step < 2; step++)
        PRINT(step);
    END
}

static void test_compound_literals(void)
{
    BEGIN
    current = &(Pair){5, 6};
    pair = (Pair){get_low(current = &(Pair){current->high}), 8};
    total += get_low(&(Pair){2});
    Pair copy = pair;
    PRINT(current->low * 100 + copy.low * 10 + copy.high + total);
    END
}

static void add_repeatedly(void)
{
    BEGIN
    for (int i = 0; i < 20000; i++)
        counter++, total += 1, nodes->count ^= 1, counters[0] -= 2.0;
    END
}

static void *add_in_thread(void *argument) { return add_repeatedly(), argument; }

static void test_threads(void)
{
    BEGIN
    pthread_t thread;
    pthread_create(&thread, NULL, add_in_thread, NULL);
    add_repeatedly();
    pthread_join(thread, NULL);
    PRINT(counter + total + nodes->count + counters[0]);
    END
}

static void test_floating_environment(void)
{
    BEGIN
    feclearexcept(FE_ALL_EXCEPT);
    total /= zero;
    PRINT(fetestexcept(FE_ALL_EXCEPT));
    END
}

int main(void)
{
    test_contexts();
    test_compound_literals();
    test_threads();
    test_floating_environment();
}
