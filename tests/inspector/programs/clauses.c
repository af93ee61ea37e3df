/* Throws the type that its argument names, and prints what happens. Tests name its lines. */
#include <stdio.h>
#include <string.h>
#include <zcx.h>

zcx_exception(parse_error, zcx_runtime_error);
zcx_exception(early_end, parse_error);
zcx_exception(late_end, parse_error);

static const char *thrown_type;

__attribute__((weak)) void work(void)
{
    if (strcmp(thrown_type, "early_end") == 0)
        zcx_throw(early_end);
    if (strcmp(thrown_type, "late_end") == 0)
        zcx_throw(late_end);
    zcx_throw(zcx_logic_error);
}

__attribute__((weak)) void guarded(void)
{
    zcx_try {
        zcx_defer puts("the cleanup runs");
        work();
    } zcx_catch(early_end) {
        puts("catch early_end: the handler runs");
    } zcx_catch(zcx_runtime_error) {
        puts("catch zcx_runtime_error: the handler runs");
    }
}

int main(int count, char **arguments)
{
    thrown_type = arguments[count - 1];
    zcx_try {
        guarded();
    } zcx_catch_all() {
        puts("no handler here");
    }
    return 0;
}
