/* Rewrites valid C that a compiler's Objective-C front end would misread, or else refuses it. */
#ifndef ZCX_OBJC_DIALECT_H
#define ZCX_OBJC_DIALECT_H

#include "gen/lowering/ast/ast.h"

void rewrite_for_objective_c(const TranslationUnit *unit);

#endif
