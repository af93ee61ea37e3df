/* One function part's exception table, with its addresses still the assembler's labels. */
#ifndef ZCX_TABLE_H
#define ZCX_TABLE_H

#include <glib.h>
#include <stdint.h>

#include "gen/common/placeholder.h"

typedef enum {
    ACTION_COMPILER_CLEANUP, /* a cleanup attribute, which has no selector */
    ACTION_CLEANUP,
    ACTION_FREE_ARRAY,
    ACTION_CATCH,
    ACTION_SPEC,
} ActionKind;

typedef struct {
    ActionKind kind;
    int selector;           /* the landing pad tests this value, so it cannot change */
    const char *descriptor; /* the symbol of a caught type */
    const SpecifiedTypes *spec;
} Action;

typedef struct {
    char *start;
    char *length;
    char *landing_pad; /* nullptr for none */
    GArray *actions;   /* of Action, innermost first */
} CallSite;

typedef struct {
    const char *label;
    const char *function;
    const char *comment; /* the assembler's comment prefix */
    GArray *call_sites;
    bool covers_faults;
    bool has_far_types; /* the large code model needs eight bytes for an entry */
} Table;

/* An empty array that owns the members of each CallSite. */
GArray *create_call_sites(void);
void table_clear(Table *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Table, table_clear)

/* Drops the actions that can have no effect. Returns false if no landing pad is left. */
bool table_simplify(Table *table);

/* Appends the LSDA as assembly, with a comment on every field. */
void table_write(const Table *table, GString *out);

#endif
