/* Reading ELF files in memory. Other files have no sections and no symbols. */
#ifndef ZCX_ELF_FILE_H
#define ZCX_ELF_FILE_H

#include <gelf.h>
#include <glib.h>

/* Maps the regular file at `path`. Returns nullptr if it is none, or cannot be read. */
GBytes *map_regular_file(const char *path);

/* `bytes` must outlive the result. */
Elf *open_elf_bytes(GBytes *bytes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Elf, elf_end)

typedef struct {
    Elf_Scn *handle;
    GElf_Shdr header;
    const char *name;
} Section;

/* Advances `section`, which starts as zero. Returns false after the last one. */
bool read_next_section(Elf *elf, Section *section);

/* Returns the name of the symbol at `index` of `table`, or nullptr past its end. */
const char *read_symbol(Elf *elf, const Section *table, int index, GElf_Sym *symbol);

#endif
