/* Reading and writing whole files. Each function exits on an I/O error. */
#ifndef ZCX_FILES_H
#define ZCX_FILES_H

#include "gen/common/process.h"

/* The descriptor of an anonymous file in memory. Child processes inherit it. */
typedef int MemoryFile;
MemoryFile memory_file_new(const char *text, size_t length);
/* Returns the contents of `file`, and closes it. */
GString *memory_file_read_and_close(MemoryFile file);

/* `text` as standard input, and both outputs captured in MemoryFiles. */
Streams create_text_streams(const GString *text);

/* `name` is for the error message. */
GString *read_to_end(int descriptor, const char *name);

void write_all(int descriptor, const char *text, size_t length, const char *name);
void write_stderr(const GString *text);

/* Replaces a regular file atomically. The `path` "-" is standard output. */
void write_output(const char *path, const GString *text);

/* "-" is standard input. Ends the program if `path` cannot be read. */
GString *read_input(const char *path);

#endif
