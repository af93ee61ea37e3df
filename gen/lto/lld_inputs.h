/* The inputs of an lld link that hold IR, and the files that stand for them in each run of lld. */
#ifndef ZCX_LLD_INPUTS_H
#define ZCX_LLD_INPUTS_H

#include <glib.h>

typedef struct {
    char *path;           /* as lld spells it */
    char *directory;      /* temporary; lld also writes the assembly of a ThinLTO module there */
    char *ir_copy;        /* with the IR in place of each annotated object */
    char *native_archive; /* with only the members that have no IR; nullptr for an object */
} IrInput;

/* Returns an IrInput for each file with IR in `trace`, the output of lld's --trace. Writes their
 * copies below `directory`, and appends each annotated object's line to `metadata`. Adds the
 * bitcode that lld has loaded to `modules`, as Members. */
GArray *copy_ir_inputs(const char *trace, const char *directory, bool uses_fat_objects,
                       GString *metadata, GArray *modules);

/* Appends a line for lld's --remap-inputs-file. */
void append_remap_rule(GString *rules, const IrInput *input, const char *replacement);

/* Replaces the temporary files in the make rule at `path` with the inputs that they stand for. */
void restore_dependency_file(const char *path, const char *directory, const GArray *inputs);

#endif
