/* Assembles the data directives of a generated table, so that no test needs an assembler. */
#ifndef ZCX_TEST_DATA_ASSEMBLER_H
#define ZCX_TEST_DATA_ASSEMBLER_H

#include <glib.h>

/* `symbols` maps each external name to its address. It gets the labels of `text` too, which is
 * assembled at address 0. */
GByteArray *assemble_data(const char *text, GHashTable *symbols);

#endif
