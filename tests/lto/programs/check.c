#include "project.h"

int release_count;

int check_range(const struct Class *object)
{
    zcx_defer
        release_count++;
    if (object->id > id)
        zcx_throw(range_error, .value = object->id);
    return object->id;
}

static int parse_value(int value)
{
    if (value == 2)
        zcx_throw(parse_error);
    return check_range(&(struct Class){value});
}

int parse_or_default(int value)
{
    zcx_try
        return parse_value(value);
    zcx_catch(parse_error)
        return 100;
}
