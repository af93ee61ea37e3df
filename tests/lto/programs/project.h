/* A program of several files whose placeholders have the same numbers and other meanings. */
#include <zcx.h>

zcx_exception(range_error, zcx_logic_error, int value;);
zcx_exception(parse_error, zcx_runtime_error);

/* Objective-C reserves both names. */
struct Class {
    int id;
};
extern int id;

extern int release_count;
int check_range(const struct Class *object) zcx_throws(range_error);
int parse_or_default(int value);
int call_plain(int (*function)(int), int value);
