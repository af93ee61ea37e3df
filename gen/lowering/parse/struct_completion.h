/* The rest of a block after a defer becomes a block of its own, in which the definition of a struct
 * that was declared before the defer would declare a second type. So it moves before the defer. */
#ifndef ZCX_STRUCT_COMPLETION_H
#define ZCX_STRUCT_COMPLETION_H

#include "gen/lowering/parse/parser.h"

/* The parser is at the body of the incomplete `tag`, whose definition starts at `keyword`. Fails if
 * the definition must move but cannot. */
void record_struct_completion(Parser *parser, const Symbol *tag, TokenIndex keyword);

/* Writes the moves into the unit's replacements. Call it again once names have substitutes. */
void move_struct_definitions(const TranslationUnit *unit);

#endif
