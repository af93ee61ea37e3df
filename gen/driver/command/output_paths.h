/* The names that cc would give to the files made from one source. */
#ifndef ZCX_OUTPUT_PATHS_H
#define ZCX_OUTPUT_PATHS_H

#include "gen/common/compiler_traits.h"
#include "gen/driver/command/command.h"

/* The object or the assembly. */
const char *get_output_path(const Command *command, const Argument *source);
const char *get_dependency_target(const Command *command, const Argument *source);
const char *get_dependency_path(const Command *command, const Argument *source);

/* Coverage notes, split debug information and the like add their suffixes to this. */
const char *get_side_file_stem(const Command *command, const Argument *source,
                               const CompilerTraits *compiler);

/* gcc's -dumpdir and -dumpbase together. Its SARIF and HTML files add their suffixes to this. */
const char *get_dump_base(const Command *command, const Argument *source);

#endif
