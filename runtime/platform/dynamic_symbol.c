#include "runtime/platform/dynamic_symbol.h"

#include <string.h>

#include "arch.h"

typedef struct {
    const ElfW(Rela) * entries;
    size_t count;
} RelocationTable;

typedef struct {
    const ElfW(Sym) * symbols;
    const char *names;
    const uint32_t *gnu_hash;
    const uint32_t *sysv_hash;
    RelocationTable plt_relocations;
    RelocationTable data_relocations; /* these hold the imports under -fno-plt */
} DynamicSection;

/* The loader relocates these addresses only if the section is writable. */
static const void *get_entry_address(const struct link_map *module, const ElfW(Dyn) * entry)
{
    uintptr_t value = entry->d_un.d_val;
    return (const void *)(value < module->l_addr ? module->l_addr + value : value);
}

static DynamicSection read_dynamic_section(const struct link_map *module)
{
    DynamicSection section = {};
    for (const ElfW(Dyn) *entry = module ? module->l_ld : nullptr; entry && entry->d_tag; entry++) {
        uintptr_t value = entry->d_un.d_val;
        const void *address = get_entry_address(module, entry);
        switch (entry->d_tag) {
        case DT_SYMTAB:
            section.symbols = address;
            break;
        case DT_STRTAB:
            section.names = address;
            break;
        case DT_GNU_HASH:
            section.gnu_hash = address;
            break;
        case DT_HASH:
            section.sysv_hash = address;
            break;
        case DT_JMPREL:
            section.plt_relocations.entries = address;
            break;
        case DT_PLTRELSZ:
            section.plt_relocations.count = value / sizeof(ElfW(Rela));
            break;
        case DT_RELA:
            section.data_relocations.entries = address;
            break;
        case DT_RELASZ:
            section.data_relocations.count = value / sizeof(ElfW(Rela));
            break;
        default:
            break;
        }
    }
    return section.symbols && section.names ? section : (DynamicSection){};
}

bool dynamic_section_has_name(const struct link_map *module, ElfW(Sxword) tag, const char *name)
{
    const char *names = nullptr;
    for (const ElfW(Dyn) *entry = module->l_ld; entry && entry->d_tag && !names; entry++)
        names = entry->d_tag == DT_STRTAB ? get_entry_address(module, entry) : nullptr;
    for (const ElfW(Dyn) *entry = module->l_ld; names && entry->d_tag; entry++)
        if (entry->d_tag == tag && strcmp(names + entry->d_un.d_val, name) == 0)
            return true;
    return false;
}

static bool is_function_definition(const DynamicSection *section, size_t index, const char *name)
{
    const ElfW(Sym) *symbol = &section->symbols[index];
    return symbol->st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC &&
           strcmp(section->names + symbol->st_name, name) == 0;
}

/* Each search_ function returns a symbol index, or STN_UNDEF. */

/* The table holds the bucket count, the first hashed symbol, the Bloom filter's word count and
 * shift, the filter, the buckets, and a hash for each symbol, whose low bit ends a bucket. */
static size_t search_gnu_hash(const DynamicSection *section, const char *name)
{
    const uint32_t *header = section->gnu_hash;
    const uint32_t *buckets = header + 4 + header[2] * (sizeof(ElfW(Addr)) / sizeof *header);
    const uint32_t *hashes = buckets + header[0];
    uint32_t hash = 5381;
    for (const char *character = name; *character; character++)
        hash = hash * 33 + (uint8_t)*character;
    for (size_t index = header[0] ? buckets[hash % header[0]] : STN_UNDEF; index; index++) {
        uint32_t symbol_hash = hashes[index - header[1]];
        if ((symbol_hash | 1) == (hash | 1) && is_function_definition(section, index, name))
            return index;
        if (symbol_hash & 1)
            break;
    }
    return STN_UNDEF;
}

/* Few modules have only a System V hash table, so only its symbol count is used. */
static size_t search_all_symbols(const DynamicSection *section, const char *name)
{
    for (size_t index = 1; section->sysv_hash && index < section->sysv_hash[1]; index++)
        if (is_function_definition(section, index, name))
            return index;
    return STN_UNDEF;
}

uintptr_t dynamic_symbol_find_export(const struct link_map *module, const char *name)
{
    DynamicSection section = read_dynamic_section(module);
    size_t index =
        section.gnu_hash ? search_gnu_hash(&section, name) : search_all_symbols(&section, name);
    return index ? module->l_addr + section.symbols[index].st_value : 0;
}

bool dynamic_symbol_visit_imports(const struct link_map *module, const char *prefix,
                                  atomic_size_t *index_hint, ImportVisitor *visit, void *argument)
{
    size_t first_index = atomic_load_explicit(index_hint, memory_order_relaxed);
    DynamicSection section = read_dynamic_section(module);
    size_t plt_count = section.plt_relocations.count, prefix_length = strlen(prefix);
    size_t count = plt_count + section.data_relocations.count;
    for (size_t i = 0; i < count; i++) {
        size_t index = (first_index + i) % count;
        const ElfW(Rela) *relocation = index < plt_count
                                           ? &section.plt_relocations.entries[index]
                                           : &section.data_relocations.entries[index - plt_count];
        uint64_t type = ELF64_R_TYPE(relocation->r_info);
        if (type != ARCH_PLT_RELOCATION && type != ARCH_GOT_RELOCATION)
            continue;
        const ElfW(Sym) *symbol = &section.symbols[ELF64_R_SYM(relocation->r_info)];
        const char *name = section.names + symbol->st_name;
        if (strncmp(name, prefix, prefix_length) == 0 &&
            visit(argument, name, (const uintptr_t *)(module->l_addr + relocation->r_offset))) {
            if (index != first_index)
                atomic_store_explicit(index_hint, index, memory_order_relaxed);
            return true;
        }
    }
    return false;
}
