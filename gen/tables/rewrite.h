/* Replaces the LSDAs in the Objective-C compiler's assembly, and removes its Objective-C
 * symbols. */
#ifndef ZCX_REWRITE_H
#define ZCX_REWRITE_H

#include "gen/common/placeholder.h"

typedef struct {
    const Placeholders *placeholders;
    bool has_tables;
    /* Restores the user's identifiers in `text`, in place. It may be nullptr. */
    void (*restore_names)(char *text, size_t length, const void *context);
    const void *context;
    /* At gcc's link. It can inline a function that does not free its variable-length array on a
     * throw. If a function that catches may have such an array, the rewrite fails. */
    bool may_have_inlined_arrays;
} Rewrite;

/* Modifies `text`, which must end in a NUL. For unrecognised assembly it returns nullptr, and sets
 * `error_message`, which the caller frees. */
GString *rewrite_assembly(char *text, size_t length, const Rewrite *rewrite, char **error_message);

#endif
