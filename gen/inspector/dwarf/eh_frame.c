/* libdwarf lists the FDEs, but returns their exception fields as raw bytes. Those use the LSDA's
 * pointer encodings, so the LSDA reader decodes them, and records the offset and name of an invalid
 * field. */
#include "gen/inspector/dwarf/eh_frame.h"

#include <stdckdint.h>
#include <string.h>

#include "gen/inspector/dwarf/session.h"
#include "gen/inspector/elf/binary_search.h"
#include "gen/inspector/elf/radix_sort.h"

constexpr uint8_t RECORD_ALIGNMENT = 4;
constexpr uint8_t CFA_OPCODE_MASK = 0xc0;
constexpr size_t MAX_AUGMENTATION_LENGTH = 8;

/* The state of reading one CIE or FDE. `cursor`, `id_offset` and the offsets in `reader` are
 * relative to `start`, the record's offset in `section`. */
typedef struct {
    const Image *image;
    const Section *section;
    size_t start;
    Lsda reader;
    size_t cursor;
    size_t id_offset;
    uint64_t id; /* 0 in a CIE; in an FDE, the distance from this field back to its CIE */
} Record;

static bool is_record_valid(const Record *record)
{
    return !record->reader.error.problem;
}

static uint8_t read_byte(Record *record, const char *field)
{
    return lsda_read_byte(&record->reader, &record->cursor, field);
}

static uint64_t read_value(Record *record, uint8_t encoding, const char *field)
{
    return lsda_read_pointer(&record->reader, &record->cursor, encoding, field);
}

static uint64_t read_address(Record *record, uint8_t encoding, const char *field)
{
    if (encoding == LSDA_OMITTED)
        return 0;
    return image_resolve_indirect(record->image, read_value(record, encoding, field), encoding);
}

static Record open_record(const Image *image, const Section *section, size_t start,
                          const LsdaObserver *observer)
{
    Record record = {.image = image,
                     .section = section,
                     .start = start,
                     .reader = {.bytes = section->bytes + start,
                                .size = section->size - start,
                                .address = section->header.sh_addr + start,
                                .observer = observer}};
    uint64_t length = read_value(&record, LSDA_UDATA4, "length");
    if (length == UINT32_MAX)
        length = read_value(&record, LSDA_UDATA8, "length");
    if (length > record.reader.size - record.cursor)
        lsda_set_error(&record.reader, 0, "length", "reaches past the end of the section");
    else if (length < sizeof(uint32_t))
        lsda_set_error(&record.reader, 0, "length", "is too small");
    else
        record.reader.size = record.cursor + length;
    record.id_offset = record.cursor;
    record.id = read_value(&record, LSDA_UDATA4, "CIE pointer");
    return record;
}

static void read_augmentation_length(Record *record)
{
    size_t start = record->cursor;
    uint64_t length = read_value(record, LSDA_ULEB128, "augmentation length");
    if (length > record->reader.size - record->cursor)
        lsda_set_error(&record->reader, start, "augmentation length",
                       "reaches past the end of the record");
}

static uint8_t read_encoding(Record *record, const char *field)
{
    uint8_t encoding = read_byte(record, field);
    unsigned form = encoding & LSDA_FORM_MASK;
    if (encoding != LSDA_OMITTED &&
        ((encoding & LSDA_RELATION_MASK) > LSDA_PC_RELATIVE ||
         (!lsda_get_encoded_width(form) && form != LSDA_ULEB128 && form != LSDA_SLEB128)))
        lsda_set_error(&record->reader, record->cursor - 1, field, "is unknown");
    return encoding;
}

/* Reads the augmentation data that the character at `letter_offset` in the augmentation string
 * declares. */
static void read_augmentation_item(Record *record, Cie *cie, size_t letter_offset)
{
    uint8_t letter = record->reader.bytes[letter_offset];
    if (letter == 'z' && !cie->has_augmentation_data) {
        cie->has_augmentation_data = true;
        read_augmentation_length(record);
    } else if (!cie->has_augmentation_data || !strchr("PLRSBG", letter)) {
        lsda_set_error(&record->reader, letter_offset, "augmentation", "has an unknown letter");
    } else if (letter == 'P') {
        uint8_t encoding = read_encoding(record, "personality encoding");
        cie->has_personality = encoding != LSDA_OMITTED;
        cie->personality = read_address(record, encoding, "personality");
    } else if (letter == 'L') {
        cie->lsda_encoding = read_encoding(record, "LSDA encoding");
    } else if (letter == 'R') {
        cie->address_encoding = read_encoding(record, "address encoding");
    }
}

