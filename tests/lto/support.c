#include "tests/lto/support.h"

#include <string.h>

void copy_programs(void)
{
    enter_temporary_directory();
    run_checked("cp \"$SOURCE\"/tests/lto/programs/* . && mkdir tmp");
    g_setenv("TMPDIR", format_text("%s/tmp", g_get_current_dir()), true);
}

void run_build(const Compiler *compiler, const char *script)
{
    run_checked(
        "rm -f a.out; CC='zcx-cc %s -std=gnu23 -Wno-unused-command-line-argument'; set -e; %s",
        compiler->command, script);
    assert_same(run_checked("find . -name '*.zcx*' -o -name '*.lto.*'; ls tmp"), "");
}

bool is_inlined_across_files(const char *program)
{
    const char *code = run_checked("objdump -d '%s'", program);
    assert_contains(code, "<main>:");
    return !g_regex_match_simple("call .*<check_range[.>]", code, 0, 0);
}
