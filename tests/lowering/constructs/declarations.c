/* The declarations and expressions of C23, C2y, GCC 13 to 16 and clang 15 to 22. */
#include <stdarg.h>
#include <stdckdint.h>
#include <stddef.h>

#include "context.h"

constexpr int SIZE = 3;
alignas(32) static thread_local int counter;
enum small : unsigned char { SMALL = 200 };
enum wide { WIDE = 1L << 40 };
struct point { int x, y; };
static_assert(SIZE == 3);
[[deprecated("unused")]] [[maybe_unused]] static int old_value;

static const unsigned char file_scope_bytes[] = {
#embed "context.h" limit(300) prefix(1, ) suffix(, 2)
};

static unsigned sum_bytes(const unsigned char *bytes, size_t count)
{
    unsigned sum = 0;
    while (count--)
        sum = sum * 31 + bytes[count];
    return sum;
}

[[nodiscard]] static int get_first(...)
{
    va_list arguments;
    va_start(arguments);
    int first = va_arg(arguments, int);
    va_end(arguments);
    return first;
}

static int square(int value, int) [[unsequenced]] { return value * value; }
static int load(const int *pointer) [[reproducible]] { return *pointer; }
[[noreturn]] static void stop(void) { exit(1); }
static struct point make_point(int x) { return (struct point){x, x}; }

static void test_specifiers(void)
{
    BEGIN
    auto inferred = 1.5;
    const auto function = make_point;
    struct point point;
    point = function(2);
    typeof_unqual(SIZE) mutable = 1;
    typeof(inferred) copy = inferred;
    constexpr struct point origin = {1, 2};
    alignas(64) bool flag = true;
    nullptr_t null = nullptr;
    unsigned _BitInt(100) big = 3uwb;
    enum small : unsigned char;
    enum local : short { LOCAL = -1 } local = LOCAL;
    static_assert(sizeof local == 2, "message");
    PRINT(++mutable + copy + origin.y + point.y + flag + !null + (big << 90 >> 89) + local + ++counter);
    PRINT(HAS_TYPE(inferred, double) + HAS_TYPE(SMALL, enum small) + sizeof WIDE + alignof(max_align_t));
    PRINT((size_t)&flag % 64);
    END
}

static void test_arrays(void)
{
    BEGIN
    int length = 2 + zero, empty[length] = {};
    for (int fixed[SIZE] = {}, same[_Countof(fixed)] = {}; !same[0]; same[0]++)
        PRINT(_Countof(same) + _Countof empty + empty[1]);
    int grid[2][3] = {[0][1] = 1, [1][2] = 2};
    int (*rows[2])[length], index = 0;
    rows[index++] = (void *)(size_t)make_point(0).x;
    PRINT(grid[1][2] + index);
    END
}

static void test_tags(void)
{
    BEGIN
    struct point { int x, y; } redeclared = make_point(4);
    struct node;
    struct node *head = nullptr;
    struct node { struct node *next; } last = {head};
    head = &last;
    struct counted { int count; int items[] __attribute__((counted_by(count))); } *counted = nullptr;
    PRINT(redeclared.x + !head->next + sizeof *counted);
    END
}

static void test_embed(void)
{
    BEGIN
    const unsigned char bytes[] = {
#embed "context.h" limit(200)
    };
    unsigned char table[2][100] = {[0][0] = 1, [1] = {
#embed "context.h" limit(90)
    }};
    PRINT(sum_bytes(bytes, sizeof bytes) + sum_bytes(table[1], 100));
    PRINT(sum_bytes(file_scope_bytes, sizeof file_scope_bytes));
    int first = get_first(
#embed "context.h" limit(80)
    );
    PRINT(first);
    END
}

static void test_expressions(void)
{
    BEGIN
    int sum, value = 0b1'01 + 0o17 + u8'a' + '\o{101}' + '\x{41}';
    PRINT(value + ckd_add(&sum, value, 1) + square(3, 0) + load(&sum));
    PRINT(_Generic(const int, int: 1, const int: 2, default: 3));
    PRINT(__imag__ 2.0i + sizeof(u8"é"));
    _Complex double number = 1;
    PRINT(__real__ ++number);
    int größe = 1, \u{e9}t\u00e9 = 2;
    PRINT(größe + été);
    if (zero)
        stop();
    if (zero)
        unreachable();
    END
}

static void test_gcc_additions(void)
{
#ifndef __clang__
    BEGIN
    PRINT((constexpr int){3} + (register int){4} + ++(static int){0} + ++(static thread_local int){5});
    PRINT(_Maxof(short) + _Minof(signed char) + __builtin_stdc_rotate_left(1U, 2));
    static_assert(1), PRINT(1);
    [[gnu::uninitialized]] int unset;
    [[gnu::nonstring]] char letters[2] = "ab";
    [[gnu::strub("internal")]] auto int add_one(int);
    [[gnu::strub("internal")]] int add_one(int value) { return value + letters[0]; }
    unset = add_one(1);
    _Decimal64x decimal = 1.5d64x;
    PRINT(unset + decimal * 2);
    END
#endif
}

static void test_clang_additions(void)
{
#ifdef __clang__
    BEGIN
    typedef bool bits __attribute__((ext_vector_type(8)));
    typedef int quad __attribute__((ext_vector_type(4)));
    quad vector = {1, 2, 3, 4};
    int *_Nullable optional = nullptr;
    [[clang::uninitialized]] int unset;
    unset = __builtin_reduce_add(vector.wzyx) + __builtin_vectorelements(bits);
    PRINT(unset + !optional + __builtin_bit_cast(int, 0.0f) + !!__builtin_stack_address());
    END
#endif
}

int main(void)
{
    test_specifiers();
    test_arrays();
    test_tags();
    test_embed();
    test_expressions();
    test_gcc_additions();
    test_clang_additions();
}
