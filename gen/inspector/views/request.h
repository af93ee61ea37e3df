/* The input of a view: the program, the selected functions and the output stream. */
#ifndef ZCX_INSPECTOR_REQUEST_H
#define ZCX_INSPECTOR_REQUEST_H

#include <stdio.h>

#include "gen/inspector/model/program.h"

/* The terminal escape sequence for each kind of text, or nullptr. */
typedef struct {
    const char *heading;
    const char *muted;
    const char *handler;
    const char *cleanup;
    const char *error;
} ColourScheme;

extern const ColourScheme terminal_colours, no_colours;

typedef struct {
    Program *program;
    GPtrArray *fdes;    /* the selected functions, with or without an LSDA */
    bool is_whole_file; /* no FUNCTION was given */
    FILE *out;
    const ColourScheme *colours;
    bool lists_all; /* --all */
} ViewRequest;

/* Returns the next selected FDE that has an LSDA, or nullptr. Start with `*index` = 0. */
static inline const Fde *request_get_next_fde(const ViewRequest *request, unsigned *index)
{
    while (*index < request->fdes->len) {
        const Fde *fde = g_ptr_array_index(request->fdes, (*index)++);
        if (fde->lsda)
            return fde;
    }
    return nullptr;
}

#endif
