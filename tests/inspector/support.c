#include "tests/inspector/support.h"

#include <fcntl.h>
#include <unistd.h>

const char *query_json(const char *file, const char *filter)
{
    return run_checked("zcx-lsda --json %s >tables.json && jq -r '%s' tables.json", file, filter);
}

const char *list_chains(const char *file, const char *function)
{
    return query_json(format_text("%s %s", file, function),
                      "[.functions[].call_sites[] | select(.landing_pad) | [.actions[] | "
                      "if .kind == \"catch\" then \"catch \\(.type)\" "
                      "else [.kind] + (.types // [] | sort) | join(\" \") end] | join(\", \")] "
                      "| unique[]");
}

const char *get_match_group(const GMatchInfo *match, int number)
{
    g_autofree char *text = g_match_info_fetch(match, number);
    return format_text("%s", text ? text : "");
}

const char *capture_group(const char *text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, nullptr);
    g_autoptr(GMatchInfo) match = nullptr;
    cr_assert(g_regex_match(regex, text, 0, &match), "no %s in:\n%.3000s", pattern, text);
    return get_match_group(match, 1);
}

uint64_t get_symbol_value(const char *file, const char *name)
{
    return g_ascii_strtoull(capture_group(run_checked("readelf -sW %s", file),
                                          format_text(": (\\w+) .* \\Q%s\\E$", name)),
                            nullptr, 16);
}

uint64_t get_section_offset(const char *file, const char *name)
{
    return g_ascii_strtoull(capture_group(run_shell("readelf -SW %s", file).out,
                                          format_text(" \\Q%s\\E .* [0-9a-f]{16} (\\w+)", name)),
                            nullptr, 16);
}

void patch_file(const char *file, uint64_t offset, uint32_t value)
{
    int descriptor = open(file, O_WRONLY);
    cr_assert_eq(pwrite(descriptor, &value, sizeof value, (off_t)offset), sizeof value);
    close(descriptor);
}
