/* The bytes of one function's CIE, FDE or LSDA, divided into named fields. */
#ifndef ZCX_INSPECTOR_LAYOUT_H
#define ZCX_INSPECTOR_LAYOUT_H

#include "gen/inspector/model/exception_table.h"

typedef enum { LAYOUT_CIE, LAYOUT_FDE, LAYOUT_LSDA, LAYOUT_COUNT } LayoutKind;

typedef struct {
    size_t offset; /* from Layout.address */
    size_t size;
    size_t record_offset; /* of the call site, action record or entry that contains it */
    const char *subtable; /* the part of the LSDA that this field starts, or nullptr */
    const char *name;
    const char *encoding;
    size_t value_offset; /* in Layout.values */
} Field;

typedef struct {
    char *title;
    uint64_t address;
    const uint8_t *stored;
    GArray *fields;  /* of Field: in order, with no gap between them */
    GString *values; /* the value of each field with its description, null-terminated */
} Layout;

[[nodiscard]] Layout layout_read(const ExceptionTable *table, LayoutKind kind);
void layout_clear(Layout *layout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Layout, layout_clear)

static inline const char *layout_get_value(const Layout *layout, const Field *field)
{
    return layout->values->str + field->value_offset;
}

/* Appends `size` bytes from `offset` in `layout` to `text`, in hexadecimal and unrelocated, with
 * `separator` between them. */
void layout_append_bytes(GString *text, const Layout *layout, size_t offset, size_t size,
                         const char *separator);

#endif
