/* Plain functions that gcc compiles correctly only as long as no try encloses them. With -DCALLER,
 * this is the file with the try. */
#include <stdio.h>
#include <zcx.h>

typedef struct {
    alignas(64) long words[1000];
} Record;

void assign_record(Record *record, int fails);
void use_array(int length);

#if !defined CALLER && __has_attribute(noipa)
__attribute__((noipa)) static void fail_if(int fails, const char *)
{
    if (fails)
        zcx_throw(zcx_logic_error);
}

__attribute__((used)) Record default_record = {{2, 2}};

/* gcc builds `record` in the caller's result, before the throw. */
__attribute__((noipa)) static Record create_record(int fails)
{
    Record record = default_record;
    fail_if(fails, "");
    return record;
}

void assign_record(Record *record, int fails)
{
    *record = create_record(fails);
}

#ifdef WITH_ARRAY
void use_array(int length)
{
    char array[length];
    array[0] = 1;
    fail_if(length, array);
}
#endif
#else
__attribute__((flatten)) int main(int argc, char **)
{
    Record record = {{1, 1}};
    zcx_try
        assign_record(&record, argc);
    zcx_catch_all()
        printf("%ld\n", record.words[argc]);
#ifdef WITH_ARRAY
    for (int i = 0; i < 1000; i++) {
        zcx_try
            use_array(argc * 100000);
        zcx_catch_all()
            continue;
    }
#endif
}
#endif
