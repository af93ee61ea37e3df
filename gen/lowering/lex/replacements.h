/* The text to write in place of tokens. `replacements` maps a TokenIndex to its text, and owns
 * that. */
#ifndef ZCX_REPLACEMENTS_H
#define ZCX_REPLACEMENTS_H

#include "gen/lowering/lex/token.h"

/* Both take ownership of `text`. It replaces the whole of `span`. */
void replace_token(GHashTable *replacements, TokenIndex at, char *text);
void replace_tokens(GHashTable *replacements, Span span, char *text);

/* Appends the token at `at`, or its replacement, or the substitute for its name. */
void append_replaced(GString *text, const Source *source, GHashTable *replacements, TokenIndex at);

/* The tokens of `span` with their replacements, separated by spaces. The caller frees it. */
char *format_tokens(const Source *source, GHashTable *replacements, Span span);

/* `text` on the line of the token at `at`, marked as a system header's so that it draws no warning.
 */
char *format_as_system_text(const Source *source, TokenIndex at, const char *text);

static inline const char *get_spelling(const Name *name)
{
    return name->substitute ? name->substitute : name->text;
}

#endif
