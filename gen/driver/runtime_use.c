#include "gen/driver/runtime_use.h"

#include <string.h>

#include "gen/lto/format/elf_file.h"

#define RUNTIME_SONAME "libzcx.so.0"

static bool needs_runtime_library(Elf *elf, const Section *dynamic)
{
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(elf_getdata(dynamic->handle, nullptr), i, &entry); i++)
        if (entry.d_tag == DT_NEEDED &&
            g_strcmp0(elf_strptr(elf, dynamic->header.sh_link, entry.d_un.d_val), RUNTIME_SONAME) ==
                0)
            return true;
    return false;
}

static bool imports_runtime_symbol(Elf *elf, const Section *table)
{
    GElf_Sym symbol;
    const char *name;
    for (int i = 0; (name = read_symbol(elf, table, i, &symbol)); i++)
        if (symbol.st_shndx == SHN_UNDEF && g_str_has_prefix(name + strspn(name, "_"), "zcx_"))
            return true;
    return false;
}

RuntimeUse get_runtime_use(const char *path)
{
    g_autoptr(GBytes) file = map_regular_file(path);
    g_autoptr(Elf) elf = file ? open_elf_bytes(file) : nullptr;
    RuntimeUse use = RUNTIME_UNKNOWN;
    for (Section section = {}; elf && read_next_section(elf, &section);) {
        if ((section.header.sh_type == SHT_DYNAMIC && needs_runtime_library(elf, &section)) ||
            (section.header.sh_type == SHT_DYNSYM && imports_runtime_symbol(elf, &section)))
            return RUNTIME_USED;
        if (section.header.sh_type == SHT_DYNAMIC)
            use = RUNTIME_UNUSED;
    }
    return use;
}

bool mentions_runtime_symbol(const GString *messages)
{
    return strstr(messages->str, "zcx_") != nullptr;
}

/* The cache holds each library's path as a string. */
bool is_searched_by_loader(const char *directory, const char *cache_path)
{
    if (g_str_equal(directory, "/usr/lib"))
        return true;
    g_autoptr(GBytes) cache = map_regular_file(cache_path);
    g_autofree char *path = g_build_filename(directory, RUNTIME_SONAME, nullptr);
    size_t size = 0;
    const char *start = cache ? g_bytes_get_data(cache, &size) : nullptr, *end = start + size;
    for (const char *at = start;
         size && (at = memmem(at, (size_t)(end - at), path, strlen(path) + 1)); at++)
        if (at > start && !at[-1])
            return true;
    return false;
}
