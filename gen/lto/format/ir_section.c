#include "gen/lto/format/ir_section.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "gen/common/fatal_error.h"
#include "gen/lto/format/elf_file.h"

GString *create_ir_section(const char *producer, const GString *ir, const char *metadata,
                           uint64_t flags)
{
    IrHeader header = {.version = IR_SECTION_VERSION,
                       .metadata_size = (uint32_t)strlen(metadata),
                       .ir_size = ir->len,
                       .flags = flags};
    g_strlcpy(header.producer, producer, sizeof header.producer);
    GString *contents = g_string_new_len((const char *)&header, sizeof header);
    return g_string_append(g_string_append_len(contents, ir->str, (gssize)ir->len), metadata);
}

static bool locate_ir_section(Elf *elf, size_t file_size, GElf_Shdr *header)
{
    for (Section section = {}; read_next_section(elf, &section);) {
        *header = section.header;
        if (g_str_equal(section.name, IR_SECTION_NAME))
            return header->sh_size >= sizeof(IrHeader) && header->sh_offset <= file_size &&
                   header->sh_size <= file_size - header->sh_offset;
    }
    return false;
}

static void describe_global_symbols(Elf *elf, const Section *table, GPtrArray *descriptions)
{
    GElf_Sym symbol;
    const char *name;
    for (int i = 0; (name = read_symbol(elf, table, i, &symbol)); i++)
        if (GELF_ST_BIND(symbol.st_info) != STB_LOCAL)
            g_ptr_array_add(descriptions, g_strdup_printf("%s %u %u %d", name, symbol.st_info,
                                                          symbol.st_other, !symbol.st_shndx));
}

static int compare_descriptions(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* It omits what strip changes: local symbols, debug information, and the order. */
static char *compute_fingerprint(Elf *elf)
{
    g_autoptr(GPtrArray) descriptions = g_ptr_array_new_with_free_func(g_free);
    for (Section section = {}; read_next_section(elf, &section);) {
        if (section.header.sh_type == SHT_SYMTAB)
            describe_global_symbols(elf, &section, descriptions);
        else if (section.header.sh_flags & SHF_ALLOC && section.header.sh_size)
            g_ptr_array_add(descriptions,
                            g_strdup_printf("%s %" PRIu64, section.name, section.header.sh_size));
    }
    g_ptr_array_sort(descriptions, compare_descriptions);
    g_ptr_array_add(descriptions, nullptr);
    g_autofree char *text = g_strjoinv("\n", (char **)descriptions->pdata);
    return g_compute_checksum_for_string(G_CHECKSUM_MD5, text, -1);
}

void write_ir_fingerprint(const char *path)
{
    g_autoptr(GBytes) object = map_regular_file(path);
    g_autoptr(Elf) elf = object ? open_elf_bytes(object) : nullptr;
    GElf_Shdr header;
    if (!elf || !locate_ir_section(elf, g_bytes_get_size(object), &header))
        return;
    g_autofree char *fingerprint = compute_fingerprint(elf);
    int descriptor = open(path, O_WRONLY);
    if (descriptor < 0 ||
        pwrite(descriptor, fingerprint, strlen(fingerprint),
               (off_t)(header.sh_offset + offsetof(IrHeader, fingerprint))) < 0 ||
        close(descriptor) != 0)
        exit_with_error("cannot write %s: %s", path, g_strerror(errno));
}

bool has_ir_section(GBytes *object)
{
    g_autoptr(Elf) elf = open_elf_bytes(object);
    return locate_ir_section(elf, g_bytes_get_size(object), &(GElf_Shdr){});
}

bool find_ir_section(GBytes *object, const char *producer, IrSection *section)
{
    g_autoptr(Elf) elf = open_elf_bytes(object);
    size_t size;
    const char *bytes = g_bytes_get_data(object, &size);
    GElf_Shdr location;
    if (!locate_ir_section(elf, size, &location))
        return false;
    IrHeader header;
    memcpy(&header, bytes + location.sh_offset, sizeof header);
    size_t payload_size = location.sh_size - sizeof header;
    if (header.version != IR_SECTION_VERSION || header.ir_size > payload_size ||
        header.metadata_size != payload_size - header.ir_size ||
        strncmp(header.producer, producer, sizeof header.producer - 1) != 0)
        return false;
    size_t ir_offset = location.sh_offset + sizeof header;
    *section = (IrSection){ir_offset, header.ir_size, bytes + ir_offset + header.ir_size,
                           header.metadata_size, header.flags};
    g_autofree char *fingerprint = compute_fingerprint(elf);
    return memcmp(fingerprint, header.fingerprint, sizeof header.fingerprint) == 0;
}
