/* An ELF file, with its sections at their load addresses.
 *
 * The inspector works with addresses throughout. The sections of an object file all start at 0, so
 * each is assigned a distinct address here, and image_get_display_address converts it back for
 * output. */
#ifndef ZCX_INSPECTOR_IMAGE_H
#define ZCX_INSPECTOR_IMAGE_H

#include <glib.h>
#include <libelf.h>
#include <stdint.h>

#include "gen/inspector/elf/diagnostics.h"

typedef struct {
    const char *name;
    Elf64_Shdr header;
    const uint8_t *stored; /* as in the file */
    uint8_t *bytes;        /* with relocations applied */
    size_t size;           /* of `stored` and `bytes`; less than sh_size in a truncated file */
} Section;

typedef struct {
    const uint8_t *stored; /* the whole file */
    uint8_t *copy;         /* a writable copy, which takes the relocations */
    size_t size;
    Elf *elf;
    Elf64_Ehdr header;
    GPtrArray *sections;   /* by index; synthesised from segments if there is no section table */
    GPtrArray *mapped;     /* the sections that have an address, sorted by it */
    uint64_t free_address; /* the first address above every section */
    GPtrArray *buffers;    /* the contents of decompressed sections */
    Diagnostics diagnostics;
    GMappedFile *mappings[2];
} Image;

bool image_is_object(const Image *image);

/* Converts `address` to the one that the user sees: in an object file, the offset in its
 * section. */
uint64_t image_get_display_address(const Image *image, uint64_t address);

/* These return nullptr if there is no such section or null-terminated string. */
Section *image_get_section(const Image *image, size_t index);
Section *image_find_section(const Image *image, const char *name);
Section *image_find_section_at(const Image *image, uint64_t address);
const char *image_get_string(const Image *image, uint64_t address);
const char *section_get_string(const Section *section, uint64_t offset);

/* Copies `size` relocated bytes from `address` to `value`. Returns false if one section does not
 * hold them all. */
[[nodiscard]] bool image_read(const Image *image, uint64_t address, void *value, size_t size);

/* Returns the relocated pointer stored at `address`, or 0 if that is outside the file. */
uint64_t image_read_pointer(const Image *image, uint64_t address);

/* Returns the pointer stored at `address` if `encoding` has LSDA_INDIRECT, and otherwise
 * `address`. */
uint64_t image_resolve_indirect(const Image *image, uint64_t address, uint8_t encoding);

/* Copies entry `index`, of `size` bytes, from a table such as .symtab. Returns false if `index` is
 * out of range. */
bool section_read_entry(const Section *section, size_t index, void *entry, size_t size);
bool section_is_code(const Section *section);

/* Appends a section whose contents are at header.sh_offset, and reports it if the file ends
 * first. */
Section *image_add_section(Image *image, const char *name, Elf64_Shdr header);

/* Reports an invalid field, `offset` bytes into `section`, as "OWNER (SECTION+OFFSET): FIELD
 * PROBLEM". `owner` names the record that holds the field. */
void image_report_field(const Image *image, const Section *section, uint64_t offset,
                        const char *owner, const char *field, const char *problem);

#endif
