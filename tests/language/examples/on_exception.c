/* zcx_on_exception is a try around the rest of its block, with the handler written first. */
#include <stdio.h>
#include <string.h>
#include <zcx/keywords.h>

exception(parse_error, zcx_runtime_error, int line;);
exception(early_end, parse_error);

static void read_line(int line, int line_count)
{
    if (line == line_count)
        throw_with(early_end, (.base.line = line), "no line %d", line);
}

static int read_three_lines(int line_count)
{
    int line;
    defer printf("earlier defer\n");
    on_exception(parse_error, e)
    {
        printf("%s at %d, ", zcx_message(e), line);
        return -1;
    }
    defer printf("later defer, ");
    errdefer printf("later errdefer, ");
    for (line = 0; line < 3; line++)
        read_line(line, line_count);
    return line;
}

static void leave_by_each_jump(void)
{
    for (int i = 0;; i++) {
        on_exception(early_end)
        {
            if (i == 1)
                continue;
            if (i == 3)
                break;
            printf("handler %d, ", i);
        }
        read_line(0, i == 2);
        printf("body %d, ", i);
    }
    {
        on_exception(zcx_error) goto done;
        read_line(0, 0);
    }
    printf("not reached, ");
done:
    puts("done");
}

/* The function's last statement is a return, but the handler still reaches its end. */
static void select_latest_handler(int step)
{
    on_exception(zcx_error, e) printf("first takes %s\n", zcx_name(e));
    read_line(0, step);
    on_exception(parse_error)
    {
        printf("second, ");
        rethrow();
    }
    on_exception(zcx_logic_error) puts("third");
    read_line(1, step);
    throw(zcx_logic_error);
}

/* Only the handler's own scope counts, though a later declaration hides the name. */
static void use_earlier_names(void)
{
    const char *name = "outer";
    {
        on_exception(zcx_error) printf("%s, ", name);
#pragma GCC diagnostic ignored "-Wshadow"
        int name = 0;
        read_line(name, 0);
    }
    if (*name)
        on_exception(zcx_error) printf("guards nothing, ");
    puts("after the block");
}

/* Each round must free the second array, or the stack overflows. */
static int retry_with_arrays(size_t size)
{
    char first[size];
    int round_count = 0;
    on_exception(early_end) retry;
    char second[size];
    memset(second, 1, size);
    __asm__ volatile("" : : "r"(first), "r"(second) : "memory");
    read_line(++round_count == 200, 0);
    return round_count;
}

static int compute_value(int line_count)
{
    return 10 + ({
               on_exception(early_end) return 0;
               int line = 2;
               read_line(line, line_count);
               line;
           });
}

noexcept static int contain_exception(void)
{
    on_exception(parse_error, e) return e->line;
    throw(early_end, .base.line = 7);
}

static void keep_pragma_order(void)
{
#pragma pack(push, 1)
    on_exception(zcx_error) printf("%zu\n", sizeof(struct {
                                       char tag;
                                       int value;
                                   }));
#pragma pack(pop)
    printf("%zu ", sizeof(struct {
               char tag;
               int value;
           }));
    read_line(0, 0);
}

int main(void)
{
    printf("%d\n", read_three_lines(3));
    printf("%d\n", read_three_lines(2));
    leave_by_each_jump();
    for (int step = 0; step < 3; step++)
        select_latest_handler(step);
    use_earlier_names();
    printf("%d rounds\n", retry_with_arrays(100000));
    printf("%d %d %d\n", compute_value(3), compute_value(2), contain_exception());
    keep_pragma_order();
}
/* Output:
later defer, earlier defer
3
later errdefer, later defer, no line 2 at 2, earlier defer
-1
handler 0, body 2, done
first takes early_end
second, first takes early_end
third
outer, after the block
200 rounds
12 0 7
8 5
*/
