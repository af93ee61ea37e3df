#include "gen/inspector/checks/checks.h"
#include "gen/inspector/elf/call_scan.h"
#include "gen/inspector/elf/names.h"
#include "gen/inspector/elf/segments.h"

#define CALLS_WITHOUT_FDE "makes calls but has no unwind information"
#define LEAF_WITHOUT_FDE "has no unwind information, but makes no calls"
#define UNNAMED_WITHOUT_FDE "seems to make calls but has no unwind information"

/* Finds the first range in [*start, end) that no FDE covers. Sets `*start` to its start and returns
 * its end, or returns 0 if there is none. */
static uint64_t find_uncovered_range(const FdeIndex *fdes, uint64_t *start, uint64_t end)
{
    const Fde *fde;
    while ((fde = eh_frame_find_next(fdes, *start)) && fde->start <= *start && *start < end)
        *start = fde->end;
    return *start >= end ? 0 : fde ? MIN(fde->start, end) : end;
}

static bool has_call_without_fde(const Program *program, uint64_t start, uint64_t end)
{
    for (uint64_t gap_end; (gap_end = find_uncovered_range(&program->fdes, &start, end));
         start = gap_end)
        if (find_next_call(program->image, &start, gap_end))
            return true;
    return false;
}

/* No exception propagates through PLT stubs, .init or .fini. */
static bool is_linker_section(const Section *section)
{
    return g_str_has_prefix(section->name, ".plt") || g_str_equal(section->name, ".iplt") ||
           g_str_equal(section->name, ".init") || g_str_equal(section->name, ".fini");
}

/* Toolchains add these functions without an FDE, and no exception propagates through them. Most
 * have no size or are in .init or .fini, until BOLT moves and splits them. */
static bool is_toolchain_helper(const SymbolIndex *symbols, const Symbol *symbol)
{
    static const char *const helpers[] = {"__clang_call_terminate",
                                          "__interceptor_vfork",
                                          "call_weak_fn",
                                          "_init",
                                          "_fini",
                                          "__do_global_dtors_aux",
                                          "__do_global_ctors_aux",
                                          "frame_dummy",
                                          "register_tm_clones",
                                          "deregister_tm_clones",
                                          nullptr};
    for (; symbol; symbol = symbols_get_next_alias(symbols, symbol)) {
        g_autofree char *origin = g_strndup(symbol->name, name_measure_origin(symbol->name));
        if (g_strv_contains(helpers, origin))
            return true;
    }
    return false;
}

static void check_function(const Diagnostics *notes, const Program *program, const Section *section,
                           const Symbol *symbol, uint64_t end)
{
    const Fde *fde = eh_frame_find_next(&program->fdes, symbol->address);
    if (fde && fde->start <= symbol->address && end <= fde->end)
        return;
    bool makes_calls = has_call_without_fde(program, symbol->address, end);
    if ((!makes_calls && fde && fde->start < end) || is_toolchain_helper(&program->symbols, symbol))
        return;
    g_autofree char *name = name_demangle_symbol(symbol->name, false);
    uint64_t offset = symbol->address - section->header.sh_addr;
    if (makes_calls)
        diagnostics_add(&program->image->diagnostics, section->header.sh_offset + offset,
                        "a function " CALLS_WITHOUT_FDE,
                        "code (%s+%#" PRIx64 "): %s " CALLS_WITHOUT_FDE, section->name, offset,
                        name);
    else
        diagnostics_add(notes, section->header.sh_offset + offset, "a function " LEAF_WITHOUT_FDE,
                        "%s " LEAF_WITHOUT_FDE, name);
}

/* crtbegin.o has no FDEs and no symbol sizes. Its code ends with the function that it lists in
 * .init_array. Returns the address in [start, end) at which to continue checking. */
static uint64_t skip_startup_code(const Image *image, uint64_t start, uint64_t end)
{
    const Section *init_array = image_find_section(image, ".init_array");
    for (size_t offset = 0; init_array && offset < init_array->size; offset += sizeof(uint64_t)) {
        uint64_t constructor = image_read_pointer(image, init_array->header.sh_addr + offset);
        if (constructor < start || constructor >= end)
            continue;
        /* In a static program that function makes one call, to register the FDEs. */
        if (!image_find_section(image, ".dynamic"))
            find_next_call(image, &constructor, end);
        return constructor;
    }
    return start;
}

/* Bytes that no symbol covers may be data that decodes as a call, so they get a note and not an
 * error. */
static void check_unnamed_code(const Diagnostics *notes, const Program *program,
                               const Section *section, uint64_t start, uint64_t end)
{
    /* A section that was synthesised from a segment also holds data, and BOLT leaves dead code. */
    if (start == end || g_str_equal(section->name, SEGMENT_NAME) ||
        g_str_equal(section->name, ".bolt.org.text"))
        return;
    for (uint64_t gap_end; (gap_end = find_uncovered_range(&program->fdes, &start, end));
         start = gap_end) {
        if (!find_next_call(program->image, &(uint64_t){start}, gap_end))
            continue;
        start = skip_startup_code(program->image, start, gap_end);
        if (find_next_call(program->image, &(uint64_t){start}, gap_end))
            diagnostics_add(notes, section->header.sh_offset + (start - section->header.sh_addr),
                            "code without a symbol " UNNAMED_WITHOUT_FDE,
                            "0x%" PRIx64 "-0x%" PRIx64 " " UNNAMED_WITHOUT_FDE,
                            image_get_display_address(program->image, start),
                            image_get_display_address(program->image, gap_end));
    }
}

void check_coverage(const Diagnostics *notes, const Program *program)
{
    const GArray *symbols = program->symbols.sorted;
    unsigned symbol_index = 0;
    for (unsigned i = 0; i < program->image->mapped->len; i++) {
        const Section *section = g_ptr_array_index(program->image->mapped, i);
        if (!section_is_code(section) || is_linker_section(section))
            continue;
        uint64_t checked_end = section->header.sh_addr, end = checked_end + section->size;
        for (; symbol_index < symbols->len &&
               g_array_index(symbols, Symbol, symbol_index).address < end;
             symbol_index++) {
            const Symbol *symbol = &g_array_index(symbols, Symbol, symbol_index);
            if (!symbol->is_function || !symbol->size || symbol->address < checked_end)
                continue;
            check_unnamed_code(notes, program, section, checked_end, symbol->address);
            checked_end = symbol->address + MIN(symbol->size, end - symbol->address);
            check_function(notes, program, section, symbol, checked_end);
        }
        check_unnamed_code(notes, program, section, checked_end, end);
    }
}
