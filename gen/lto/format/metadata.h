/* What the table generator needs to know at the link about each annotated file. It is one line in
 * GVariant's text format, and a part of ir_section.h's format. */
#ifndef ZCX_METADATA_H
#define ZCX_METADATA_H

#include "gen/common/placeholder.h"

/* `declarations` replaces placeholders->declarations. The result ends in a newline. */
char *format_metadata(const Placeholders *placeholders, GHashTable *declarations, bool has_tables);

typedef struct {
    Placeholders placeholders; /* only `units` and `declarations` are set */
    bool has_tables;
} LinkMetadata;

/* Merges the `lines` of all files. Returns false if one is malformed. The caller clears `metadata`
 * in either case. */
bool parse_metadata(const char *lines, LinkMetadata *metadata);
void link_metadata_clear(LinkMetadata *metadata);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LinkMetadata, link_metadata_clear)

#endif
