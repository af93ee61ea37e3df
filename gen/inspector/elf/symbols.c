#include "gen/inspector/elf/symbols.h"

#include <stdlib.h>
#include <string.h>

#include "gen/inspector/elf/binary_search.h"
#include "gen/inspector/elf/radix_sort.h"

/* The address range of an undefined symbol. A vtable pointer points 16 bytes into its symbol, and
 * must not resolve to the next one. */
constexpr uint64_t IMPORT_SIZE = 32;

/* With more than 65279 sections, the section of symbol `index` is in an SHT_SYMTAB_SHNDX
 * section. */
static size_t get_extended_section_index(const Image *image, const Section *table, size_t index)
{
    uint32_t section_index = 0;
    for (size_t i = image->sections->len; i-- > 0;) {
        const Section *section = image_get_section(image, i);
        if (section->header.sh_type == SHT_SYMTAB_SHNDX &&
            image_get_section(image, section->header.sh_link) == table) {
            section_read_entry(section, index, &section_index, sizeof section_index);
            break;
        }
    }
    return section_index;
}

bool symbols_resolve(const Image *image, const Section *table, size_t index, uint64_t *address)
{
    Elf64_Sym symbol;
    if (!section_read_entry(table, index, &symbol, sizeof symbol))
        return false;
    /* The value of an undefined function symbol, if it has one, is its PLT entry. */
    *address = symbol.st_value;
    if (symbol.st_shndx == SHN_UNDEF && !symbol.st_value && index) {
        /* .symtab and .dynsym have overlapping indices, so their slots are interleaved. */
        uint64_t slot = 2 * index + (table->header.sh_type == SHT_DYNSYM);
        *address = image->free_address + slot * IMPORT_SIZE;
    } else if (image_is_object(image) &&
               (symbol.st_shndx < SHN_LORESERVE || symbol.st_shndx == SHN_XINDEX)) {
        const Section *section = image_get_section(
            image, symbol.st_shndx == SHN_XINDEX ? get_extended_section_index(image, table, index)
                                                 : symbol.st_shndx);
        *address += section ? section->header.sh_addr : 0;
    }
    return true;
}

static bool is_address_symbol(const Elf64_Sym *symbol, const char *name)
{
    unsigned type = ELF64_ST_TYPE(symbol->st_info);
    bool is_mapping_symbol = type == STT_NOTYPE && *name == '$'; /* AArch64's $x and $d */
    return *name && !is_mapping_symbol && type != STT_SECTION && type != STT_FILE &&
           type != STT_TLS && symbol->st_shndx != SHN_ABS && symbol->st_shndx != SHN_COMMON;
}

static void add_table(SymbolIndex *symbols, const Image *image, const Section *table,
                      bool with_imports)
{
    const Section *strings = image_get_section(image, table->header.sh_link);
    uint32_t file_index = 0;
    Elf64_Sym entry;
    for (size_t i = 0; section_read_entry(table, i, &entry, sizeof entry); i++) {
        const char *name = section_get_string(strings, entry.st_name);
        if (ELF64_ST_TYPE(entry.st_info) == STT_FILE)
            file_index = (uint32_t)i;
        bool is_import = entry.st_shndx == SHN_UNDEF;
        if (!name || !is_address_symbol(&entry, name) || (is_import && !with_imports))
            continue;
        const char *version = strchr(name, '@');
        unsigned type = ELF64_ST_TYPE(entry.st_info);
        Symbol symbol = {
            .size = is_import ? 0 : entry.st_size,
            .name =
                version ? g_string_chunk_insert_len(symbols->names, name, version - name) : name,
            .is_function = type == STT_FUNC || type == STT_GNU_IFUNC,
            .is_local = ELF64_ST_BIND(entry.st_info) == STB_LOCAL};
        symbol.file_index = symbol.is_local ? file_index : 0;
        symbols_resolve(image, table, i, &symbol.address);
        g_array_append_val(symbols->sorted, symbol);
    }
}

static void add_first_table(SymbolIndex *symbols, const Image *image, uint32_t type,
                            bool with_imports)
{
    const Section *section;
    for (size_t i = 0; (section = image_get_section(image, i)); i++) {
        if (section->header.sh_type == type) {
            add_table(symbols, image, section, with_imports);
            return;
        }
    }
}

static uint64_t get_symbol_address(const void *symbol)
{
    return ((const Symbol *)symbol)->address;
}

static unsigned rank_symbol(const Symbol *symbol)
{
    return 4U * symbol->is_function + 2U * (symbol->size > 0) + !symbol->is_local;
}

static int compare_ranks(const void *left, const void *right)
{
    return compare_numbers(rank_symbol(right), rank_symbol(left));
}

static void sort_symbols(GArray *array)
{
    sort_by_key(array, get_symbol_address);
    Symbol *symbols = (Symbol *)array->data;
    for (unsigned first = 0, end = 0; first < array->len; first = end) {
        bool is_sorted = true;
        for (end++; end < array->len && symbols[end].address == symbols[first].address; end++)
            is_sorted &= rank_symbol(&symbols[end]) <= rank_symbol(&symbols[end - 1]);
        if (!is_sorted)
            qsort(symbols + first, end - first, sizeof(Symbol), compare_ranks);
    }
}

SymbolIndex symbols_read(const Image *image, const Image *debug_image)
{
    SymbolIndex symbols = {g_array_new(false, false, sizeof(Symbol)), g_string_chunk_new(4096)};
    add_first_table(&symbols, image, SHT_SYMTAB, true);
    add_first_table(&symbols, image, SHT_DYNSYM, true);
    if (debug_image)
        add_first_table(&symbols, debug_image, SHT_SYMTAB, false);
    sort_symbols(symbols.sorted);
    return symbols;
}

void symbols_free(SymbolIndex *symbols)
{
    g_array_unref(symbols->sorted);
    g_string_chunk_free(symbols->names);
}

static const Symbol *get_symbol_if_at(const SymbolIndex *symbols, size_t index, uint64_t address)
{
    if (index >= symbols->sorted->len)
        return nullptr;
    const Symbol *symbol = &g_array_index(symbols->sorted, Symbol, index);
    return symbol->address == address ? symbol : nullptr;
}

const Symbol *symbols_find(const SymbolIndex *symbols, uint64_t address)
{
    size_t lower_count = count_keys_up_to(symbols->sorted->data, symbols->sorted->len,
                                          sizeof(Symbol), get_symbol_address, address - 1);
    return get_symbol_if_at(symbols, lower_count, address);
}

const Symbol *symbols_get_next_alias(const SymbolIndex *symbols, const Symbol *symbol)
{
    size_t index = (size_t)(symbol - &g_array_index(symbols->sorted, Symbol, 0));
    return get_symbol_if_at(symbols, index + 1, symbol->address);
}
