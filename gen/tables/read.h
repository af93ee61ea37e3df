/* Reads the call sites and landing pads of the compiler's own LSDA, and the placeholders that each
 * catches. Anything unexpected is an error. */
#ifndef ZCX_READ_H
#define ZCX_READ_H

#include "gen/tables/assembly.h"
#include "gen/tables/table.h"

typedef struct {
    const Assembly *assembly;
    const Placeholders *placeholders;
    GHashTable *placeholder_data; /* collects the labels of the data that only these tables use */
    bool may_have_inlined_arrays; /* see Rewrite */
} TableSource;

/* Fills in table->call_sites from the lines at table->label, and sets `first` and `end` to their
 * range. Returns nullptr, or an error message. The caller clears `table` in either case. */
const char *table_read(const TableSource *source, Table *table, unsigned *first, unsigned *end);

#endif
