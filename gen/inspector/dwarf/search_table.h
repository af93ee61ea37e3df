/* .eh_frame_hdr: the sorted table in which an unwinder looks up the FDE for an address. Linux
 * Standard Base, Core, 10.6.2. */
#ifndef ZCX_INSPECTOR_SEARCH_TABLE_H
#define ZCX_INSPECTOR_SEARCH_TABLE_H

#include "gen/inspector/elf/image.h"
#include "personality/lsda/reader.h"

typedef struct {
    const Section *section; /* the one that holds the table; nullptr if there is none */
    size_t offset;          /* of the header in `section` */
    size_t entries_offset;  /* of the first entry in `section` */
    size_t entry_count;
    bool has_segment;   /* the file has PT_GNU_EH_FRAME */
    bool is_searchable; /* otherwise unwinders read .eh_frame from its start, or fail */
    LsdaError error;    /* in the header, from `offset` */
} SearchTable;

typedef struct {
    size_t index;
    size_t offset;  /* in SearchTable.section */
    uint64_t start; /* of the function */
    uint64_t fde;   /* the address of the record */
} SearchEntry;

/* Finds the table as an unwinder does, through PT_GNU_EH_FRAME. */
SearchTable search_table_read(const Image *image);

SearchEntry search_table_get_entry(const SearchTable *table, size_t index);

/* The binary search of libgcc and of both libunwinds: in a sorted table, it selects the last entry
 * that starts at or below `address`, and tries no other. Returns false if there is none. */
[[nodiscard]] bool search_table_find(const SearchTable *table, uint64_t address,
                                     SearchEntry *entry);

/* Returns whether several entries start at `address`. */
bool search_table_has_duplicates(const SearchTable *table, uint64_t address);

#endif
