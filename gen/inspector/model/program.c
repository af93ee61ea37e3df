#include "gen/inspector/model/program.h"

#include <inttypes.h>
#include <string.h>

#include "gen/inspector/elf/binary_search.h"
#include "gen/inspector/elf/names.h"

const Personality *program_get_personality(const Program *program, const Fde *fde)
{
    return g_hash_table_lookup(program->personalities, &fde->cie->personality);
}

LineTable *program_read_lines(const Program *program, LinesKind kind)
{
    return lines_read(program->debug_image ? program->debug_image : program->image, kind);
}

const LineTable *program_get_lines(Program *program)
{
    if (!program->lines)
        program->lines = program_read_lines(program, LINES_OF_CODE);
    return program->lines;
}

uint64_t program_find_next_lsda(const Program *program, uint64_t address)
{
    const GArray *starts = program->lsda_starts;
    size_t index =
        count_keys_up_to(starts->data, starts->len, sizeof(uint64_t), get_address_key, address);
    return index < starts->len ? g_array_index(starts, uint64_t, index) : UINT64_MAX;
}

static bool is_ada_function(const Program *program, const Fde *fde)
{
    return program_get_personality(program, fde)->language == &language_ada;
}

char *program_get_function_name(const Program *program, const Fde *fde)
{
    const Symbol *symbol = symbols_find(&program->symbols, fde->start);
    return symbol ? name_demangle_symbol(symbol->name, is_ada_function(program, fde))
                  : g_strdup_printf("0x%" PRIx64,
                                    image_get_display_address(program->image, fde->start));
}

bool program_are_unrelated(const Program *program, const Fde *left, const Fde *right)
{
    const SymbolIndex *symbols = &program->symbols;
    const Symbol *first_left = symbols_find(symbols, left->start);
    const Symbol *first_right = symbols_find(symbols, right->start);
    for (const Symbol *one = first_left; one; one = symbols_get_next_alias(symbols, one)) {
        size_t length = name_measure_origin(one->name);
        for (const Symbol *other = first_right; other;
             other = symbols_get_next_alias(symbols, other))
            if (name_measure_origin(other->name) == length &&
                memcmp(one->name, other->name, length) == 0)
                return false;
    }
    return first_left && first_right && first_left->is_function && first_right->is_function;
}

bool parse_address(const char *text, uint64_t *address)
{
    return g_ascii_strncasecmp(text, "0x", 2) == 0 &&
           g_ascii_string_to_unsigned(text + 2, 16, 0, UINT64_MAX, address, nullptr);
}

bool program_resolve_address(const Program *program, const Fde *fde, uint64_t display_address,
                             uint64_t *address)
{
    *address =
        fde->start + (display_address - image_get_display_address(program->image, fde->start));
    return fde->start <= *address && *address < fde->end;
}

bool program_matches_name(const Program *program, const Fde *fde, const char *query)
{
    const Symbol *symbol = symbols_find(&program->symbols, fde->start);
    while (symbol && !name_matches(symbol->name, is_ada_function(program, fde), query))
        symbol = symbols_get_next_alias(&program->symbols, symbol);
    return symbol != nullptr;
}
