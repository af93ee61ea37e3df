/* Which identifiers are keywords. That depends on the compiler and on the C standard. */
#ifndef ZCX_KEYWORD_H
#define ZCX_KEYWORD_H

#include "gen/lowering/lex/token.h"

/* Sets source->dialect from the tokens, and then the keyword of each Name. */
void classify_keywords(Source *source);

#endif
