#include "gen/lowering/objc_compat/dialect.h"

#include "gen/lowering/lex/error.h"
#include "gen/lowering/lex/replacements.h"
#include "gen/lowering/parse/struct_completion.h"

/* In _Generic(x, enum E: 1), clang takes the colon for the start of the enum's base type. */
static void wrap_enum_associations(const Source *source, GHashTable *replacements)
{
    for (TokenIndex at = 1; at < source->end; at++) {
        TokenIndex opening = source->tokens[at].enclosing;
        if (token_get_keyword(source, at) == KEYWORD_ENUM && opening &&
            token_get_keyword(source, opening - 1) == KEYWORD_GENERIC &&
            token_is(source, at + 2, ':')) {
            replace_token(replacements, at, g_strdup("__typeof__(enum"));
            replace_token(replacements, at + 2, g_strdup("):"));
        }
    }
}

static void refuse_unsupported_word(Source *source, UnsupportedWord word)
{
    const Name *name = source_find_name(source, word.spelling);
    for (TokenIndex at = 1; name && at < source->end; at++) {
        if (source->tokens[at].name == name) {
            error_at(source, at, "'%s' cannot be used in a file with annotations, because %s",
                     word.spelling, word.reason);
            return;
        }
    }
}

void rewrite_for_objective_c(const TranslationUnit *unit)
{
    Source *source = unit->source;
    const CompilerTraits *compiler = source->dialect.compiler;
    move_struct_definitions(unit);
    if (compiler->misreads_enum_associations)
        wrap_enum_associations(source, unit->replacements);
    for (const UnsupportedWord *word = compiler->unsupported_words; word->spelling; word++)
        refuse_unsupported_word(source, *word);
}