static Cie read_cie(Record *record)
{
    Cie cie = {record->section, record->start, record->reader.size, .lsda_encoding = LSDA_OMITTED};
    uint8_t version = read_byte(record, "version");
    if (version != 1 && version != 3 && version != 4)
        lsda_set_error(&record->reader, record->cursor - 1, "version", "is unknown");
    size_t letter_offset = record->cursor;
    while (read_byte(record, "augmentation"))
        if (record->cursor - letter_offset > MAX_AUGMENTATION_LENGTH)
            lsda_set_error(&record->reader, letter_offset, "augmentation", "is not terminated");
    if (version == 4) {
        read_byte(record, "address size");
        read_byte(record, "segment size");
    }
    read_value(record, LSDA_ULEB128, "code alignment");
    read_value(record, LSDA_SLEB128, "data alignment");
    if (version == 1)
        read_byte(record, "return-address register");
    else
        read_value(record, LSDA_ULEB128, "return-address register");
    for (; is_record_valid(record) && record->reader.bytes[letter_offset]; letter_offset++)
        read_augmentation_item(record, &cie, letter_offset);
    return cie;
}

/* Returns whether the call-frame instructions at `offset` change the CFA or save a register
 * before they advance the location. A function's entry has the CIE's rules. */
static bool starts_with_frame_rule(const Record *record, size_t offset)
{
    if (offset >= record->reader.size)
        return false;
    uint8_t opcode = record->reader.bytes[offset];
    return opcode == DW_CFA_def_cfa || opcode == DW_CFA_def_cfa_offset ||
           opcode == DW_CFA_def_cfa_register || opcode == DW_CFA_def_cfa_expression ||
           (opcode & CFA_OPCODE_MASK) == DW_CFA_offset;
}

static Fde read_fde(Record *record, const Cie *cie)
{
    Fde fde = {.cie = cie, .offset = record->start, .size = record->reader.size};
    size_t start_offset = record->cursor;
    fde.start = read_address(record, cie->address_encoding, "function start");
    size_t length_offset = record->cursor;
    uint64_t length = read_value(record, cie->address_encoding & LSDA_FORM_MASK, "function length");
    bool overflows = ckd_add(&fde.end, fde.start, length);
    if (cie->has_augmentation_data)
        read_augmentation_length(record);
    size_t lsda_offset = record->cursor;
    fde.lsda = read_address(record, cie->lsda_encoding, "LSDA pointer");
    fde.starts_in_frame = starts_with_frame_rule(record, record->cursor);
    if (!fde.start || !length)
        return fde; /* a discarded or empty function */

    const Section *code = image_find_section_at(record->image, fde.start);
    if (!code || !section_is_code(code))
        lsda_set_error(&record->reader, start_offset, "function start", "lies outside the code");
    else if (overflows || !image_find_section_at(record->image, fde.end - 1))
        lsda_set_error(&record->reader, length_offset, "function length",
                       "reaches past the end of the code");
    else if (fde.lsda && !image_read(record->image, fde.lsda, &(uint8_t){0}, 1))
        lsda_set_error(&record->reader, lsda_offset, "LSDA pointer", "points outside the file");
    return fde;
}

/* Returns the CIE that `record` is or refers to, or nullptr on an error. An invalid CIE replaces
 * `*record`, so that the error is reported against the CIE. */
static const Cie *find_cie(FdeIndex *fdes, Record *record)
{
    if (!is_record_valid(record))
        return nullptr;
    size_t id_section_offset = record->start + record->id_offset;
    if (record->id > id_section_offset) {
        lsda_set_error(&record->reader, record->id_offset, "CIE pointer",
                       "points outside the section");
        return nullptr;
    }
    size_t offset = record->id ? id_section_offset - record->id : record->start;
    Cie *cie = g_hash_table_lookup(fdes->cies, record->section->bytes + offset);
    if (cie && cie->section == record->section)
        return cie;
    Record cie_record = open_record(record->image, record->section, offset, nullptr);
    if (cie || !is_record_valid(&cie_record) || cie_record.id) {
        lsda_set_error(&record->reader, record->id_offset, "CIE pointer",
                       "does not point at a CIE");
        return nullptr;
    }
    Cie parsed = read_cie(&cie_record);
    if (!is_record_valid(&cie_record)) {
        *record = cie_record;
        return nullptr;
    }
    cie = g_memdup2(&parsed, sizeof parsed);
    g_hash_table_insert(fdes->cies, record->section->bytes + offset, cie);
    return cie;
}

