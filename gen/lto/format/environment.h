/* How zcx-cc talks to the programs in libexec/zcx, which the real compiler starts for a link. */
#ifndef ZCX_LTO_ENVIRONMENT_H
#define ZCX_LTO_ENVIRONMENT_H

#include <glib.h>

#define PRODUCER_VARIABLE "ZCX_LTO_PRODUCER"   /* as in IrHeader */
#define ASSEMBLER_VARIABLE "ZCX_LTO_ASSEMBLER" /* the real as, or clang, quoted for a shell */
#define LINKER_VARIABLE "ZCX_LTO_LINKER"       /* the path of the real lld, or of gcc's plugin */
#define WRAPPED_VARIABLE "ZCX_LTO_WRAPPED"     /* the symbols of --wrap, one on each line */
#define DIRECTORY_VARIABLE "ZCX_LTO_DIRECTORY" /* for temporary files, such as these: */
#define METADATA_FILE "metadata"               /* from the plugin to `as` */
#define ARRAYS_FILE "arrays"     /* the same; it exists if an object has IR_LEAKS_ARRAYS */
#define FALLBACK_FILE "fallback" /* from request_fallback to zcx-cc */

const char *get_required_variable(const char *name);

/* The caller frees the path. */
char *get_link_file_path(const char *name);
void append_to_link_file(const char *name, const char *text, size_t length);

/* Fails this link. zcx-cc then links the annotated objects' finished code, and warns with the
 * formatted reason. */
[[noreturn]] void request_fallback(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The reason if an object, which is the argument, has IR that says that none of its calls throw. */
#define LACKS_EXCEPTIONS_REASON "%s was compiled with -flto but without -fexceptions"

#endif
