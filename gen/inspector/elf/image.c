#include "gen/inspector/elf/image.h"

#include <stdckdint.h>
#include <string.h>

#include "gen/inspector/elf/binary_search.h"
#include "personality/lsda/format.h"

bool image_is_object(const Image *image)
{
    return image->header.e_type == ET_REL;
}

Section *image_get_section(const Image *image, size_t index)
{
    return index < image->sections->len ? g_ptr_array_index(image->sections, index) : nullptr;
}

Section *image_find_section(const Image *image, const char *name)
{
    Section *section;
    for (size_t i = 0; (section = image_get_section(image, i)); i++)
        if (g_str_equal(section->name, name) && section->size &&
            !(section->header.sh_flags & SHF_GROUP))
            break;
    return section;
}

static uint64_t get_section_address(const void *element)
{
    return (*(Section *const *)element)->header.sh_addr;
}

static Section *find_preceding_section(const Image *image, uint64_t address)
{
    size_t count = count_keys_up_to(image->mapped->pdata, image->mapped->len, sizeof(void *),
                                    get_section_address, address);
    return count ? g_ptr_array_index(image->mapped, count - 1) : nullptr;
}

Section *image_find_section_at(const Image *image, uint64_t address)
{
    Section *section = find_preceding_section(image, address);
    return section && address - section->header.sh_addr < section->header.sh_size ? section
                                                                                  : nullptr;
}

/* Converts `address` to the one that the user sees: in an object file, the offset in its
 * section. */
uint64_t image_get_display_address(const Image *image, uint64_t address)
{
    const Section *section =
        image_is_object(image) ? find_preceding_section(image, address) : nullptr;
    return section ? address - section->header.sh_addr : address;
}

static const char *get_terminated_string(const uint8_t *bytes, size_t size, uint64_t offset)
{
    return offset < size && memchr(bytes + offset, 0, size - offset) ? (const char *)bytes + offset
                                                                     : nullptr;
}

const char *section_get_string(const Section *section, uint64_t offset)
{
    return section ? get_terminated_string(section->stored, section->size, offset) : nullptr;
}

const char *image_get_string(const Image *image, uint64_t address)
{
    const Section *section = image_find_section_at(image, address);
    return section ? section_get_string(section, address - section->header.sh_addr) : nullptr;
}

/* Copies `size` relocated bytes from `address` to `value`. Returns false if one section does not
 * hold them all. */
bool image_read(const Image *image, uint64_t address, void *value, size_t size)
{
    const Section *section = image_find_section_at(image, address);
    size_t end;
    if (!section || ckd_add(&end, address - section->header.sh_addr, size) || end > section->size)
        return false;
    memcpy(value, section->bytes + (address - section->header.sh_addr), size);
    return true;
}

/* Returns the relocated pointer stored at `address`, or 0 if that is outside the file. */
uint64_t image_read_pointer(const Image *image, uint64_t address)
{
    uint64_t pointer;
    return image_read(image, address, &pointer, sizeof pointer) ? pointer : 0;
}

uint64_t image_resolve_indirect(const Image *image, uint64_t address, uint8_t encoding)
{
    return address && encoding & LSDA_INDIRECT ? image_read_pointer(image, address) : address;
}

bool section_read_entry(const Section *section, size_t index, void *entry, size_t size)
{
    if (!section || index >= section->size / size)
        return false;
    memcpy(entry, section->stored + index * size, size);
    return true;
}

bool section_is_code(const Section *section)
{
    return section->header.sh_flags & SHF_EXECINSTR;
}

Section *image_add_section(Image *image, const char *name, Elf64_Shdr header)
{
    size_t offset = MIN(header.sh_offset, image->size);
    bool has_bytes = header.sh_type != SHT_NOBITS && header.sh_type != SHT_NULL;
    Section *section = g_new(Section, 1);
    *section = (Section){name, header, image->stored + offset, image->copy + offset,
                         has_bytes ? MIN(header.sh_size, image->size - offset) : 0};
    if (has_bytes && section->size < header.sh_size)
        diagnostics_add(&image->diagnostics, image->size, "a section is truncated",
                        "%s, of %" PRIu64 " bytes from offset %#" PRIx64
                        ", is truncated by the end of the file",
                        *name ? name : "a section", header.sh_size, header.sh_offset);
    g_ptr_array_add(image->sections, section);
    return section;
}

void image_report_field(const Image *image, const Section *section, uint64_t offset,
                        const char *owner, const char *field, const char *problem)
{
    g_autofree char *kind = g_strconcat(field, " ", problem, nullptr);
    diagnostics_add(&image->diagnostics, section->header.sh_offset + offset, kind,
                    "%s (%s+%#" PRIx64 "): %s", owner, section->name, offset, kind);
}
