/* Checks the FDEs and the search table as an unwinder uses them. */
#include "gen/inspector/checks/checks.h"
#include "gen/inspector/elf/segments.h"

#define TABLE_OWNER "search table"

/* Adds "FDE of NAME (SECTION+OFFSET): PROBLEM DETAIL" to `diagnostics`. */
static void report_fde(const Diagnostics *diagnostics, const Program *program, const Fde *fde,
                       const char *problem, const char *detail)
{
    const Section *section = fde->cie->section;
    g_autofree char *name = program_get_function_name(program, fde);
    g_autofree char *kind = g_strconcat("an FDE ", problem, nullptr);
    diagnostics_add(diagnostics, section->header.sh_offset + fde->offset, kind,
                    "the FDE of %s (%s+%#zx) %s%s", name, section->name, fde->offset, problem,
                    detail);
}

static void report_conflict(const Diagnostics *diagnostics, const Program *program, const Fde *fde,
                            const char *problem, const Fde *other)
{
    g_autofree char *detail =
        g_strdup_printf(", at %s+%#zx for 0x%" PRIx64 "-0x%" PRIx64, other->cie->section->name,
                        other->offset, image_get_display_address(program->image, other->start),
                        image_get_display_address(program->image, other->end));
    report_fde(diagnostics, program, fde, problem, detail);
}

/* A static program's start-up code passes .eh_frame to libgcc, and so may a library's. */
static bool registers_own_fdes(const Program *program)
{
    if (!segments_find(program->image, PT_DYNAMIC, &(Elf64_Phdr){}))
        return true;
    const GArray *symbols = program->symbols.sorted;
    for (unsigned i = 0; i < symbols->len; i++)
        if (g_str_has_prefix(g_array_index(symbols, Symbol, i).name, "__register_frame_info"))
            return true;
    return false;
}

static void check_header(const Diagnostics *notes, const Program *program)
{
    const Image *image = program->image;
    const SearchTable *table = &program->fdes.search_table;
    const char *problem = nullptr;
    if (table->error.problem)
        image_report_field(image, table->section, table->offset + table->error.offset, TABLE_OWNER,
                           table->error.field, table->error.problem);
    else if (!program->fdes.sorted->len)
        return;
    else if (!table->has_segment && !registers_own_fdes(program))
        problem = "no PT_GNU_EH_FRAME segment, so unwinders find no FDE: link with --eh-frame-hdr";
    else if (table->has_segment && !table->section)
        problem = "the PT_GNU_EH_FRAME segment lies outside the file's sections";
    else if (table->has_segment && !table->is_searchable)
        diagnostics_add(notes, table->section->header.sh_offset + table->offset, "no search table",
                        "%s has no search table, so each lookup reads .eh_frame from its start",
                        table->section->name);
    if (problem)
        diagnostics_add(&image->diagnostics, image->header.e_phoff, problem, "%s", problem);
}

/* `fde_index` is a cursor in program->fdes, which has the order of a valid table. */
static void check_entry_target(Program *program, SearchEntry entry, unsigned *fde_index)
{
    const GArray *fdes = program->fdes.sorted;
    while (*fde_index < fdes->len && g_array_index(fdes, Fde, *fde_index).start < entry.start)
        ++*fde_index;
    Fde fde = *fde_index < fdes->len ? g_array_index(fdes, Fde, *fde_index) : (Fde){};
    const Section *section = program->fdes.search_table.section;
    if ((!fde.cie || fde_get_record_address(&fde) != entry.fde) &&
        !eh_frame_read_fde_at(&program->fdes, program->image, entry.fde, &fde))
        image_report_field(program->image, section, entry.offset + sizeof(int32_t), TABLE_OWNER,
                           "an entry", "does not point at a valid FDE");
    else if (fde.start != entry.start && fde.start != fde.end)
        image_report_field(program->image, section, entry.offset, TABLE_OWNER, "an entry",
                           "has another start address than its FDE");
}

void check_search_table(const Diagnostics *notes, Program *program)
{
    const SearchTable *table = &program->fdes.search_table;
    check_header(notes, program);
    unsigned fde_index = 0;
    uint64_t previous_start = 0;
    for (size_t i = 0; i < table->entry_count; i++) {
        SearchEntry entry = search_table_get_entry(table, i);
        if (entry.start < previous_start)
            image_report_field(program->image, table->section, entry.offset, TABLE_OWNER,
                               "an entry", "is out of order: the table is not sorted");
        previous_start = entry.start;
        check_entry_target(program, entry, &fde_index);
    }
}

/* Identical code folding can leave several FDEs for one function, and any of them will do. */
static bool are_interchangeable(const Fde *left, const Fde *right)
{
    return left->start == right->start && left->end == right->end && !left->lsda == !right->lsda;
}

static void check_overlap(const Diagnostics *notes, const Program *program, const Fde *fde)
{
    const GArray *fdes = program->fdes.sorted;
    const Fde *next = fde + 1;
    if (next == &g_array_index(fdes, Fde, fdes->len) || next->start >= fde->end)
        return;
    if (are_interchangeable(fde, next))
        report_conflict(notes, program, fde, "has a duplicate", next);
    else
        report_conflict(&program->image->diagnostics, program, fde, "overlaps another", next);
}

/* Returns false after reporting that the search for `address` does not lead to `fde`. */
static bool check_search_result(Program *program, const Fde *fde, uint64_t address,
                                SearchEntry *entry)
{
    const Diagnostics *errors = &program->image->diagnostics;
    bool has_entry = search_table_find(&program->fdes.search_table, address, entry);
    if (has_entry && entry->fde == fde_get_record_address(fde))
        return true;
    Fde found;
    if (!has_entry || entry->start < fde->start ||
        !eh_frame_read_fde_at(&program->fdes, program->image, entry->fde, &found) ||
        found.start != entry->start)
        report_fde(errors, program, fde, "is not found in the search table", "");
    else if (found.start == found.end)
        report_conflict(errors, program, fde, "is hidden in the search table by one of length 0",
                        &found);
    return false; /* check_overlap reports any other FDE that starts within `fde` */
}

void check_fde_lookup(const Diagnostics *notes, Program *program, const Fde *fde)
{
    const SearchTable *table = &program->fdes.search_table;
    check_overlap(notes, program, fde);
    SearchEntry entry;
    if (!table->is_searchable || !check_search_result(program, fde, fde->start, &entry))
        return;
    if (entry.index + 1 < table->entry_count &&
        search_table_get_entry(table, entry.index + 1).start < fde->end &&
        !check_search_result(program, fde, fde->end - 1, &(SearchEntry){}))
        return;
    SearchEntry previous =
        entry.index ? search_table_get_entry(table, entry.index - 1) : (SearchEntry){};
    Fde other;
    if (previous.start == fde->start &&
        eh_frame_read_fde_at(&program->fdes, program->image, previous.fde, &other) &&
        other.start == other.end)
        report_conflict(notes, program, fde,
                        "would be hidden, in the other order, by one of length 0", &other);
}
