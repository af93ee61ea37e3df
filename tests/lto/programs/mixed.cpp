/* Replaces plain.c. It catches an exception of its own, and zcx's pass through its destructor. */
extern "C" {
int id = 9;
extern int release_count;
int call_plain(int (*function)(int), int value);
}

struct Releaser {
    ~Releaser()
    {
        release_count += 1000;
    }
};

int call_plain(int (*function)(int), int value)
{
    Releaser releaser;
    try {
        throw value;
    } catch (int thrown) {
        value = thrown;
    }
    return function(value);
}
