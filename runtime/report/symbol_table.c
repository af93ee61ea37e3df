#include "runtime/report/symbol_table.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runtime/platform/standard_descriptors.h"

typedef struct {
    const char *bytes; /* null on failure */
    size_t size;
} File;

/* By raw system calls, since open and close are cancellation points. */
static File map_file(const char *path)
{
    unsigned reserved_mask = standard_descriptors_reserve();
    int descriptor = (int)syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
    standard_descriptors_release(reserved_mask);
    if (descriptor < 0)
        return (File){};
    size_t size = (size_t)lseek(descriptor, 0, SEEK_END);
    const char *bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    syscall(SYS_close, descriptor);
    return bytes == MAP_FAILED ? (File){} : (File){bytes, size};
}

/* Returns null if the range is outside `file`, which may have been replaced since it was loaded. */
static const void *get_range(File file, uint64_t offset, uint64_t size)
{
    return offset <= file.size && size <= file.size - offset ? file.bytes + offset : nullptr;
}

/* A function in assembly may have no size. It is then taken to reach the next one. */
static const ElfW(Sym) * find_symbol(File file, const ElfW(Shdr) * table, uintptr_t address)
{
    const ElfW(Sym) *symbols = get_range(file, table->sh_offset, table->sh_size),
                    *nearest = nullptr;
    for (size_t i = 0; symbols && i < table->sh_size / sizeof *symbols; i++)
        if (ELF64_ST_TYPE(symbols[i].st_info) == STT_FUNC && symbols[i].st_shndx != SHN_UNDEF &&
            symbols[i].st_value <= address && (!nearest || symbols[i].st_value > nearest->st_value))
            nearest = &symbols[i];
    return nearest && (!nearest->st_size || address - nearest->st_value < nearest->st_size)
               ? nearest
               : nullptr;
}

uintptr_t symbol_table_find_function(const struct link_map *module, uintptr_t address, char *name,
                                     size_t name_size)
{
    File file = map_file(*module->l_name ? module->l_name : "/proc/self/exe");
    const ElfW(Ehdr) *header = get_range(file, 0, sizeof *header);
    const ElfW(Shdr) *sections =
        header ? get_range(file, header->e_shoff, header->e_shnum * sizeof *sections) : nullptr;
    uintptr_t start = 0;
    for (size_t i = 0; sections && i < header->e_shnum; i++) {
        if ((sections[i].sh_type != SHT_SYMTAB && sections[i].sh_type != SHT_DYNSYM) ||
            sections[i].sh_link >= header->e_shnum)
            continue;
        const ElfW(Shdr) *strings = &sections[sections[i].sh_link];
        const char *names = get_range(file, strings->sh_offset, strings->sh_size);
        const ElfW(Sym) *symbol = find_symbol(file, &sections[i], address - module->l_addr);
        if (names && symbol && symbol->st_name < strings->sh_size &&
            module->l_addr + symbol->st_value > start) {
            start = module->l_addr + symbol->st_value;
            (void)snprintf(name, name_size, "%.*s",
                           (int)MIN(strings->sh_size - symbol->st_name, name_size),
                           names + symbol->st_name);
        }
    }
    if (file.bytes)
        munmap((void *)(uintptr_t)file.bytes, file.size);
    return start;
}
