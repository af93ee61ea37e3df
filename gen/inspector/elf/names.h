/* Escapes, demangles and matches the names in a file. Free each returned string with g_free. */
#ifndef ZCX_INSPECTOR_NAMES_H
#define ZCX_INSPECTOR_NAMES_H

#include <stddef.h>

/* Returns `text` with control characters and invalid UTF-8 written as \xNN, so that it is safe on a
 * terminal. The functions below escape their results too. */
[[nodiscard]] char *name_escape(const char *text);

/* Returns the source name of `symbol`, or `symbol` if it is not mangled. An Ada symbol looks like a
 * C one, so the caller passes `is_ada`. */
[[nodiscard]] char *name_demangle_symbol(const char *symbol, bool is_ada);

/* The same without parameters. Returns nullptr if `symbol` is not a C++ or Rust symbol. */
[[nodiscard]] char *name_demangle_without_parameters(const char *symbol);

/* Returns the length of `symbol` without the suffixes that mark a fragment of a function: that of
 * "f.part.0" for "f.part.0.cold.1". */
size_t name_measure_parent(const char *symbol);

/* The same without the suffixes of clones too: that of "f". */
size_t name_measure_origin(const char *symbol);

/* A GHashFunc for symbols, which are too long for g_str_hash's loop over single bytes. */
unsigned name_hash(const void *symbol);

/* Demangles the name in a std::type_info. Returns nullptr if `mangled` is not a C++ type. */
[[nodiscard]] char *name_demangle_cxx_type(const char *mangled);

/* Returns whether `query`, from the command line, names `symbol` or the function that it was split
 * from. */
bool name_matches(const char *symbol, bool is_ada, const char *query);

#endif
