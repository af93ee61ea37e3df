#include "tests/support/example.h"

#include <string.h>

const char *read_expected_output(const char *path)
{
    static const char opening[] = "/* Output:\n";
    const char *start = strstr(read_file(path), opening);
    cr_assert(start, "%s does not say what it prints", path);
    start += strlen(opening);
    return format_text("%.*s", (int)(strstr(start, "*/") - start), start);
}

void check_program(const char *command, const char *expected)
{
    assert_same(run_checked("%s", command), expected);
    assert_same(run_checked("ZCX_CACHE=0 %s", command), expected);
    run_checked("zcx-lsda --check %.*s", (int)strcspn(command, " "), command);
}

void check_program_under_interference(const char *command, const char *expected)
{
    assert_same(
        run_checked("cp \"$BUILD/tests/interference.so\" . && LD_PRELOAD=./interference.so %s",
                    command),
        expected);
}
