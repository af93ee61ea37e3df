/* Properties of an object with gcc's IR that are harmless until it is merged with annotated IR. */
#ifndef ZCX_GCC_HAZARDS_H
#define ZCX_GCC_HAZARDS_H

#include <glib.h>

typedef struct {
    /* gcc infers that its functions cannot throw, so their callers would lose their handlers. */
    bool lacks_exceptions;
    /* It has a variable-length array, which gcc does not free on a throw out of its function. */
    bool leaks_arrays;
} GccHazards;

GccHazards find_gcc_hazards(GBytes *object);

#endif
