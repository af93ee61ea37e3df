/* Reads C that has not been preprocessed, as words and brackets, and follows its macros by name. */
#ifndef ZCX_WORD_SCAN_H
#define ZCX_WORD_SCAN_H

#include <glib.h>

/* `texts` are a source and its headers, each after those that it includes. True if they seem to
 * use an annotation or a specifier, or to throw in a function that may be declared nothrow, pure
 * or const, which only the generator reports. */
bool may_need_generator(const GPtrArray *texts);

#endif
