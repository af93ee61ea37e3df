/* The errors or notes for an inspected file. Decoding continues after one, so that the valid parts
 * are still shown. */
#ifndef ZCX_INSPECTOR_DIAGNOSTICS_H
#define ZCX_INSPECTOR_DIAGNOSTICS_H

#include <glib.h>
#include <inttypes.h>

/* The GError domain of the errors that end a run, such as a file that is not ELF. */
#define INSPECTOR_ERROR g_quark_from_static_string("zcx-lsda")

typedef struct {
    uint64_t offset;  /* in the file */
    const char *kind; /* interned; the part of the message that does not depend on the location */
    char *message;    /* printable; starts with the offset */
    const char *description; /* `message` after the offset */
} Diagnostic;

typedef struct {
    GArray *list;         /* of Diagnostic, in the order of reporting */
    GHashTable *messages; /* the set of the messages in `list` */
} Diagnostics;

[[nodiscard]] Diagnostics diagnostics_new(void);
void diagnostics_free(Diagnostics *diagnostics);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Diagnostics, diagnostics_free)

/* Records a message for the file offset `offset`, unless it is a duplicate. `kind` must hold no
 * text from the file. */
[[gnu::format(printf, 4, 5)]] void diagnostics_add(const Diagnostics *diagnostics, uint64_t offset,
                                                   const char *kind, const char *format, ...);

/* Returns a GPtrArray of Diagnostic for each kind, in the order of their first reports. */
[[nodiscard]] GPtrArray *diagnostics_group_by_kind(const Diagnostics *diagnostics);

static inline const Diagnostic *diagnostics_get(const Diagnostics *diagnostics, unsigned index)
{
    return &g_array_index(diagnostics->list, Diagnostic, index);
}

#endif
