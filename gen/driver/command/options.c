#include "gen/driver/command/options.h"

#include <string.h>

static const char options_with_value[] =
    "-o -x -A -B -D -F -G -I -L -R -T -U -b -e -h -l -u -z -MF -MJ -MQ -MT -Tbss -Tdata -Ttext "
    "-Xanalyzer -Xarch_* -Xassembler -Xclang -Xclangas -Xcuda-* -Xlinker -Xoffload-linker* "
    "-Xopenmp-target* -Xpreprocessor -arch -aux-info -ccc-gcc-name -ccc-install-dir -cxx-isystem "
    "-dependency-dot -dependency-file -dumpbase -dumpbase-ext -dumpdir -fdebug-compilation-dir "
    "-fmodules-user-build-path -gen-cdb-fragment-path -iapinotes-modules -idirafter -iframework "
    "-iframeworkwithsysroot -imacros -imultiarch -imultilib -include -include-pch -iprefix -iquote "
    "-isysroot -isystem -isystem-after -ivfsoverlay -iwithprefix -iwithprefixbefore -iwithsysroot "
    "-meabi -mllvm -mmlir -module-dependency-dir -mthread-model -resource-dir -rpath "
    "-serialize-diagnostics -specs -stdlib++-isystem -target -vfsoverlay -working-directory "
    "-wrapper --analyzer-output --config --dump --embed-directory --for-assembler --param "
    "--print-file-name --print-prog-name --rtlib --serialize-diagnostics --specs --std --stdlib "
    "--sysroot --system-header-prefix --no-system-header-prefix";

static const struct {
    const char *long_option, *short_option;
} aliases[] = {
    {"--assemble", "-S"},
    {"--assert", "-A"},
    {"--comments", "-C"},
    {"--comments-in-macros", "-CC"},
    {"--compile", "-c"},
    {"--define-macro", "-D"},
    {"--dependencies", "-M"},
    {"--dumpbase", "-dumpbase"},
    {"--dumpbase-ext", "-dumpbase-ext"},
    {"--dumpdir", "-dumpdir"},
    {"--entry", "-e"},
    {"--for-linker", "-Xlinker"},
    {"--force-link", "-u"},
    {"--imacros", "-imacros"},
    {"--include", "-include"},
    {"--include-directory", "-I"},
    {"--include-directory-after", "-idirafter"},
    {"--include-prefix", "-iprefix"},
    {"--include-with-prefix", "-iwithprefix"},
    {"--include-with-prefix-after", "-iwithprefix"},
    {"--include-with-prefix-before", "-iwithprefixbefore"},
    {"--language", "-x"},
    {"--library-directory", "-L"},
    {"--no-line-commands", "-P"},
    {"--no-standard-includes", "-nostdinc"},
    {"--no-standard-libraries", "-nostdlib"},
    {"--output", "-o"},
    {"--pie", "-pie"},
    {"--pipe", "-pipe"},
    {"--prefix", "-B"},
    {"--preprocess", "-E"},
    {"--print-missing-file-dependencies", "-MG"},
    {"--save-temps", "-save-temps"},
    {"--shared", "-shared"},
    {"--static", "-static"},
    {"--static-pie", "-static-pie"},
    {"--trace-includes", "-H"},
    {"--undefine-macro", "-U"},
    {"--user-dependencies", "-MM"},
    {"--write-dependencies", "-MD"},
    {"--write-user-dependencies", "-MMD"},
};

/* The first match counts. */
static const struct {
    Role role;
    const char *patterns;
} roles[] = {
    {ROLE_GENERAL,
     "-object* -opt* -isysroot* -fdiagnostics-set-output=text -fdiagnostics-set-output=text:*"},
    {ROLE_OUTPUT, "-o*"},
    {ROLE_DEPENDENCIES, "-M* -Wp,-M* -dependency-dot -dependency-file -gen-cdb-fragment-path"},
    {ROLE_DIAGNOSTIC_SINK,
     "-fdiagnostics-format=sarif* -fdiagnostics-format=SARIF -fdiagnostics-add-output=* "
     "-fdiagnostics-set-output=* -serialize-diagnostics --serialize-diagnostics"},
    {ROLE_PREPROCESSOR, "-D* -U* -A* -H -i* -undef -nostdinc -Wp,* -Xpreprocessor --embed-dir* "
                        "-finput-charset=* --include-barrier -aux-info* -fdump-ada-spec*"},
    /* C ignores these, but they would change the code of the lowered text. */
    {ROLE_PREPROCESSOR, "-fobjc-* -fno-objc-* -fnext-runtime -fgnu-runtime -gen-decls "
                        "-fconstant-string-class=* -freplace-objc-classes -fzero-link"},
    {ROLE_LINKER, "-l* -L* -T* -Wl,* -Xlinker -e -h -u -z -r -s -rpath -rdynamic -shared* -static* "
                  "-pie -no-pie -nolibc -nostdlib -nostartfiles -nodefaultlibs -fuse-ld=* "
                  "--ld-path=* -rtlib=* --rtlib* -unwindlib=* --unwindlib=*"},
    {ROLE_SIDE_FILES,
     "--coverage -coverage -ftest-coverage -fprofile-* -fbranch-probabilities -fcoverage-m* "
     "-gsplit-dwarf* -fstack-usage -fcallgraph-info* -fdump-* -ftime-trace* -ftime-report* "
     "-fmem-report* -fsave-optimization-record* -foptimization-record-* -fopt-info* "
     "-fdiagnostics-show-hotness -fdiagnostics-hotness-threshold=*"},
    {ROLE_WHOLE_RUN, "-save-temps* --save-temps=* -P -C -CC -dD -dI -dM -dN -dU -pipe -fdebug-cpp "
                     "-fdirectives-only -fpch-preprocess -frewrite-includes -frewrite-imports "
                     "-fmodules -Winvalid-pch"},
};

static const char *const goal_options[] = {
    [GOAL_OBJECT] = "-c",
    [GOAL_ASSEMBLY] = "-S",
    [GOAL_SYNTAX] = "-fsyntax-only",
    [GOAL_TEXT] = "-E -M -MM -###",
};

bool matches_any(const char *text, const char *patterns)
{
    for (size_t length; *patterns; patterns += length + (patterns[length] == ' ')) {
        length = strcspn(patterns, " ");
        bool is_prefix = patterns[length - 1] == '*';
        if (strncmp(text, patterns, length - is_prefix) == 0 && (is_prefix || !text[length]))
            return true;
    }
    return false;
}

const char *find_short_option(const char *option)
{
    size_t length = strcspn(option, "=");
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++)
        if (strncmp(option, aliases[i].long_option, length) == 0 && !aliases[i].long_option[length])
            return !option[length] || takes_separate_value(aliases[i].short_option)
                       ? aliases[i].short_option
                       : nullptr;
    return nullptr;
}

bool takes_separate_value(const char *option)
{
    return matches_any(option, options_with_value);
}

Goal get_option_goal(const char *option)
{
    for (Goal goal = GOAL_OBJECT; goal <= GOAL_TEXT; goal++)
        if (matches_any(option, goal_options[goal]))
            return goal;
    return GOAL_LINK;
}

Role get_option_role(const char *option)
{
    if (get_option_goal(option) != GOAL_LINK)
        return ROLE_GOAL;
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++)
        if (matches_any(option, roles[i].patterns))
            return roles[i].role;
    return ROLE_GENERAL;
}
