#include "gen/lto/link_time_tables.h"

#include <string.h>

#include "gen/common/fatal_error.h"
#include "gen/lto/format/environment.h"
#include "gen/lto/format/ir_section.h"
#include "gen/tables/rewrite.h"

GStrv create_assembler_command(const char *const *arguments)
{
    g_auto(GStrv) words = nullptr;
    if (!g_shell_parse_argv(get_required_variable(ASSEMBLER_VARIABLE), nullptr, &words, nullptr))
        exit_with_error(ASSEMBLER_VARIABLE " is not a command");
    return concatenate_words((const char *const *)words, arguments);
}

LinkMetadata read_link_metadata(const GString *lines)
{
    LinkMetadata metadata;
    if (!parse_metadata(lines->str, &metadata))
        request_fallback("an object's section " IR_SECTION_NAME " is malformed");
    return metadata;
}

/* LLVM cannot parse its own `.section asan_globals,"awoG",@progbits,SYMBOL,GROUP,unique,N` if
 * SYMBOL is defined later, or GROUP is no COMDAT. The group alone ties the section to its symbol.
 */
static char *simplify_sanitizer_sections(const GString *assembly)
{
    g_autoptr(GRegex) pattern = g_regex_new(
        "^(\\t\\.section\\tasan_globals),\"awoG\",(.progbits),[^,\\n]+,(.*),unique,\\d+$",
        G_REGEX_MULTILINE | G_REGEX_RAW, 0, nullptr);
    return g_regex_replace(pattern, assembly->str, (gssize)assembly->len, 0, "\\1,\"awG\",\\2,\\3",
                           0, nullptr);
}

MemoryFile rewrite_assembly_file(const char *path, const LinkMetadata *metadata)
{
    g_autoptr(GString) text = read_input(path);
    g_autofree char *arrays_path = get_link_file_path(ARRAYS_FILE);
    Rewrite rewrite = {.placeholders = &metadata->placeholders,
                       .has_tables = metadata->has_tables,
                       .may_have_inlined_arrays = g_file_test(arrays_path, G_FILE_TEST_EXISTS)};
    g_autofree char *error_message = nullptr;
    g_autoptr(GString) result = rewrite_assembly(text->str, text->len, &rewrite, &error_message);
    if (!result)
        request_fallback("%s", error_message);
    g_autofree char *assembly = simplify_sanitizer_sections(result);
    return memory_file_new(assembly, strlen(assembly));
}
