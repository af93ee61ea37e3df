#include "gen/driver/pragma_macros.h"

#include <string.h>

#include "gen/common/compiler_traits.h"
#include "gen/driver/command/invocation.h"

/* The pragmas whose arguments clang reads with macro expansion, as -E prints them. */
static const char expanded_pragmas[] =
    "^#pragma "
    "(pack|unroll|unroll_and_jam|weak|redefine_extname|options|align|float_control|ms_struct|"
    "GCC unroll|clang (loop|attribute|fp|section))\\b.*";

static gboolean append_next_expansion(const GMatchInfo *, GString *output, void *expansions)
{
    g_autofree char *line = g_match_info_fetch(expansions, 0);
    g_string_append(output, line);
    g_match_info_next(expansions, nullptr);
    return false;
}

static unsigned count_matches(const GRegex *pattern, const GString *text)
{
    g_autoptr(GMatchInfo) match = nullptr;
    unsigned count = 0;
    for (g_regex_match(pattern, text->str, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, nullptr))
        count++;
    return count;
}

/* With -fms-extensions, -E does expand the macros in pragmas. Only those lines are taken from it.
 */
void expand_pragma_macros(const Command *command, const Argument *source, GString *text)
{
    if (!strstr(text->str, "\n#pragma ") || !identify_compiler(text->str)->leaves_macros_in_pragmas)
        return;
    g_autoptr(GRegex) pattern =
        g_regex_new(expanded_pragmas, G_REGEX_RAW | G_REGEX_MULTILINE, 0, nullptr);
    unsigned pragma_count = count_matches(pattern, text);
    if (!pragma_count)
        return;
    g_auto(Invocation) invocation = invocation_new_for_source(command, source);
    g_autoptr(GString) expanded = invocation_capture_output(&invocation, "-E -w -fms-extensions");
    if (!expanded || count_matches(pattern, expanded) != pragma_count)
        exit_with_error(
            "%s: cannot expand the macros in its pragmas, because -fms-extensions changes how it "
            "is preprocessed",
            source->text);

    g_autoptr(GMatchInfo) expansions = nullptr;
    g_regex_match(pattern, expanded->str, 0, &expansions);
    g_autofree char *result = g_regex_replace_eval(pattern, text->str, -1, 0, 0,
                                                   append_next_expansion, expansions, nullptr);
    g_string_assign(text, result);
}
