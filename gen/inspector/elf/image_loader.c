#include "gen/inspector/elf/image_loader.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "gen/inspector/elf/binary_search.h"
#include "gen/inspector/elf/segments.h"

/* The minimum distance between the sections of an object file. It keeps address 0 for null, and a
 * section's end distinct from the next one's start. */
constexpr uint64_t SECTION_GAP = 64;

static Section read_section_names(const Image *image)
{
    size_t index;
    Elf64_Shdr header;
    if (elf_getshdrstrndx(image->elf, &index) != 0 ||
        !gelf_getshdr(elf_getscn(image->elf, index), &header) || header.sh_offset > image->size ||
        header.sh_type != SHT_STRTAB)
        return (Section){};
    return (Section){.stored = image->stored + header.sh_offset,
                     .size = MIN(header.sh_size, image->size - header.sh_offset)};
}

/* Returns false if the file has no usable section table. */
static bool read_sections(Image *image)
{
    size_t section_count;
    if (!image->header.e_shoff)
        return false;
    if (elf_getshdrnum(image->elf, &section_count) != 0 || !section_count) {
        diagnostics_add(&image->diagnostics, offsetof(Elf64_Ehdr, e_shoff),
                        "the section table is truncated",
                        "the section table (e_shoff = %#" PRIx64 ") does not fit in the file's %zu "
                        "bytes: is the file truncated?",
                        image->header.e_shoff, image->size);
        return false;
    }
    Section names = read_section_names(image);
    if (!names.size) {
        diagnostics_add(&image->diagnostics, offsetof(Elf64_Ehdr, e_shstrndx),
                        "the section name table cannot be read",
                        "the section name table (e_shstrndx) cannot be read");
        return false;
    }
    Elf64_Shdr header;
    for (size_t i = 0; i < section_count && gelf_getshdr(elf_getscn(image->elf, i), &header); i++) {
        const char *name = section_get_string(&names, header.sh_name);
        if (!name)
            diagnostics_add(&image->diagnostics, image->header.e_shoff + i * sizeof header,
                            "a section name lies outside its table",
                            "the name (sh_name) of section %zu lies outside the section name table",
                            i);
        image_add_section(image, name ? name : "", header);
    }
    return true;
}

static int compare_sections(const void *left, const void *right)
{
    return compare_numbers((*(Section *const *)left)->header.sh_addr,
                           (*(Section *const *)right)->header.sh_addr);
}

static void map_sections(Image *image)
{
    Section *section;
    image->free_address = SECTION_GAP;
    for (size_t i = 0; (section = image_get_section(image, i)); i++) {
        Elf64_Shdr *header = &section->header;
        if (!(header->sh_flags & SHF_ALLOC))
            continue;
        /* A huge .bss would put later sections out of the range of a 32-bit relocation. */
        if (image_is_object(image)) {
            header->sh_addr = image->free_address;
            header->sh_size = MIN(header->sh_size, image->size);
        } else if (!header->sh_size || (header->sh_flags & SHF_TLS && !section->size)) {
            continue; /* these share their address with the next section */
        }
        uint64_t end = (header->sh_addr + header->sh_size) / SECTION_GAP * SECTION_GAP;
        image->free_address = MAX(image->free_address, end + 2 * SECTION_GAP);
        g_ptr_array_add(image->mapped, section);
    }
    g_ptr_array_sort(image->mapped, compare_sections);
}

/* Reads the ELF header. Returns nullptr if the file is supported, and otherwise an error
 * message. */
static const char *read_header(Image *image)
{
    static const char archive[] = "!<arch>\n";
    if (image->size >= strlen(archive) && memcmp(image->stored, archive, strlen(archive)) == 0)
        return "an archive, not an ELF file: extract its members with 'ar x'";
    if (image->size < SELFMAG || memcmp(image->stored, ELFMAG, SELFMAG) != 0)
        return "not an ELF file";
    if (image->size < sizeof image->header)
        return "offset 0: the ELF header is incomplete: is the file truncated?";
    elf_version(EV_CURRENT);
    image->elf = elf_memory((char *)image->copy, image->size);
    if (!gelf_getehdr(image->elf, &image->header))
        return "offset 0: the ELF header is invalid";
    if (image->header.e_ident[EI_CLASS] != ELFCLASS64 ||
        image->header.e_ident[EI_DATA] != ELFDATA2LSB ||
        (image->header.e_machine != EM_X86_64 && image->header.e_machine != EM_AARCH64))
        return "an ELF file for another machine than x86-64 or AArch64 (64-bit, little-endian)";
    return nullptr;
}

Image *image_new(const uint8_t *stored, uint8_t *copy, size_t size, GError **error)
{
    Image *image = g_new(Image, 1);
    *image = (Image){.stored = stored,
                     .copy = copy,
                     .size = size,
                     .sections = g_ptr_array_new_with_free_func(g_free),
                     .mapped = g_ptr_array_new(),
                     .buffers = g_ptr_array_new_with_free_func(g_free),
                     .diagnostics = diagnostics_new()};
    const char *message = read_header(image);
    if (message) {
        g_set_error_literal(error, INSPECTOR_ERROR, 0, message);
        image_free(image);
        return nullptr;
    }
    bool has_sections = read_sections(image);
    if (!has_sections)
        segments_add_loaded(image);
    map_sections(image);
    if (!has_sections)
        segments_add_dynamic(image);
    if (!image_find_section(image, ".eh_frame"))
        segments_add_eh_frame(image);
    return image;
}

/* Maps `path` read-only and writable. Both mappings are private, so the second costs only the pages
 * that relocations modify. */
static bool map_file_twice(const char *path, GMappedFile *mappings[2], GError **error)
{
    struct stat status;
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        g_set_error_literal(error, INSPECTOR_ERROR, 0, g_strerror(errno));
    else if (!S_ISREG(status.st_mode))
        g_set_error(error, INSPECTOR_ERROR, 0, "%s, not an ELF file",
                    S_ISDIR(status.st_mode) ? "a directory" : "a pipe or device");
    else
        mappings[0] = g_mapped_file_new_from_fd(descriptor, false, error);
    if (mappings[0])
        mappings[1] = g_mapped_file_new_from_fd(descriptor, true, error);
    if (descriptor >= 0)
        close(descriptor);
    return mappings[1] != nullptr;
}

static void unmap_file(GMappedFile *mappings[2])
{
    g_clear_pointer(&mappings[0], g_mapped_file_unref);
    g_clear_pointer(&mappings[1], g_mapped_file_unref);
}

/* Returns nullptr and sets `error` if `path` is not a supported ELF file. */
Image *image_open(const char *path, GError **error)
{
    GMappedFile *mappings[2] = {nullptr, nullptr};
    Image *image = nullptr;
    if (map_file_twice(path, mappings, error))
        image = image_new(
            (const uint8_t *)g_mapped_file_get_contents(mappings[0]),
            (uint8_t *)g_mapped_file_get_contents(mappings[1]),
            MIN(g_mapped_file_get_length(mappings[0]), g_mapped_file_get_length(mappings[1])),
            error);
    if (image)
        memcpy(image->mappings, mappings, sizeof mappings);
    else
        unmap_file(mappings);
    return image;
}

void image_free(Image *image)
{
    elf_end(image->elf);
    g_ptr_array_unref(image->sections);
    g_ptr_array_unref(image->mapped);
    g_ptr_array_unref(image->buffers);
    diagnostics_free(&image->diagnostics);
    unmap_file(image->mappings);
    g_free(image);
}
