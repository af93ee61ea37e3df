#include "gen/inspector/elf/relocations.h"

#include <stdckdint.h>
#include <string.h>

#include "gen/inspector/elf/compression.h"
#include "gen/inspector/elf/symbols.h"
#include "personality/lsda/reader.h"

/* LLVM's SHT_CREL. The section starts with a ULEB128 that holds the number of entries, a flag for
 * explicit addends and the shift of the offsets. An entry holds its differences from the previous
 * one, and the low bits of its first byte say which of them follow. */
constexpr uint32_t SECTION_TYPE_CREL = 0x40000014;
enum : unsigned { CREL_SHIFT_MASK = 3, CREL_HAS_ADDENDS = 4, CREL_COUNT_SHIFT = 3 };
enum : unsigned { CREL_SYMBOL = 1, CREL_TYPE = 2, CREL_ADDEND = 4, CREL_MORE_OFFSET = 0x80 };

/* The state of applying one relocation section. */
typedef struct {
    const Image *image;
    const Section *section;
    const Section *symbols;
    const Section *target; /* in an object file; a dynamic relocation has an address instead */
    bool has_implicit_addends;
} RelocationContext;

typedef struct {
    uint32_t machine;
    uint32_t type;
    unsigned width;
    bool is_pc_relative;
} RelocationKind;

/* The relocation types that tables and data use. The others patch instructions, and are ignored. */
static const RelocationKind relocation_kinds[] = {
    {EM_X86_64, R_X86_64_RELATIVE, 8, false},   {EM_X86_64, R_X86_64_64, 8, false},
    {EM_X86_64, R_X86_64_GLOB_DAT, 8, false},   {EM_X86_64, R_X86_64_32, 4, false},
    {EM_X86_64, R_X86_64_32S, 4, false},        {EM_X86_64, R_X86_64_16, 2, false},
    {EM_X86_64, R_X86_64_PC64, 8, true},        {EM_X86_64, R_X86_64_PC32, 4, true},
    {EM_X86_64, R_X86_64_PLT32, 4, true},       {EM_X86_64, R_X86_64_PC16, 2, true},
    {EM_AARCH64, R_AARCH64_RELATIVE, 8, false}, {EM_AARCH64, R_AARCH64_ABS64, 8, false},
    {EM_AARCH64, R_AARCH64_GLOB_DAT, 8, false}, {EM_AARCH64, R_AARCH64_ABS32, 4, false},
    {EM_AARCH64, R_AARCH64_ABS16, 2, false},    {EM_AARCH64, R_AARCH64_PREL64, 8, true},
    {EM_AARCH64, R_AARCH64_PREL32, 4, true},    {EM_AARCH64, R_AARCH64_PREL16, 2, true},
};

static const RelocationKind *find_relocation_kind(const Image *image, const Elf64_Rela *relocation)
{
    for (size_t i = 0; i < G_N_ELEMENTS(relocation_kinds); i++)
        if (relocation_kinds[i].machine == image->header.e_machine &&
            relocation_kinds[i].type == ELF64_R_TYPE(relocation->r_info))
            return &relocation_kinds[i];
    return nullptr;
}

static bool is_exception_section(const Section *section)
{
    return g_str_equal(section->name, ".eh_frame") ||
           g_str_has_prefix(section->name, ".gcc_except_table");
}

/* Applies `relocation` at `offset` in `target`. Returns an error message, or nullptr. */
static const char *apply_relocation(const RelocationContext *context, const Section *target,
                                    uint64_t offset, const Elf64_Rela *relocation)
{
    const Image *image = context->image;
    const RelocationKind *kind = find_relocation_kind(image, relocation);
    if (!kind)
        return ELF64_R_TYPE(relocation->r_info) && is_exception_section(target)
                   ? "has an unknown type"
                   : nullptr;
    uint64_t value = 0;
    size_t symbol = ELF64_R_SYM(relocation->r_info);
    if (symbol && !symbols_resolve(image, context->symbols, symbol, &value))
        return "names a symbol that does not exist";
    size_t end;
    if (ckd_add(&end, offset, kind->width) || end > target->size)
        return image_is_object(image) ? "lies outside its section" : nullptr;
    uint64_t addend = (uint64_t)relocation->r_addend;
    if (context->has_implicit_addends)
        memcpy(&addend, target->stored + offset, kind->width);
    value += addend;
    if (kind->is_pc_relative)
        value -= target->header.sh_addr + offset;
    memcpy(target->bytes + offset, &value, kind->width);
    return nullptr;
}

