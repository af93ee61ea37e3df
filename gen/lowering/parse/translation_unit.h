/* From tokens to the syntax trees of the functions that the lowering affects. */
#ifndef ZCX_TRANSLATION_UNIT_H
#define ZCX_TRANSLATION_UNIT_H

#include "gen/lowering/ast/ast.h"

/* The trees are complete only if source->errors is empty afterwards. */
TranslationUnit *parse_translation_unit(Source *source);
void free_translation_unit(TranslationUnit *unit);

#endif
