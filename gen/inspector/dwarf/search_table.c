#include "gen/inspector/dwarf/search_table.h"

#include <string.h>

#include "gen/inspector/elf/segments.h"

/* DW_EH_PE_datarel | DW_EH_PE_sdata4, from the header: the one encoding that libgcc searches. */
constexpr uint8_t SEARCHABLE_ENCODING = 0x30 | LSDA_SDATA4;

typedef struct {
    int32_t start;
    int32_t fde;
} StoredEntry;

static void read_header(SearchTable *table, Lsda *reader)
{
    size_t cursor = 0;
    if (lsda_read_byte(reader, &cursor, "version") != 1)
        lsda_set_error(reader, 0, "version", "is unknown");
    uint8_t pointer_encoding = lsda_read_byte(reader, &cursor, "pointer encoding");
    uint8_t count_encoding = lsda_read_byte(reader, &cursor, "count encoding");
    uint8_t entry_encoding = lsda_read_byte(reader, &cursor, "entry encoding");
    lsda_read_pointer(reader, &cursor, pointer_encoding & LSDA_FORM_MASK, "address of .eh_frame");
    if (count_encoding == LSDA_OMITTED || entry_encoding != SEARCHABLE_ENCODING)
        return;
    size_t count_offset = cursor;
    uint64_t count = lsda_read_pointer(reader, &cursor, count_encoding, "entry count");
    if (count > (reader->size - cursor) / sizeof(StoredEntry))
        lsda_set_error(reader, count_offset, "entry count", "reaches past the end of the section");
    table->is_searchable = !reader->error.problem;
    table->entry_count = table->is_searchable ? count : 0;
    table->entries_offset = table->offset + cursor;
}

SearchTable search_table_read(const Image *image)
{
    Elf64_Phdr segment;
    if (!segments_find(image, PT_GNU_EH_FRAME, &segment))
        return (SearchTable){};
    const Section *section = image_find_section_at(image, segment.p_vaddr);
    if (!section || segment.p_vaddr - section->header.sh_addr >= section->size)
        return (SearchTable){.has_segment = true};
    SearchTable table = {.section = section,
                         .offset = segment.p_vaddr - section->header.sh_addr,
                         .has_segment = true};
    Lsda reader = {.bytes = section->bytes + table.offset, .size = section->size - table.offset};
    read_header(&table, &reader);
    table.error = reader.error;
    return table;
}

SearchEntry search_table_get_entry(const SearchTable *table, size_t index)
{
    StoredEntry stored;
    size_t offset = table->entries_offset + index * sizeof stored;
    memcpy(&stored, table->section->bytes + offset, sizeof stored);
    uint64_t base = table->section->header.sh_addr + table->offset;
    return (SearchEntry){index, offset, base + (uint64_t)stored.start, base + (uint64_t)stored.fde};
}

bool search_table_find(const SearchTable *table, uint64_t address, SearchEntry *entry)
{
    size_t low = 0;
    for (size_t high = table->entry_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (search_table_get_entry(table, middle).start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (low)
        *entry = search_table_get_entry(table, low - 1);
    return low > 0;
}

bool search_table_has_duplicates(const SearchTable *table, uint64_t address)
{
    SearchEntry entry;
    return search_table_find(table, address, &entry) && entry.index &&
           search_table_get_entry(table, entry.index - 1).start == address;
}
