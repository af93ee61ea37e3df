#include "gen/lto/format/environment.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "gen/common/fatal_error.h"

const char *get_required_variable(const char *name)
{
    const char *value = g_getenv(name);
    if (!value)
        exit_with_error("%s is not set: only zcx-cc can start this program", name);
    return value;
}

char *get_link_file_path(const char *name)
{
    return g_build_filename(get_required_variable(DIRECTORY_VARIABLE), name, nullptr);
}

void append_to_link_file(const char *name, const char *text, size_t length)
{
    g_autofree char *path = get_link_file_path(name);
    FILE *file = fopen(path, "ae");
    bool is_written = file && fwrite(text, 1, length, file) == length;
    if (!file || fclose(file) != 0 || !is_written)
        exit_with_error("cannot write %s: %s", path, g_strerror(errno));
}

void request_fallback(const char *format, ...)
{
    GString *reason = g_string_new(nullptr);
    va_list arguments;
    va_start(arguments, format);
    g_string_vprintf(reason, format, arguments);
    va_end(arguments);
    if (!g_str_has_suffix(reason->str, "\n"))
        g_string_append_c(reason, '\n');
    append_to_link_file(FALLBACK_FILE, reason->str, reason->len);
    g_string_free(reason, true);
    exit(EXIT_FAILURE);
}
