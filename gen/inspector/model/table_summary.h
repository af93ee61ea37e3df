/* What the exception tables of one or more functions hold, in terms that do not depend on
 * addresses. */
#ifndef ZCX_INSPECTOR_TABLE_SUMMARY_H
#define ZCX_INSPECTOR_TABLE_SUMMARY_H

#include "gen/inspector/model/exception_table.h"
#include "gen/inspector/model/functions.h"

typedef enum {
    COUNT_TABLE_BYTES,
    COUNT_HANDLERS, /* the distinct catch clauses and specifications of a function */
    COUNT_CLEANUPS, /* the landing pads that run a cleanup */
    COUNT_LANDING_PADS,
    COUNT_CALL_SITES,
    COUNT_TABLES,
    COUNT_KINDS,
} CountKind;

/* All zero for no tables. */
typedef struct {
    uint64_t counts[COUNT_KINDS];
    GPtrArray *handlers; /* sorted interned strings, such as "catch int"; nullptr for none */
    bool is_damaged;
} TableSummary;

/* Decodes the tables of all fragments of `function`, and adds them to `summary`. */
void summary_add_function(TableSummary *summary, Program *program, const Function *function);

void summary_merge(TableSummary *summary, const TableSummary *source);

bool summary_has_handler(const TableSummary *summary, const char *handler);
void summary_clear(TableSummary *summary);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TableSummary, summary_clear)

#endif
