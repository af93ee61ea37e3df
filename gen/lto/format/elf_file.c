#include "gen/lto/format/elf_file.h"

#include <stdint.h>

GBytes *map_regular_file(const char *path)
{
    g_autoptr(GMappedFile) file = g_file_test(path, G_FILE_TEST_IS_REGULAR)
                                      ? g_mapped_file_new(path, false, nullptr)
                                      : nullptr;
    return file ? g_mapped_file_get_bytes(file) : nullptr;
}

Elf *open_elf_bytes(GBytes *bytes)
{
    size_t size;
    const void *data = g_bytes_get_data(bytes, &size);
    elf_version(EV_CURRENT);
    return elf_memory((char *)(uintptr_t)data, size);
}

bool read_next_section(Elf *elf, Section *section)
{
    size_t names_index;
    if (elf_getshdrstrndx(elf, &names_index) != 0)
        return false;
    section->handle = elf_nextscn(elf, section->handle);
    if (!section->handle || !gelf_getshdr(section->handle, &section->header))
        return false;
    section->name = elf_strptr(elf, names_index, section->header.sh_name) ?: "";
    return true;
}

const char *read_symbol(Elf *elf, const Section *table, int index, GElf_Sym *symbol)
{
    if (!gelf_getsym(elf_getdata(table->handle, nullptr), index, symbol))
        return nullptr;
    return elf_strptr(elf, table->header.sh_link, symbol->st_name) ?: "";
}
