/* Parses all external declarations, and then only the function bodies that the lowering affects. */
#include "gen/lowering/parse/translation_unit.h"

#include "gen/lowering/parse/lvalue.h"
#include "gen/lowering/parse/parser.h"
#include "gen/lowering/parse/struct_completion.h"

static bool needs_lowering(const Source *source, TokenIndex at)
{
    return token_is_annotation(source, at) || token_get_keyword(source, at) == KEYWORD_JUMP ||
           token_is_bare_rethrow(source, at);
}

/* A jump or an annotation in a construct that the parser does not know would be copied unchanged.
 */
static void refuse_unparsed_statements(Parser *parser, Span body)
{
    const Source *source = parser->source;
    for (TokenIndex at = body.first; at < body.end; at++) {
        const Token *token = &source->tokens[at];
        if (token->is_parsed ||
            !(token_is_statement_keyword(source, at) || needs_lowering(source, at)))
            continue;
        if (token_get_keyword(source, at) == KEYWORD_DEFAULT &&
            token_get_keyword(source, token->enclosing - 1) == KEYWORD_GENERIC)
            continue;
        parser->source->has_syntax_error |= !parser->failed && !needs_lowering(source, at);
        parser_fail(parser, at, "'%s' is inside a construct that zcx cannot compile",
                    token->name->text);
    }
}

static void parse_body(Parser *parser, Function *function)
{
    if (function->tree || parser->failed)
        return;
    parser->has_seen_variable_size = false;
    parse_function_body(parser, function);
    refuse_unparsed_statements(parser, (Span){function->body, function->span.end});
}

static void parse_external_declarations(Parser *parser)
{
    Source *source = parser->source;
    while (parser->at < source->end) {
        TokenIndex first = parser->at;
        unsigned function_count = parser->unit->functions->len;
        if (!token_is_annotation(source, first))
            parse_declaration(parser, false);
        TokenIndex end = MAX(parser->at, first + 1);
        if (parser->unit->functions->len > function_count)
            end = ((Function *)g_ptr_array_index(parser->unit->functions, function_count))->body;
        for (TokenIndex at = first; at < end; at++)
            if (needs_lowering(source, at))
                parser_fail(parser, at, "'%s' can only appear inside a function's body",
                            !token_is_bare_rethrow(source, at) ? source->tokens[at].name->text
                                                               : "zcx_rethrow()");
    }
}

static void parse_body_if_annotated(Parser *parser, Function *function)
{
    const Source *source = parser->source;
    bool throws = false, declares_specifiers = false;
    function->is_annotated = source->tokens[function->name].name->spec != nullptr;
    for (TokenIndex at = function->body; at < function->span.end; at++) {
        function->is_annotated |= needs_lowering(source, at);
        declares_specifiers |= token_get_keyword(source, at) == KEYWORD_NOEXCEPT ||
                               token_get_keyword(source, at) == KEYWORD_THROWS;
        throws |= token_get_keyword(source, at) == KEYWORD_CREATE ||
                  token_get_keyword(source, at) == KEYWORD_RETHROW;
    }
    parser->unit->is_annotated |= function->is_annotated;
    if (function->is_annotated || declares_specifiers ||
        (throws && source->tokens[function->name].name->is_declared_nothrow))
        parse_body(parser, function);
}

/* ---- The functions that the optimiser could inline into a try or a guard ---- */

typedef struct {
    Parser *parser;
    GPtrArray *found;
    bool calls_through_pointer;
} InlineSearch;

static void mark_inlinable(InlineSearch *search, const Name *name)
{
    if (name && name->function && !name->never_inlined && !name->function->may_inline_into_region) {
        name->function->may_inline_into_region = true;
        g_ptr_array_add(search->found, name->function);
    }
}

static void mark_mentioned_functions(InlineSearch *search, Span span)
{
    const Source *source = search->parser->source;
    for (TokenIndex at = span.first; at < span.end; at++) {
        const Name *name = source->tokens[at].name;
        mark_inlinable(search, name);
        if (!token_is(source, at + 1, '('))
            continue;
        bool is_function = name && (name->keyword || g_str_has_prefix(name->text, "__") ||
                                    (name->symbol && name->symbol->type.kind == TYPE_FUNCTION));
        search->calls_through_pointer |=
            name ? !is_function : token_is(source, at, ')') || token_is(source, at, ']');
    }
}

