/* From preprocessed, annotated C to preprocessed Objective-C with the same meaning. */
#ifndef ZCX_LOWERING_H
#define ZCX_LOWERING_H

#include "gen/common/placeholder.h"
#include "gen/lowering/ast/ast.h"

typedef struct {
    Source *source; /* its `errors` are empty on success */
    TranslationUnit *unit;
    GString *text;      /* nullptr if the file needs no lowering, or has errors */
    GString *changes;   /* only the changed functions, for --zcx-verbose */
    GPtrArray *renamed; /* for rename_words */
    Placeholders placeholders;
    const char *standard_option; /* the -std option that selects the source's dialect */
} Lowering;

/* Runs of gcc's C front end on preprocessed text, for the files that use _Atomic. */
typedef struct {
    /* Returns the compiler's messages. */
    GString *(*check_syntax)(const GString *text, const void *context);
    /* Sets `dumps` to the GIMPLE of `texts`, with source lines. Returns nullptr, or the messages of
     * a failed run. */
    GString *(*dump_gimple)(GString *const texts[2], GString *dumps[2], const void *context);
    const void *context;
} FrontEnd;

/* `text` must end in a NUL and outlive the result. If its only annotations are specifiers on
 * declarations, it needs no lowering provided `has_source`, since it can then be preprocessed again
 * without them. */
Lowering *lower_source(const char *text, size_t length, const char *path, bool has_source,
                       const FrontEnd *front_end);

/* The unit as preprocessed plain C, for diagnostics only: cleanups stand at the exits, handlers are
 * unreachable, and each return statement is as the user wrote it. Requires lowering->text. */
GString *lowering_emit_plain_c(const Lowering *lowering);

/* Replaces lowering->text with one whose IR can be merged with that of other files, and sets
 * placeholders.unit_id. Does neither if only the file's finished code is sure to be correct. */
void lowering_prepare_for_lto(Lowering *lowering);

void lowering_free(Lowering *lowering);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lowering, lowering_free)

#endif
