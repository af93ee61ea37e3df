#include "gen/lowering/parse/struct_completion.h"

#include "gen/lowering/lex/pragma.h"
#include "gen/lowering/lex/replacements.h"
#include "gen/lowering/parse/lvalue.h"

typedef struct {
    Span definition;
    TokenIndex body;
    TokenIndex destination; /* the semicolon that it follows */
} MovedDefinition;

/* The end of the last declaration before `limit` that is still in scope, or 0. */
static TokenIndex find_destination(const Parser *parser, TokenIndex limit)
{
    const Source *source = parser->source;
    TokenIndex at = 0;
    for (unsigned i = parser->symbols->len; !at && i-- > 0;) {
        const Symbol *symbol = parser->symbols->pdata[i];
        if (symbol->position < limit && symbol->type.kind == TYPE_FUNCTION)
            return 0; /* it may be a nested function, which has no semicolon */
        at = symbol->position < limit ? symbol->position : 0;
    }
    while (at && source->tokens[at].enclosing != source->tokens[limit].enclosing)
        at = source->tokens[at].enclosing;
    at = at ? token_find(source, at + (source->tokens[at].partner < at), ";") : 0;
    return at < limit && token_is(source, at, ';') ? at : 0;
}

/* Would the token at `at`, in the body of a struct, mean the same before `limit`? */
static bool is_independent_token(const Parser *parser, TokenIndex at, TokenIndex limit)
{
    const Source *source = parser->source;
    const Name *name = source->tokens[at].name;
    Keyword before = token_get_keyword(source, at - 1);
    /* Only an anonymous struct or union declares nothing in the block. */
    if (token_is(source, at, '{'))
        return before == KEYWORD_STRUCT;
    if (name && name->keyword)
        return name->keyword != KEYWORD_ATOMIC && name->keyword != KEYWORD_IS_NOEXCEPT &&
               name->keyword != KEYWORD_FUNCTION_NAME;
    if (name && (before == KEYWORD_STRUCT || before == KEYWORD_ENUM))
        return name->tag && name->tag->position < limit;
    const Symbol *symbol = name ? name->symbol : nullptr;
    if (!symbol)
        return true;
    if (symbol->kind != SYMBOL_OBJECT)
        return symbol->position < limit;
    /* An object's name is a member's here. Anywhere else its value may be read. */
    return token_is(source, source->tokens[at].enclosing, '{') && before != KEYWORD_SIZEOF;
}

static bool can_move(const Parser *parser, const MovedDefinition *moved, TokenIndex limit)
{
    Span body = {moved->body + 1, parser->source->tokens[moved->body].partner};
    if (!moved->destination ||
        find_pragma(parser->source, (Span){moved->destination + 1, moved->definition.end},
                    PRAGMA_STATE) ||
        (parser->unit->lvalues && span_may_be_atomic(parser->unit, body)))
        return false;
    for (TokenIndex at = moved->definition.first; at < moved->definition.end; at++)
        if (at != moved->body && !is_independent_token(parser, at, limit))
            return false;
    return true;
}

void record_struct_completion(Parser *parser, const Symbol *tag, TokenIndex keyword)
{
    const Source *source = parser->source;
    const Node *outermost = nullptr;
    for (Node *node = parser->parent; node && node->span.first > tag->position;
         node = node->parent) {
        keep_variable_scope_inline(node);
        outermost = node_is_rest_of_block(node) ? node : outermost;
    }
    if (!outermost)
        return;
    TokenIndex limit = outermost->parent ? outermost->parent->span.first : 0;
    MovedDefinition moved = {.definition = {keyword, token_skip(source, parser->at)},
                             .body = parser->at,
                             .destination = find_destination(parser, limit)};
    while (token_is_word(source, moved.definition.end, "attribute") ||
           token_is_word(source, moved.definition.end, "__attribute"))
        moved.definition.end = token_skip(source, moved.definition.end + 1);
    if (!can_move(parser, &moved, limit)) {
        const char *annotation = outermost->kind == NODE_GUARDED ? "defer" : "zcx_on_exception";
        parser_fail(parser, parser->at - 1,
                    "'%s' is declared before a %s of this block, and its definition cannot be "
                    "moved there; define it before the %s too",
                    tag->name->text, annotation, annotation);
        return;
    }
    if (!parser->unit->moved_definitions)
        parser->unit->moved_definitions = parser_create_array(parser, sizeof moved);
    g_array_append_val(parser->unit->moved_definitions, moved);
}

/* The copy is marked as a system header's text, since the source gives its warnings. */
static void move_definition(const TranslationUnit *unit, const MovedDefinition *moved)
{
    const Source *source = unit->source;
    g_autoptr(GHashTable) no_replacements = g_hash_table_new(nullptr, nullptr);
    g_autofree char *definition = format_tokens(source, no_replacements, moved->definition);
    g_autofree char *marked = format_as_system_text(source, moved->destination, definition);
    GString *text = g_string_new(nullptr);
    append_replaced(text, source, unit->replacements, moved->destination);
    g_string_append_printf(text, "%s;", marked);
    replace_token(unit->replacements, moved->destination, g_string_free(text, false));
    /* `struct name;` alone would declare a second type as well. */
    Span head = {moved->definition.first, moved->definition.first + 1};
    g_autofree char *keyword = format_tokens(source, no_replacements, head);
    replace_tokens(unit->replacements, moved->definition,
                   token_is(source, moved->definition.end, ';')
                       ? g_strdup(" ")
                       : g_strconcat(keyword, get_spelling(source->tokens[moved->body - 1].name),
                                     " ", nullptr));
}

void move_struct_definitions(const TranslationUnit *unit)
{
    const GArray *moves = unit->moved_definitions;
    for (unsigned i = 0; moves && i < moves->len; i++)
        g_hash_table_remove(unit->replacements,
                            GUINT_TO_POINTER(g_array_index(moves, MovedDefinition, i).destination));
    for (unsigned i = 0; moves && i < moves->len; i++)
        move_definition(unit, &g_array_index(moves, MovedDefinition, i));
}