/* Reads the CIE or FDE at `offset`, and adds it to `fdes` if it is valid. */
static Record add_record(FdeIndex *fdes, const Image *image, const Section *section, size_t offset)
{
    Record record = open_record(image, section, offset, nullptr);
    const Cie *cie = find_cie(fdes, &record);
    if (cie && record.id) {
        Fde fde = read_fde(&record, cie);
        if (is_record_valid(&record) && fde.start && fde.start != fde.end)
            g_array_append_val(fdes->sorted, fde);
    }
    return record;
}

bool eh_frame_read_fde_at(FdeIndex *fdes, const Image *image, uint64_t address, Fde *fde)
{
    const Section *section = image_find_section_at(image, address);
    if (!section || address - section->header.sh_addr >= section->size)
        return false;
    Record record = open_record(image, section, address - section->header.sh_addr, nullptr);
    const Cie *cie = record.id ? find_cie(fdes, &record) : nullptr;
    if (cie)
        *fde = read_fde(&record, cie);
    return cie && is_record_valid(&record);
}

bool eh_frame_is_reachable(FdeIndex *fdes, const Image *image, const Fde *fde, uint64_t address)
{
    SearchEntry entry;
    Fde found;
    return !fdes->search_table.is_searchable ||
           (search_table_find(&fdes->search_table, address, &entry) && entry.start == fde->start &&
            eh_frame_read_fde_at(fdes, image, entry.fde, &found) && address < found.end);
}

/* A record length of zero terminates the section. */
static bool is_terminator(const Section *section, size_t offset)
{
    static const uint8_t zero[sizeof(uint32_t)];
    return memcmp(section->bytes + offset, zero, MIN(section->size - offset, sizeof zero)) == 0;
}

/* Adds the FDEs that libdwarf lists. Returns false if one is invalid, or if bytes remain after the
 * last. */
static bool add_libdwarf_records(FdeIndex *fdes, const Image *image, const Section *section)
{
    DwarfSession session;
    /* libdwarf spends half its time on a warning for each record whose size is not a multiple of a
     * pointer's. Only the records' offsets are taken from it, and the size does not affect
     * those. */
    if (!dwarf_session_open(&session, &section, 1, RECORD_ALIGNMENT))
        return false;
    Dwarf_Cie *dwarf_cies;
    Dwarf_Fde *dwarf_fdes;
    Dwarf_Signed cie_count, fde_count;
    size_t end = 0;
    bool is_valid = dwarf_get_fde_list_eh(session.debug, &dwarf_cies, &cie_count, &dwarf_fdes,
                                          &fde_count, &session.error) == DW_DLV_OK;
    if (is_valid) {
        for (Dwarf_Signed i = 0; is_valid && i < fde_count; i++) {
            Dwarf_Off offset = 0;
            dwarf_get_fde_range(dwarf_fdes[i], nullptr, nullptr, nullptr, nullptr, nullptr, nullptr,
                                &offset, &session.error);
            Record record = add_record(fdes, image, section, offset);
            is_valid = is_record_valid(&record);
            end = MAX(end, offset + record.reader.size);
        }
        dwarf_dealloc_fde_cie_list(session.debug, dwarf_cies, cie_count, dwarf_fdes, fde_count);
    }
    dwarf_session_close(&session);
    return is_valid && section->size - end <= sizeof(uint32_t) && is_terminator(section, end);
}

static void report_record_error(const Record *record)
{
    const LsdaError *error = &record->reader.error;
    const char *owner = record->id ? "FDE" : error->offset ? "CIE" : "CIE or FDE";
    image_report_field(record->image, record->section, record->start + error->offset, owner,
                       error->field, error->problem);
}

/* libdwarf rejects the whole section at its first error, and does not give the offset. This follows
 * the record lengths instead, and after an invalid record tries each aligned offset for the next
 * valid one. */
