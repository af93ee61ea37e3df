/* The objects in an input of the linker. libelf cannot read thin archives, which Meson makes. */
#ifndef ZCX_ARCHIVE_H
#define ZCX_ARCHIVE_H

#include <glib.h>

typedef struct {
    char *name; /* nullptr if the file is no archive */
    GBytes *contents;
} Member;

/* An empty array that owns the fields of each Member. */
GArray *create_members(void);

/* The members of a System V archive, or else the whole file as one. What cannot be read is left
 * out, and `is_complete` then becomes false. */
GArray *read_members(const char *path, bool *is_complete);

/* An archive without a symbol index, which lld does not need. */
GString *format_archive(const GArray *members);

#endif
