#include "gen/inspector/model/program_loader.h"

#include "gen/inspector/elf/binary_search.h"
#include "gen/inspector/elf/debug_file.h"
#include "gen/inspector/elf/names.h"
#include "gen/inspector/elf/radix_sort.h"
#include "gen/inspector/elf/relocations.h"
#include "gen/inspector/model/exception_table.h"

static void free_personality(void *personality)
{
    g_free(((Personality *)personality)->name);
    g_free(personality);
}

static Personality *find_personality(const Program *program, const Fde *fde)
{
    return g_hash_table_lookup(program->personalities, &fde->cie->personality);
}

static void add_personality(Program *program, const Cie *cie)
{
    const Symbol *symbol = symbols_find(&program->symbols, cie->personality);
    Personality *personality = g_new(Personality, 1);
    personality->name = symbol ? name_demangle_symbol(symbol->name, false) : nullptr;
    personality->language = symbol ? language_find(personality->name) : &language_unknown;
    g_hash_table_insert(program->personalities, g_memdup2(&cie->personality, sizeof(uint64_t)),
                        personality);
}

/* A statically linked and stripped routine has no symbol, so infer it from the type descriptors in
 * the LSDA of `fde`. */
static void infer_personality(Program *program, const Fde *fde, Personality *personality)
{
    g_auto(ExceptionTable) table = table_read_silently(program, fde, nullptr);
    for (unsigned i = 0; i < table.actions->len && !personality->name; i++) {
        const ExceptionType *type = g_array_index(table.actions, Action, i).caught.type;
        if (type && type->language->personality)
            *personality = (Personality){g_strdup(type->language->personality), type->language};
    }
}

static void index_fdes(Program *program)
{
    const GArray *fdes = program->fdes.sorted;
    for (unsigned i = 0; i < fdes->len; i++) {
        const Fde *fde = &g_array_index(fdes, Fde, i);
        if (fde->lsda)
            g_array_append_val(program->lsda_starts, fde->lsda);
        if (!find_personality(program, fde))
            add_personality(program, fde->cie);
    }
    sort_by_key(program->lsda_starts, get_address_key);
    for (unsigned i = 0; i < fdes->len; i++) {
        const Fde *fde = &g_array_index(fdes, Fde, i);
        Personality *personality = find_personality(program, fde);
        if (fde->lsda && fde->cie->personality && !personality->name)
            infer_personality(program, fde, personality);
    }
}

Program *program_new(Image *image, const char *path)
{
    apply_relocations(image);
    Program *program = g_new0(Program, 1);
    program->name = name_escape(path);
    program->image = image;
    program->debug_image = debug_file_open(image, path);
    program->symbols = symbols_read(image, program->debug_image);
    program->fdes = eh_frame_read(image);
    program->types = types_new(image, &program->symbols);
    program->lsda_starts = g_array_new(false, false, sizeof(uint64_t));
    program->personalities =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, free_personality);
    program->entry_budget = TABLE_MAX_ENTRIES + 16 * image->size;
    index_fdes(program);
    return program;
}

void program_free(Program *program)
{
    g_clear_pointer(&program->lines, lines_free);
    g_hash_table_unref(program->personalities);
    g_array_unref(program->lsda_starts);
    types_free(&program->types);
    eh_frame_free(&program->fdes);
    symbols_free(&program->symbols);
    g_clear_pointer(&program->debug_image, image_free);
    image_free(program->image);
    g_free(program->name);
    g_free(program);
}
