/* Writes the tables of code that the compiler has generated at the link. */
#ifndef ZCX_LINK_TIME_TABLES_H
#define ZCX_LINK_TIME_TABLES_H

#include "gen/common/files.h"
#include "gen/lto/format/metadata.h"

/* The command in ASSEMBLER_VARIABLE, and then `arguments`. Both arrays end in nullptr. */
GStrv create_assembler_command(const char *const *arguments);

/* Both request a fallback if they fail. The second returns the rewritten text of `path`. */
LinkMetadata read_link_metadata(const GString *lines);
MemoryFile rewrite_assembly_file(const char *path, const LinkMetadata *metadata);

#endif