/* `entry_offset` is that of `relocation` in context->section, for a diagnostic. */
static void apply_entry(const RelocationContext *context, const Elf64_Rela *relocation,
                        size_t entry_offset)
{
    const Section *target = context->target;
    uint64_t offset = relocation->r_offset;
    if (!target) {
        target = image_find_section_at(context->image, offset);
        if (!target)
            return;
        offset -= target->header.sh_addr;
    }
    const char *problem = apply_relocation(context, target, offset, relocation);
    if (problem)
        image_report_field(context->image, context->section, entry_offset, "relocations",
                           "a relocation", problem);
}

static void apply_rela_entries(const RelocationContext *context)
{
    Elf64_Rela entry;
    for (size_t i = 0; section_read_entry(context->section, i, &entry, sizeof entry); i++)
        apply_entry(context, &entry, i * sizeof entry);
}

static void apply_crel_entries(RelocationContext *context)
{
    Lsda reader = {.bytes = context->section->stored, .size = context->section->size};
    size_t cursor = 0;
    uint64_t header = lsda_read_pointer(&reader, &cursor, LSDA_ULEB128, "the relocation count");
    context->has_implicit_addends = !(header & CREL_HAS_ADDENDS);
    unsigned flag_count = context->has_implicit_addends ? 2 : 3;
    uint64_t offset = 0, addend = 0;
    uint32_t symbol = 0, type = 0;
    for (uint64_t count = header >> CREL_COUNT_SHIFT; count && !reader.error.problem; count--) {
        static const char field[] = "a relocation";
        size_t entry_offset = cursor;
        unsigned first_byte = lsda_read_byte(&reader, &cursor, field);
        offset += (first_byte & ~CREL_MORE_OFFSET) >> flag_count;
        if (first_byte & CREL_MORE_OFFSET)
            offset += lsda_read_pointer(&reader, &cursor, LSDA_ULEB128, field) << (7 - flag_count);
        if (first_byte & CREL_SYMBOL)
            symbol += (uint32_t)lsda_read_pointer(&reader, &cursor, LSDA_SLEB128, field);
        if (first_byte & CREL_TYPE)
            type += (uint32_t)lsda_read_pointer(&reader, &cursor, LSDA_SLEB128, field);
        if (first_byte & CREL_ADDEND && !context->has_implicit_addends)
            addend += lsda_read_pointer(&reader, &cursor, LSDA_SLEB128, field);
        Elf64_Rela entry = {offset << (header & CREL_SHIFT_MASK), ELF64_R_INFO(symbol, type),
                            (int64_t)addend};
        if (!reader.error.problem)
            apply_entry(context, &entry, entry_offset);
    }
    if (reader.error.problem)
        image_report_field(context->image, context->section, reader.error.offset, "relocations",
                           reader.error.field, reader.error.problem);
}

static void apply_relocation_section(const Image *image, const Section *section)
{
    RelocationContext context = {.image = image,
                                 .section = section,
                                 .symbols = image_get_section(image, section->header.sh_link)};
    if (image_is_object(image)) {
        Section *target = image_get_section(image, section->header.sh_info);
        if (!target || section_is_code(target) || !image_decompress_section(image, target))
            return;
        context.target = target;
    } else if (context.symbols && context.symbols->header.sh_type == SHT_SYMTAB) {
        return; /* the linker has already applied the relocations that --emit-relocs keeps */
    }
    if (section->header.sh_type == SHT_RELA)
        apply_rela_entries(&context);
    else
        apply_crel_entries(&context);
}

void apply_relocations(const Image *image)
{
    const Section *section;
    for (size_t i = 0; (section = image_get_section(image, i)); i++)
        if (section->header.sh_type == SHT_RELA || section->header.sh_type == SECTION_TYPE_CREL)
            apply_relocation_section(image, section);
}
