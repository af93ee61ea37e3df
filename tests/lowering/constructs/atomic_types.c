/* Atomic types keep their layout and their identity. */
#include <stdatomic.h>
#include <stddef.h>

#include "context.h"

typedef struct pair { int low, high; } pair;
typedef _Atomic pair atomic_pair, atomic_pairs[2];
typedef volatile int *volatile_pointer;
static _Atomic pair single, array[2], last;
static _Atomic struct pair *pointer;
static atomic_int counter;
static volatile int device;

#define PRINT_LAYOUT(...) PRINT(sizeof(struct { char tag; __VA_ARGS__; }) * 100 + alignof(struct { __VA_ARGS__; }))
#define CLASSIFY(operand) _Generic(operand, int *: 1, volatile_pointer: 2, _Atomic int *: 3, default: 4)

static_assert(CLASSIFY(&counter) == 3);

static void test_layout(void)
{
    BEGIN
    PRINT_LAYOUT(_Atomic pair member);
    PRINT_LAYOUT(_Atomic struct pair members[2]);
    PRINT_LAYOUT(pair _Atomic members[2][2]);
    PRINT_LAYOUT(_Atomic(pair) members[2]);
    PRINT_LAYOUT(atomic_pair members[2]);
    PRINT_LAYOUT(atomic_pairs members);
    PRINT_LAYOUT(const _Atomic pair first[1], second; char gap; _Atomic pair third, *next, fourth[1]);
    PRINT_LAYOUT(_Atomic(_Atomic(pair) *) pointer);
    PRINT_LAYOUT(typeof(single) member);
    PRINT_LAYOUT(typeof(array) members);
    PRINT_LAYOUT(typeof(array[0]) member);
    PRINT_LAYOUT(_Atomic pair member __attribute__((packed)));
    PRINT_LAYOUT(_Atomic struct { int low, high; } member);
    PRINT_LAYOUT(struct { short low, high; } _Atomic member, members[3], *pointers[2], (*row)[2]);
    PRINT_LAYOUT(_Atomic(struct { char bytes[16]; }) member);
    PRINT_LAYOUT(_Atomic struct __attribute__((packed)) { char low; short high; char last; } member);
    PRINT_LAYOUT(_Atomic _Complex float member);
    PRINT_LAYOUT(double const _Atomic _Complex members[1]; char gap; _Complex _Atomic double member);
    PRINT_LAYOUT(pair __attribute__((unused)) _Atomic member);
    PRINT_LAYOUT(typeof(pair) _Atomic member);
    PRINT_LAYOUT(typeof_unqual(single) member);
    PRINT_LAYOUT(typeof((void)0, single) member);
#ifndef __clang__
    PRINT_LAYOUT(_Atomic struct incomplete *pointer);
    PRINT_LAYOUT(_Atomic struct { int low, high; });
#endif
    PRINT(alignof(_Atomic pair) * 10 + __alignof__(*pointer));
    PRINT(__alignof__(array) * 100 + __alignof__(array[0]) * 10 + __alignof__(last));
    END
}

static void test_identity(void)
{
    BEGIN
    int plain = 0;
    PRINT(CLASSIFY(&plain) * 1000 + CLASSIFY(&device) * 100 + CLASSIFY(&counter) * 10 + CLASSIFY(pointer));
    PRINT(HAS_TYPE(&counter, volatile int *) + 2 * HAS_TYPE(&device, atomic_int *));
    PRINT(__builtin_types_compatible_p(typeof(&counter), volatile_pointer));
    _Generic(&counter, typeof(&counter): plain, default: device) = 7;
    PRINT(plain + atomic_fetch_add(&counter, 1));
    END
}

int main(void)
{
    test_layout();
    test_identity();
}
