/* .eh_frame: an FDE for each function, or part of one, and the CIEs that FDEs share. The CIE names
 * the personality routine, and the FDE points at the LSDA. Linux Standard Base, Core, 10.6. */
#ifndef ZCX_INSPECTOR_EH_FRAME_H
#define ZCX_INSPECTOR_EH_FRAME_H

#include "gen/inspector/dwarf/search_table.h"
#include "personality/lsda/reader.h"

typedef struct {
    const Section *section;
    size_t offset;
    size_t size;
    uint64_t personality; /* the routine's address; 0 if absent or unreadable */
    bool has_personality;
    bool has_augmentation_data;
    uint8_t address_encoding;
    uint8_t lsda_encoding;
} Cie;

typedef struct {
    const Cie *cie;
    size_t offset;
    size_t size;
    uint64_t start;
    uint64_t end;
    uint64_t lsda;        /* the LSDA's address; 0 for none */
    bool starts_in_frame; /* its first instruction already has a stack frame, so it is a fragment */
} Fde;

typedef struct {
    GArray *sorted;   /* of Fde, by start address */
    GHashTable *cies; /* maps a pointer into Section.bytes to its Cie */
    SearchTable search_table;
} FdeIndex;

static inline uint64_t fde_get_record_address(const Fde *fde)
{
    return fde->cie->section->header.sh_addr + fde->offset;
}

/* Reads every .eh_frame section of `image`. An invalid record is reported and skipped. So is,
 * without a report, an FDE of length 0 or one that BOLT has replaced. */
[[nodiscard]] FdeIndex eh_frame_read(const Image *image);
void eh_frame_free(FdeIndex *fdes);

/* Decodes the record at `address` into `*fde`, whether or not `fdes` lists it. Returns false if it
 * is not a valid FDE. */
[[nodiscard]] bool eh_frame_read_fde_at(FdeIndex *fdes, const Image *image, uint64_t address,
                                        Fde *fde);

/* Returns false if the search table has no entry that starts where `fde` does and covers `address`,
 * or leads an unwinder to another. */
bool eh_frame_is_reachable(FdeIndex *fdes, const Image *image, const Fde *fde, uint64_t address);

/* Returns the first FDE that ends after `address`, or nullptr. */
const Fde *eh_frame_find_next(const FdeIndex *fdes, uint64_t address);

/* Returns the FDE that covers `address`, or nullptr. */
const Fde *eh_frame_find(const FdeIndex *fdes, uint64_t address);

/* These decode a record again, passing each field to `observer`, and return the reader's final
 * state. */
Lsda eh_frame_observe_cie(const Image *image, const Cie *cie, const LsdaObserver *observer);
Lsda eh_frame_observe_fde(const Image *image, const Fde *fde, const LsdaObserver *observer);

#endif
