/* With -flto, an annotated object holds its finished code, which any linker uses, and the
 * compiler's IR in a section that only zcx-cc reads. Left where the compiler puts it, the IR would
 * also be used by a link that does not rewrite the tables.
 *
 *   .zcx.lto:   IrHeader | the IR: an ELF object of gcc's, or LLVM bitcode | metadata.h's line
 *
 * Users keep these objects. A reader that does not know the version uses the finished code. */
#ifndef ZCX_IR_SECTION_H
#define ZCX_IR_SECTION_H

#include <glib.h>
#include <stdint.h>

#define IR_SECTION_NAME ".zcx.lto"
enum { IR_SECTION_VERSION = 1 };

enum {
    IR_HAS_TABLES = 1,   /* not with --zcx-abort */
    IR_LEAKS_ARRAYS = 2, /* a function does not free its variable-length array on a throw */
};

/* Little-endian. The texts are padded with NULs. */
typedef struct {
    uint32_t version;
    uint32_t metadata_size;
    uint64_t ir_size;
    uint64_t flags;
    char producer[48]; /* the compiler that can read the IR, as in "gcc 16.2.0" */
    char
        fingerprint[32]; /* of the object's symbols and sections, which `ld -r` or objcopy change */
} IrHeader;

typedef struct {
    size_t ir_offset; /* in the object */
    size_t ir_size;
    const char *metadata;
    size_t metadata_size;
    uint64_t flags;
} IrSection;

/* The section's contents, without a fingerprint. */
GString *create_ir_section(const char *producer, const GString *ir, const char *metadata,
                           uint64_t flags);

/* Writes the fingerprint into the section of the object at `path`, if that is a regular file. */
void write_ir_fingerprint(const char *path);

bool has_ir_section(GBytes *object);

/* Returns false unless `object` has IR that `producer` wrote, and that still stands for its code.
 */
bool find_ir_section(GBytes *object, const char *producer, IrSection *section);

#endif
