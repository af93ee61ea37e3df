/* Reads a module's symbol table from its file. dladdr finds only exported names, and libunwind 1.6
 * miscomputes the load address of a file that lld has linked. */
#ifndef ZCX_SYMBOL_TABLE_H
#define ZCX_SYMBOL_TABLE_H

#include <link.h>
#include <stddef.h>

/* Copies the name of the function at `address` in `module`, truncated to `name_size` bytes. Returns
 * the function's start, or 0 if no symbol covers `address`. */
uintptr_t symbol_table_find_function(const struct link_map *module, uintptr_t address, char *name,
                                     size_t name_size);

#endif