static void recover_records(FdeIndex *fdes, const Image *image, const Section *section)
{
    Record previous = {};
    for (size_t offset = 0; offset < section->size;
         offset = previous.start + previous.reader.size) {
        Record expected = add_record(fdes, image, section, offset), found = expected;
        size_t next = previous.section ? previous.start : 0;
        while (!is_record_valid(&found) && (next += RECORD_ALIGNMENT) < section->size)
            found = add_record(fdes, image, section, next);

        if (!is_record_valid(&expected) && is_record_valid(&found) && found.start < offset) {
            lsda_set_error(&previous.reader, 0, "length", "overlaps the next record");
            report_record_error(&previous);
        } else if (!is_record_valid(&expected) &&
                   (is_record_valid(&found) || !is_terminator(section, offset))) {
            report_record_error(&expected);
        }
        if (!is_record_valid(&found))
            return;
        previous = found;
    }
}

static uint64_t get_fde_start(const void *fde)
{
    return ((const Fde *)fde)->start;
}

static bool is_selected_by_search(const FdeIndex *fdes, const Fde *fde)
{
    SearchEntry entry;
    return search_table_find(&fdes->search_table, fde->start, &entry) &&
           entry.fde == fde_get_record_address(fde);
}

/* When BOLT rewrites a function in place, the old FDE stays in .eh_frame, and its LSDA may have
 * been overwritten. The search table lists only the new one. */
static void remove_replaced_fdes(FdeIndex *fdes)
{
    Fde *sorted = (Fde *)fdes->sorted->data;
    unsigned kept_count = 0;
    for (unsigned first = 0, end; first < fdes->sorted->len; first = end) {
        for (end = first + 1; end < fdes->sorted->len && sorted[end].start == sorted[first].start;)
            end++;
        unsigned selected = first;
        bool has_one_entry = end - first > 1 &&
                             !search_table_has_duplicates(&fdes->search_table, sorted[first].start);
        while (has_one_entry && selected < end && !is_selected_by_search(fdes, &sorted[selected]))
            selected++;
        for (unsigned i = first; i < end; i++)
            if (!has_one_entry || selected == end || i == selected)
                sorted[kept_count++] = sorted[i];
    }
    g_array_set_size(fdes->sorted, kept_count);
}

FdeIndex eh_frame_read(const Image *image)
{
    FdeIndex fdes = {g_array_new(false, false, sizeof(Fde)),
                     g_hash_table_new_full(nullptr, nullptr, nullptr, g_free),
                     search_table_read(image)};
    const Section *section;
    for (size_t i = 0; (section = image_get_section(image, i)); i++) {
        unsigned previous_count = fdes.sorted->len;
        if (g_str_equal(section->name, ".eh_frame") && section->size &&
            !add_libdwarf_records(&fdes, image, section)) {
            g_array_set_size(fdes.sorted, previous_count);
            recover_records(&fdes, image, section);
        }
    }
    sort_by_key(fdes.sorted, get_fde_start);
    remove_replaced_fdes(&fdes);
    return fdes;
}

void eh_frame_free(FdeIndex *fdes)
{
    g_array_unref(fdes->sorted);
    g_hash_table_unref(fdes->cies);
}

const Fde *eh_frame_find_next(const FdeIndex *fdes, uint64_t address)
{
    const GArray *sorted = fdes->sorted;
    size_t index = count_keys_up_to(sorted->data, sorted->len, sizeof(Fde), get_fde_start, address);
    if (index && address < g_array_index(sorted, Fde, index - 1).end)
        index--;
    return index < sorted->len ? &g_array_index(sorted, Fde, index) : nullptr;
}

const Fde *eh_frame_find(const FdeIndex *fdes, uint64_t address)
{
    const Fde *fde = eh_frame_find_next(fdes, address);
    return fde && fde->start <= address ? fde : nullptr;
}

Lsda eh_frame_observe_cie(const Image *image, const Cie *cie, const LsdaObserver *observer)
{
    Record record = open_record(image, cie->section, cie->offset, observer);
    read_cie(&record);
    return record.reader;
}

Lsda eh_frame_observe_fde(const Image *image, const Fde *fde, const LsdaObserver *observer)
{
    Record record = open_record(image, fde->cie->section, fde->offset, observer);
    read_fde(&record, fde->cie);
    return record.reader;
}
