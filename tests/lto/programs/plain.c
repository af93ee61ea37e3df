int id = 9;
extern int release_count;
int call_plain(int (*function)(int), int value);

static void add_to_release_count(const int *amount)
{
    release_count += *amount;
}

int call_plain(int (*function)(int), int value)
{
    __attribute__((cleanup(add_to_release_count), unused)) int amount = 1000;
    return function(value);
}
