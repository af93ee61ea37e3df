/* Pairs the functions of two builds, and compares their exception tables. */
#ifndef ZCX_INSPECTOR_COMPARISON_H
#define ZCX_INSPECTOR_COMPARISON_H

#include "gen/inspector/model/table_summary.h"

typedef enum { BUILD_OLD, BUILD_NEW, BUILD_COUNT } Build;

/* One function of the source in one build: its fragments and clones, and any others of its name. */
typedef struct {
    char
        *symbol; /* without the suffix of a fragment or a clone; nullptr for all without a symbol */
    bool is_ada;
    TableSummary summary;
} ComparedFunction;

typedef struct {
    char *name;                                  /* nullptr for the functions without a symbol */
    const ComparedFunction *builds[BUILD_COUNT]; /* nullptr where the function is absent */
    bool changes_handlers;                       /* it is in both builds, with different handlers */
} FunctionChange;

typedef struct {
    uint64_t totals[BUILD_COUNT][COUNT_KINDS];
    GArray *changes; /* of FunctionChange: those of handlers first, then by the change in bytes */
    unsigned unchanged_count; /* of the functions that have a table */
    GPtrArray *functions;     /* owns each ComparedFunction */
} Comparison;

/* Compares the selected `fdes` of each of `programs`. */
[[nodiscard]] Comparison comparison_new(Program *const programs[BUILD_COUNT],
                                        const GPtrArray *const fdes[BUILD_COUNT]);
void comparison_clear(Comparison *comparison);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Comparison, comparison_clear)

/* Returns an empty summary if the function is absent from `build`. */
const TableSummary *change_get_summary(const FunctionChange *change, Build build);
int64_t change_get_difference(const FunctionChange *change, CountKind kind);

#endif
