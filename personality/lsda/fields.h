/* Compares the text of two types' fields. The compiler recorded it after macro expansion, so one
 * declaration has several spellings: bool is a macro for _Bool before C23, and a keyword since. */
#ifndef ZCX_FIELDS_H
#define ZCX_FIELDS_H

/* Whether `left` and `right` have the same tokens, apart from:
 *
 * - the spelling of a keyword, an arithmetic type or an integer constant;
 * - attributes, alignment specifiers, restrict and static assertions, which portable code omits for
 *   some compilers. The caller compares the sizes and alignments instead. */
bool fields_are_equal(const char *left, const char *right);

#endif
