/* Cleanups run in order when the newer statement forms leave their scopes. */
#include <stdio.h>
#include <zcx.h>

#define SAY(word) printf(word " ")

static volatile int zero;

static void fail(void) { if (!zero) zcx_throw(zcx_error); }

static void leave_named_loops(void)
{
    rows: for (int row = 0; row < 3; row++) {
        zcx_defer SAY("row");
        cases: switch (row) {
        default:
            for (;;) {
                zcx_try fail();
                zcx_catch_all() { if (row == 0) continue rows; if (row == 1) break cases; break rows; }
                zcx_finally SAY("finally");
            }
        }
        SAY("after");
    }
    zcx_defer inside: for (;;) for (;;) { zcx_defer SAY("inside"); break inside; }
}

/* The break belongs to the while with clang, and to the for with gcc. Both give this output. */
static void leave_from_a_condition(void)
{
    for (int once = 1; once--;) {
        zcx_defer SAY("body");
        while (({ zcx_defer SAY("condition"); if (!zero) break; 1; })) {}
    }
}

static void defer_after_attributes(void)
{
    [[]] zcx_defer SAY("first");
    label: __attribute__((unused)) zcx_defer SAY("second");
    [[]] zcx_try SAY("try"); zcx_finally [[]] SAY("finally");
    SAY("body");
}

static int return_after_standard_defer(void)
{
    zcx_defer SAY("zcx");
#ifdef __clang__
    _Defer { SAY("standard"); }
#else
    zcx_defer { SAY("standard"); }
#endif
    return printf("value ");
}

static void count_in_static_objects(int mode)
{
#ifdef __clang__
    zcx_defer { static int count; printf("%d ", ++count); }
#else
    zcx_defer printf("%d ", ++(static int){0});
#endif
    zcx_ensure(({ static int count; printf("(%d) ", ++count); }));
#ifndef __OPTIMIZE__ /* an optimiser may copy any asm statement */
    zcx_defer __asm__ volatile("only_once:");
#endif
    if (mode == 1)
        return;
    if (mode == 2)
        fail();
}

static void pack_after_a_defer(int mode)
{
    zcx_defer printf("%zu ", sizeof(struct { char tag; int value; }));
#pragma pack(push, 1)
    zcx_errdefer printf("%zu ", sizeof(struct { char tag; int value; }));
#pragma pack(2)
    printf("%zu ", sizeof(struct { char tag; int value; }));
    if (mode)
        fail();
#pragma pack(pop)
}

static int count_down(int count)
{
    { zcx_defer zero = 0; }
    if (!count)
        return 0;
    [[clang::musttail]] return count_down(count - 1);
}

#define GUARDED(value) ({ zcx_defer depth--; depth++; auto copy = (value); copy; })
#define GUARDED_VOID(value) ({ zcx_defer depth--; depth++; (value); })

static void pass_values_through_cleanups(void)
{
    int depth = 0, index = 0;
    struct pair { int first, second; };
    printf("%d ", GUARDED(GUARDED(GUARDED(depth) * 10 + depth) * 10 + depth));
    printf("%zu ", sizeof GUARDED(({ short inner = 1; GUARDED(inner); })));
    printf("%d ", GUARDED(({ zcx_defer index++; struct pair pair = {index, 7}; GUARDED(pair); })).second);
    GUARDED_VOID(GUARDED_VOID((void)SAY("void")));
    zero ? GUARDED_VOID((void)0) : GUARDED_VOID((void)SAY("branch"));
    index += zero ? 0 : GUARDED_VOID(4);
    (void)GUARDED_VOID(SAY("cast")), GUARDED_VOID((void)0);
    _Generic(0, int: GUARDED_VOID((void)SAY("selected")), default: GUARDED_VOID(1));
    index += ({ zcx_try fail(); zcx_catch_all() if (zero) return; int array[index]; array[0] = 1; array[0]; });
    printf("%d %d ", index, depth);
}

static void catch_foreign_last(void)
{
    zcx_try fail(); zcx_catch_all() SAY("own"); zcx_catch(zcx_foreign) SAY("foreign");
}

int main(void)
{
    leave_named_loops();
    leave_from_a_condition();
    puts("|");
    defer_after_attributes();
    return_after_standard_defer();
    puts("|");
    for (int mode = 0; mode < 3; mode++)
        zcx_release(zcx_attempt(count_in_static_objects(mode)));
    for (int mode = 0; mode < 2; mode++)
        zcx_release(zcx_attempt(pack_after_a_defer(mode)));
    puts("|");
    pass_values_through_cleanups();
    catch_foreign_last();
    printf("%d\n", count_down(10000000));
}
/* Output:
finally row finally after row finally row inside condition body |
try finally body second first value standard zcx |
(1) 1 (2) 2 3 6 8 6 5 8 |
321 2 7 void branch cast selected 6 0 own 0
*/
