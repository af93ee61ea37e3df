#include "gen/lto/tools/gcc_hazards.h"

#include <string.h>
#include <zlib.h>
#include <zstd.h>

#include "gen/lto/format/elf_file.h"

#define SECTION_PREFIX ".gnu.lto_"

static bool contains_text(const void *bytes, size_t size, const char *text)
{
    return size && memmem(bytes, size, text, strlen(text));
}

/* gcc compresses a section with zstd or zlib, as it was configured. nullptr for any other data. */
static void *decompress_section(const Elf_Data *data, uLongf *size)
{
    enum { MAX_RATIO = 2048 };
    bool is_zstd = ZSTD_getFrameContentSize(data->d_buf, data->d_size) != ZSTD_CONTENTSIZE_ERROR;
    for (size_t ratio = 8; ratio <= MAX_RATIO; ratio *= 4) {
        *size = ratio * data->d_size;
        g_autofree Bytef *bytes = g_malloc(*size);
        if (is_zstd)
            *size = ZSTD_decompress(bytes, *size, data->d_buf, data->d_size);
        if (is_zstd ? !ZSTD_isError(*size)
                    : uncompress(bytes, size, data->d_buf, data->d_size) == Z_OK)
            return g_steal_pointer(&bytes);
    }
    return nullptr;
}

static bool enables_exceptions(const char *options, bool is_default)
{
    const char *enabled = g_strrstr(options, "'-fexceptions'")
                              ?: strstr(options, "'-fnon-call-exceptions'"),
               *disabled = g_strrstr(options, "'-fno-exceptions'");
    return disabled ? enabled && enabled > disabled : enabled || is_default;
}

GccHazards find_gcc_hazards(GBytes *object)
{
    g_autoptr(Elf) elf = open_elf_bytes(object);
    g_autofree char *options = nullptr;
    bool has_code = false, is_cxx = false, leaks_arrays = false;
    for (Section section = {}; read_next_section(elf, &section);) {
        const Elf_Data *data = g_str_has_prefix(section.name, SECTION_PREFIX)
                                   ? elf_getdata(section.handle, nullptr)
                                   : nullptr;
        if (!data || !data->d_buf)
            continue;
        /* That of a function's body, or else a dot and the kind of a table. */
        const char *name = section.name + strlen(SECTION_PREFIX);
        has_code |= *name != '.';
        if (!options && g_str_equal(name, ".opts"))
            options = g_strndup(data->d_buf, data->d_size);
        if (g_str_has_prefix(name, ".decls.")) {
            uLongf size;
            g_autofree void *declarations = decompress_section(data, &size);
            is_cxx |= declarations && contains_text(declarations, size, "GNU C++");
            leaks_arrays |=
                !declarations || contains_text(declarations, size, "__builtin_stack_save");
        }
    }
    return (GccHazards){has_code && options && !enables_exceptions(options, is_cxx), leaks_arrays};
}
