#include "gen/inspector/elf/segments.h"

#include <gelf.h>

#include "personality/lsda/reader.h"

/* Finds the next program header of `type`. Start with `*index` = 0. */
static bool find_next_segment(const Image *image, uint32_t type, int *index, Elf64_Phdr *segment)
{
    while (gelf_getphdr(image->elf, (*index)++, segment))
        if (segment->p_type == type)
            return true;
    return false;
}

bool segments_find(const Image *image, uint32_t type, Elf64_Phdr *segment)
{
    return find_next_segment(image, type, &(int){0}, segment);
}

void segments_add_loaded(Image *image)
{
    Elf64_Phdr segment;
    for (int index = 0; find_next_segment(image, PT_LOAD, &index, &segment);)
        image_add_section(image, SEGMENT_NAME,
                          (Elf64_Shdr){.sh_type = SHT_PROGBITS,
                                       .sh_flags = SHF_ALLOC |
                                                   (segment.p_flags & PF_X ? SHF_EXECINSTR : 0) |
                                                   (segment.p_flags & PF_W ? SHF_WRITE : 0),
                                       .sh_addr = segment.p_vaddr,
                                       .sh_offset = segment.p_offset,
                                       .sh_size = segment.p_filesz});
}

/* Adds a section for the `size` bytes at `address`, clipped to the loaded section that contains
 * it. */
static Section *add_subsection(Image *image, const char *name, uint32_t type, uint64_t address,
                               uint64_t size)
{
    Elf64_Shdr header = {.sh_type = type, .sh_addr = address};
    const Section *parent = address ? image_find_section_at(image, address) : nullptr;
    uint64_t offset = parent ? address - parent->header.sh_addr : 0;
    if (parent && offset < parent->size) {
        header.sh_offset = parent->header.sh_offset + offset;
        header.sh_size = MIN(size, parent->size - offset);
    }
    return image_add_section(image, name, header);
}

static const Section *add_segment(Image *image, const char *name, uint32_t segment_type)
{
    Elf64_Phdr segment;
    if (!segments_find(image, segment_type, &segment))
        return nullptr;
    return add_subsection(image, name, SHT_PROGBITS, segment.p_vaddr, segment.p_filesz);
}

/* No dynamic tag gives the size of the symbol table at `start`, so assume that it ends where the
 * next table starts. */
static uint64_t estimate_dynsym_size(const Section *dynamic, uint64_t start)
{
    uint64_t size = UINT64_MAX;
    Elf64_Dyn entry;
    for (size_t i = 0; section_read_entry(dynamic, i, &entry, sizeof entry) && entry.d_tag; i++)
        if (entry.d_un.d_ptr > start && (entry.d_tag == DT_STRTAB || entry.d_tag == DT_VERSYM ||
                                         entry.d_tag == DT_HASH || entry.d_tag == DT_GNU_HASH))
            size = MIN(size, entry.d_un.d_ptr - start);
    return size;
}

void segments_add_dynamic(Image *image)
{
    const Section *dynamic = add_segment(image, ".dynamic", PT_DYNAMIC);
    uint64_t values[DT_NUM] = {};
    Elf64_Dyn entry;
    for (size_t i = 0; section_read_entry(dynamic, i, &entry, sizeof entry) && entry.d_tag; i++)
        if (entry.d_tag > 0 && entry.d_tag < DT_NUM)
            values[entry.d_tag] = entry.d_un.d_val;

    uint32_t string_table_index = image->sections->len;
    add_subsection(image, ".dynstr", SHT_STRTAB, values[DT_STRTAB], values[DT_STRSZ]);
    Section *symbols = add_subsection(image, ".dynsym", SHT_DYNSYM, values[DT_SYMTAB],
                                      estimate_dynsym_size(dynamic, values[DT_SYMTAB]));
    Section *relocations =
        add_subsection(image, ".rela.dyn", SHT_RELA, values[DT_RELA], values[DT_RELASZ]);
    symbols->header.sh_link = string_table_index;
    relocations->header.sh_link = string_table_index + 1;
}

/* .eh_frame_hdr starts with a version, three encodings and the address of .eh_frame. */
void segments_add_eh_frame(Image *image)
{
    const Section *header_section = image_find_section(image, ".eh_frame_hdr");
    if (!header_section)
        header_section = add_segment(image, ".eh_frame_hdr", PT_GNU_EH_FRAME);
    if (!header_section)
        return;
    Lsda reader = {.bytes = header_section->bytes,
                   .size = header_section->size,
                   .address = header_section->header.sh_addr};
    uint8_t encoding = lsda_read_byte(&reader, &(size_t){1}, "encoding");
    uint64_t address = lsda_read_pointer(&reader, &(size_t){4}, encoding, "address");
    add_subsection(image, ".eh_frame", SHT_PROGBITS, address, UINT64_MAX);
}
