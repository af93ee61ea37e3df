/* The statement forms of C23, C2y, GCC 13 to 16 and clang 15 to 22. */
#include "context.h"

typedef int shadowed;
struct pair { int first, second; };

static struct pair make_pair(int first) { return (struct pair){first, first + 1}; }

static void test_named_loops(void)
{
    BEGIN
    int count = 0;
    unused: outer: for (int i = 0; i < 4; i++) {
        selection: switch (i) {
        case 0: continue outer;
        case 1: inner: while (true) { do { break inner; } while (true); } count += 10; break;
        case 2: for (;;) break selection;
        default: for (;;) break outer;
        }
        count++;
    }
    PRINT(count);
    int length = 2 + zero;
    with_array: for (int index = 0, array[length], last = 3; index < last; index++)
        for (array[0] = index;;) { count += array[0]; continue with_array; }
    PRINT(count);
    END
}

static void test_labels_and_cases(void)
{
    BEGIN
    goto before_declaration;
    before_declaration: int value = 1;
    [[maybe_unused]] with_attribute: value++;
    switch (value) {
    case 1 ... 3: int inner = 5; value += inner; [[fallthrough]];
    case 1 ? 7 : 8: value++; __attribute__((fallthrough));
    default:
    }
    PRINT(value);
    { goto at_end; at_end: }
    { goto shadowed; shadowed: PRINT(sizeof(shadowed)); }
    END
}

static void test_selection_declarations(void)
{
#ifndef __clang__
    BEGIN
    if (struct pair pair = make_pair(1); pair.first) PRINT(pair.second);
    if (int shadowed = zero) abort(); else if (auto next = shadowed + 2) PRINT(next); else abort();
    shadowed after = 3;
    if ([[maybe_unused]] int array[after] = {}; sizeof array > 4) PRINT(sizeof array); else abort();
    named: switch (int array[after], index = 1; index) { case 1: for (;;) break named; default: abort(); }
    switch (unsigned char narrow = 258 + zero) { case 2: PRINT(narrow); }
    if (enum { LOCAL = 4 } constant = LOCAL) PRINT(constant);
    END
#endif
}

static void test_standard_defer(void)
{
#ifdef __clang__
    BEGIN
    _Defer { PRINT(1); }
    for (int i = 0; i < 2; i++) { _Defer PRINT(i); _Defer if (i) PRINT(2); else PRINT(3); if (!i) continue; }
    _Defer { _Defer PRINT(4); PRINT(5); }
    PRINT(6);
    END
#endif
}

static void test_statement_attributes(void)
{
    BEGIN
    int value = 3 + zero;
    [[]];
    [[]] { value++; }
    [[unknown::attribute(1, [2] {3})]] value++;
#ifdef __clang__
    if (value) [[clang::likely]] value++; else [[clang::unlikely]] abort();
    [[clang::nomerge]] PRINT(value);
    [[clang::always_inline]] value += make_pair(1).second;
    [[clang::noinline]] value += make_pair(1).second;
    [[clang::suppress]] value++;
    [[clang::code_align(16)]] while (value < 20) value++;
    [[clang::atomic(fine_grained_memory)]] { value++; }
    __builtin_assume(value > 0);
#else
    [[gnu::assume(value > 0)]];
    __attribute__((assume(({ int copy = value; if (copy < 0) copy = 0; copy; }))));
    hot: __attribute__((hot, unused)) value++;
#endif
    PRINT(value);
    END
}

static void test_statement_expressions(void)
{
    BEGIN
    typeof(({ long wide = 0; if (zero) wide++; wide; })) typed = 1;
    PRINT(sizeof typed);
    struct { typeof(({ for (;;) break; 'a'; })) member; } holder = {2};
    PRINT(holder.member);
    int count = 0;
    for (int i = 0; i < 2; i++) {
        while (({ if (!zero) break; 1; })) abort();
        count++;
    }
    PRINT(count);
    PRINT(({ __label__ done; int result = 1; goto done; result = 2; done: result; }));
    END
}

static void test_asm(void)
{
    BEGIN
    int value = 1;
    asm goto("" : "+r"(value) : : : target);
    target: asm inline volatile("" ::: "memory");
    PRINT(value);
    END
}

int main(void)
{
    test_named_loops();
    test_labels_and_cases();
    test_selection_declarations();
    test_standard_defer();
    test_statement_attributes();
    test_statement_expressions();
    test_asm();
}
