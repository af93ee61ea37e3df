/* Objective-C reserves some identifiers that C does not. Each is replaced by an unused one of the
 * same length in the lowered text, and restored in the assembly and in the diagnostics. */
#ifndef ZCX_RENAME_H
#define ZCX_RENAME_H

#include "gen/lowering/ast/ast.h"

typedef enum { RENAME_FORWARD, RENAME_BACK } RenameDirection;

/* Sets the substitutes, and returns the Names that got one. Tokens that spell a name in some other
 * way get an entry in the unit's replacements. */
GPtrArray *rename_reserved_words(const TranslationUnit *unit);

/* Replaces each whole word of `text` that is in `renamed`, in place. */
void rename_words(const GPtrArray *renamed, char *text, size_t length, RenameDirection direction);

#endif
