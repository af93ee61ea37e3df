#include "gen/inspector/model/source_text.h"

#include <string.h>
#include <sys/stat.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* The path comes from the inspected file, and may name a device or a huge file. */
constexpr off_t MAX_SOURCE_SIZE = 64 << 20;

/* Invalid UTF-8 is decoded as Latin-1, the most likely alternative, in which every byte is
 * valid. */
static char *convert_to_utf8(const char *line, size_t size)
{
    if (g_utf8_validate_len(line, size, nullptr) || memchr(line, 0, size))
        return g_utf8_make_valid(line, (gssize)size);
    char *converted =
        g_convert(line, (gssize)size, "UTF-8", "ISO-8859-1", nullptr, nullptr, nullptr);
    return converted ? converted : g_utf8_make_valid(line, (gssize)size);
}

GPtrArray *source_read_lines(const SourceFile *file)
{
    const char *path = file->path;
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *text = nullptr;
    size_t size;
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size ||
        status.st_size > MAX_SOURCE_SIZE || !g_file_get_contents(path, &text, &size, nullptr))
        return lines;
    size_t start = g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    for (size_t end = start; start < size; start = ++end) {
        while (end < size && text[end] != '\n' && text[end] != '\r')
            end++;
        g_ptr_array_add(lines, convert_to_utf8(text + start, end - start));
        end += text[end] == '\r' && text[end + 1] == '\n';
    }
    return lines;
}
