/* One function's LSDA, decoded with the personality routine's own reader, and validated. */
#ifndef ZCX_INSPECTOR_EXCEPTION_TABLE_H
#define ZCX_INSPECTOR_EXCEPTION_TABLE_H

#include "gen/inspector/model/program.h"

/* Call sites share action chains, and actions share type lists, so the decoded size can be cubic in
 * the encoded size. */
constexpr size_t TABLE_MAX_ENTRIES = 1 << 20;

/* All offsets in this file are relative to the start of the LSDA. */
typedef struct {
    size_t referrer;           /* of the field that holds the type index */
    size_t offset;             /* of the entry in the type table */
    const ExceptionType *type; /* nullptr for a null entry */
} TypeEntry;

typedef enum { ACTION_CLEANUP, ACTION_CATCH, ACTION_CATCH_ALL, ACTION_SPECIFICATION } ActionKind;

typedef struct {
    ActionKind kind;
    int64_t filter;
    size_t offset; /* of the action record; 0 for the implicit cleanup of a call site without one */
    TypeEntry caught;       /* for a positive filter */
    unsigned first_allowed; /* an index into ExceptionTable.allowed */
    unsigned allowed_count;
    size_t allowed_end; /* the offset of the zero that ends the list */
} Action;

typedef struct {
    LsdaCallSite entry;
    size_t offset;
    unsigned first_action; /* an index into ExceptionTable.actions */
    unsigned action_count;
    bool is_damaged;
} CallSite;

typedef struct {
    Program *program;
    const Fde *fde;
    const Section *section;
    const Personality *personality;
    Lsda lsda;
    size_t sites_end; /* the offset after the last call site */
    size_t next_lsda_offset;
    size_t size;     /* up to the last byte that is reachable from a call site */
    GArray *sites;   /* of CallSite */
    GArray *actions; /* of Action: the chains of all call sites, concatenated */
    GArray *allowed; /* of TypeEntry: the lists of all specifications, concatenated */
    bool is_damaged;
    bool reports_diagnostics;
} ExceptionTable;

/* Decodes the LSDA of `fde`, which must have one. If it is invalid, returns the readable part and
 * adds diagnostics to the image. */
[[nodiscard]] ExceptionTable table_read(Program *program, const Fde *fde);

/* The same, without diagnostics. `observer` receives each field, and may be nullptr. */
[[nodiscard]] ExceptionTable table_read_silently(Program *program, const Fde *fde,
                                                 const LsdaObserver *observer);

/* Appends the chain for `action`, a call site's action field, to table->actions. This and the next
 * two set table->lsda.error on invalid input. */
void table_read_chain(ExceptionTable *table, uint64_t action);

/* Decodes entry `index` of the type table. */
TypeEntry table_read_type(ExceptionTable *table, uint64_t index);

/* Decodes `filter`. For a specification, appends its types to table->allowed. */
Action table_read_action(ExceptionTable *table, int64_t filter);

/* Returns the bytes of the LSDA, without those that it shares with the LSDAs after it. */
size_t table_get_own_size(const ExceptionTable *table);

const char *get_type_entry_name(const TypeEntry *entry);

/* Appends "cleanup", "catch TYPE" or "allow only TYPES" to `text`. */
void format_action(GString *text, const ExceptionTable *table, const Action *action);

void table_clear(ExceptionTable *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ExceptionTable, table_clear)

static inline const CallSite *table_get_site(const ExceptionTable *table, unsigned index)
{
    return &g_array_index(table->sites, CallSite, index);
}

static inline const Action *table_get_action(const ExceptionTable *table, const CallSite *site,
                                             unsigned index)
{
    return &g_array_index(table->actions, Action, site->first_action + index);
}

static inline const TypeEntry *table_get_allowed_type(const ExceptionTable *table,
                                                      const Action *action, unsigned index)
{
    return &g_array_index(table->allowed, TypeEntry, action->first_allowed + index);
}

#endif