static void mark_address_taken_functions(InlineSearch *search)
{
    const Source *source = search->parser->source;
    for (TokenIndex at = 1; at < source->end; at++)
        if (!token_is(source, at + 1, '('))
            mark_inlinable(search, source->tokens[at].name);
}

static void parse_inlinable_bodies(Parser *parser)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    InlineSearch search = {.parser = parser, .found = found};
    for (unsigned i = 0; i < parser->unit->functions->len; i++) {
        const Function *function = g_ptr_array_index(parser->unit->functions, i);
        for (const Node *node = function->tree; node;) {
            bool is_region = node_has_landing_pad(node);
            if (is_region)
                mark_mentioned_functions(&search, node->span);
            node = node_get_next(node, function->tree, !is_region);
        }
    }
    for (bool has_addresses = false;;) {
        if (search.calls_through_pointer && !has_addresses) {
            has_addresses = true;
            mark_address_taken_functions(&search);
        }
        if (!found->len)
            return;
        Function *function = g_ptr_array_steal_index(found, found->len - 1);
        mark_mentioned_functions(&search, (Span){function->body, function->span.end});
        parse_body(parser, function);
    }
}

static void parse_bodies_with_cleanup_attributes(Parser *parser)
{
    const Source *source = parser->source;
    for (unsigned i = 0; i < parser->unit->functions->len; i++) {
        Function *function = g_ptr_array_index(parser->unit->functions, i);
        for (TokenIndex at = function->body;
             at < function->span.end && !function->tree && !parser->failed; at++)
            if (token_is(source, at + 1, '(') && token_is_word(source, at, "cleanup"))
                parse_body(parser, function);
    }
}

static void parse_bodies_with_atomics(Parser *parser)
{
    for (unsigned i = 0; i < parser->unit->functions->len; i++) {
        Function *function = g_ptr_array_index(parser->unit->functions, i);
        if (span_may_be_atomic(parser->unit, function->span))
            parse_body(parser, function);
    }
}

TranslationUnit *parse_translation_unit(Source *source)
{
    TranslationUnit *unit = g_new(TranslationUnit, 1);
    *unit =
        (TranslationUnit){.source = source,
                          .has_calling_conventions = mark_convention_attributes(source),
                          .functions = g_ptr_array_new(),
                          .caught_types = g_ptr_array_new(),
                          .defined_specs = g_ptr_array_new(),
                          .replacements = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free),
                          .memory = g_ptr_array_new_with_free_func(g_free),
                          .arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
    if (source->dialect.compiler->lacks_atomics &&
        span_has_keyword(source, (Span){1, source->end}, KEYWORD_ATOMIC))
        unit->lvalues = lvalues_new(source);
    g_autoptr(GPtrArray) symbols = g_ptr_array_new();
    Parser parser = {.unit = unit, .source = source, .at = 1, .symbols = symbols};
    if (source->unbalanced) {
        source->has_syntax_error = true;
        parser_fail(&parser, source->unbalanced, "this bracket has no matching bracket");
    }
    parse_external_declarations(&parser);
    for (unsigned i = 0; i < unit->functions->len; i++)
        parse_body_if_annotated(&parser, g_ptr_array_index(unit->functions, i));
    resolve_specifiers(&parser);
    if (unit->is_annotated)
        parse_inlinable_bodies(&parser);
    if (unit->is_annotated && source->dialect.compiler->lets_cleanup_attributes_throw)
        parse_bodies_with_cleanup_attributes(&parser);
    if (unit->is_annotated && unit->lvalues)
        parse_bodies_with_atomics(&parser);
    move_struct_definitions(unit);
    return unit;
}

void free_translation_unit(TranslationUnit *unit)
{
    g_ptr_array_unref(unit->functions);
    g_ptr_array_unref(unit->caught_types);
    g_ptr_array_unref(unit->defined_specs);
    g_hash_table_unref(unit->replacements);
    g_ptr_array_unref(unit->memory);
    g_ptr_array_unref(unit->arrays);
    g_clear_pointer(&unit->lvalues, lvalues_free);
    g_free(unit);
}
