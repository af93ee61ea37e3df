/* Symbols, indexed by address. An undefined symbol is assigned an address above the sections, so
 * that a relocated pointer to it resolves like any other. */
#ifndef ZCX_INSPECTOR_SYMBOLS_H
#define ZCX_INSPECTOR_SYMBOLS_H

#include "gen/inspector/elf/image.h"

typedef struct {
    uint64_t address;
    uint64_t size;
    const char *name;    /* mangled, without a version */
    uint32_t file_index; /* of the STT_FILE symbol that a local symbol follows; else 0 */
    bool is_function;
    bool is_local;
} Symbol;

typedef struct {
    GArray *sorted; /* of Symbol, by address; the preferred alias comes first */
    GStringChunk *names;
} SymbolIndex;

/* `debug_image` is the separate debug file, or nullptr. */
[[nodiscard]] SymbolIndex symbols_read(const Image *image, const Image *debug_image);
void symbols_free(SymbolIndex *symbols);

/* Sets `*address` to the value of symbol `index` of `table` in relocations. Returns false if
 * `index` is out of range. */
bool symbols_resolve(const Image *image, const Section *table, size_t index, uint64_t *address);

/* These return the preferred symbol that starts at `address`, and then its aliases; nullptr after
 * the last. */
const Symbol *symbols_find(const SymbolIndex *symbols, uint64_t address);
const Symbol *symbols_get_next_alias(const SymbolIndex *symbols, const Symbol *symbol);

#endif
