/* What a function's declaration says about exceptions: its attributes, and the specifiers
 * zcx_noexcept and zcx_throws. */
#include <string.h>

#include "gen/lowering/lex/error.h"
#include "gen/lowering/lex/replacements.h"
#include "gen/lowering/parse/parser.h"

/* glibc declares these nothrow, yet they run callbacks or signal handlers, which may throw. */
static const char *const functions_with_callbacks[] = {"glob",
                                                       "glob64",
                                                       "raise",
                                                       "gsignal",
                                                       "kill",
                                                       "killpg",
                                                       "tgkill",
                                                       "pthread_kill",
                                                       "sigqueue",
                                                       "pthread_sigqueue",
                                                       "sigprocmask",
                                                       "pthread_sigmask",
                                                       "sigsetmask",
                                                       "sigrelse",
                                                       "syscall",
                                                       "fts_open",
                                                       "fts64_open",
                                                       "fts_children",
                                                       "fts64_children",
                                                       "obstack_printf",
                                                       "obstack_vprintf",
                                                       nullptr};

/* The token that names the attribute `word` in `span`, or 0. */
static TokenIndex find_attribute(const Source *source, Span span, const char *word)
{
    for (TokenIndex at = span.first; at < span.end;) {
        TokenIndex end = skip_attributes(source, at);
        if (end == at)
            at = token_skip(source, at);
        for (; at < end; at++)
            if (token_is_word(source, at, word) &&
                strchr("(,:[", source->tokens[at - 1].punctuator))
                return at;
    }
    return 0;
}

bool span_has_attribute(const Source *source, Span span, const char *word)
{
    return find_attribute(source, span, word) != 0;
}

static bool is_replaced(const Parser *parser, TokenIndex at)
{
    return g_hash_table_contains(parser->unit->replacements, GUINT_TO_POINTER(at));
}

/* With --zcx-faults, any function of a system header may throw. */
static bool is_wrongly_nothrow(const Source *source, TokenIndex name)
{
    const char *text = source->tokens[name].name->text;
    return token_get_file(source, &source->tokens[name])->is_system &&
           (g_strv_contains(functions_with_callbacks, text) ||
            (source_find_name(source, "__zcx_with_faults") && !strstr(text, "zcx_")));
}

static bool contains_all_types(ExceptionType **types, ExceptionType **others)
{
    for (; *others; others++) {
        ExceptionType **type = types;
        while (*type && !g_str_equal((*type)->name, (*others)->name))
            type++;
        if (!*type)
            return false;
    }
    return true;
}

/* specifier = "zcx_noexcept" | "zcx_throws" "(" type,* ")" */
static ExceptionType **parse_specifier_types(Parser *parser, TokenIndex specifier)
{
    const Source *source = parser->source;
    TokenIndex end = token_get_keyword(source, specifier) == KEYWORD_THROWS
                         ? token_skip(source, specifier + 1)
                         : specifier + 1;
    ExceptionType **types = parser_allocate(parser, (end - specifier) * sizeof(ExceptionType *));
    for (TokenIndex at = specifier + 2, count = 0; at + 1 < end && !parser->failed; at += 2) {
        if (!token_is_identifier(source, at) ||
            (at + 2 < end && (!token_is(source, at + 1, ',') || at + 3 == end)))
            parser_fail(parser, specifier, "expected zcx_throws(type, ...)");
        else
            types[count++] = find_exception_type(parser, source->tokens[at].name->text, at);
    }
    replace_tokens(parser->unit->replacements, (Span){specifier, end},
                   g_strdup(*types ? "" : "__attribute__((__nothrow__))"));
    return types;
}

static void record_specifier(Parser *parser, Name *function, TokenIndex specifier)
{
    ExceptionType **types = parse_specifier_types(parser, specifier);
    parser->unit->has_specifiers = true;
    if (!function->spec) {
        function->spec = parser_allocate(parser, sizeof *function->spec);
        *function->spec = (ExceptionSpec){specifier, function, types, 0};
        if (function->function)
            register_defined_spec(parser->unit, function->spec);
    } else if (!parser->failed && !(contains_all_types(types, function->spec->types) &&
                                    contains_all_types(function->spec->types, types))) {
        parser_fail(parser, specifier,
                    "this declaration of '%s' disagrees with an earlier one about what it throws",
                    function->text);
        note_at(parser->source, function->spec->specifier, "the earlier one is here");
    }
}

void record_function_attributes(Parser *parser, TokenIndex name, Span span)
{
    static const char *const no_throw[] = {"nothrow",      "pure",        "const",
                                           "reproducible", "unsequenced", "leaf"};
    const Source *source = parser->source;
    Name *function = source->tokens[name].name;
    function->never_inlined |=
        span_has_attribute(source, span, "noinline") || span_has_attribute(source, span, "noipa");
    for (size_t i = 0; i < G_N_ELEMENTS(no_throw); i++) {
        TokenIndex attribute = find_attribute(source, span, no_throw[i]);
        if (attribute && is_wrongly_nothrow(source, name))
            replace_token(parser->unit->replacements, attribute, g_strdup(""));
        else if (attribute && !g_str_equal(no_throw[i], "leaf"))
            function->is_declared_nothrow = true;
    }
    for (TokenIndex at = span.first; at < span.end; at = token_skip(source, at))
        if (token_get_keyword(source, at) == KEYWORD_NOEXCEPT ||
            (token_get_keyword(source, at) == KEYWORD_THROWS && token_is(source, at + 1, '(')))
            record_specifier(parser, function, at);
}

void register_defined_spec(TranslationUnit *unit, ExceptionSpec *spec)
{
    if (!spec || spec->number)
        return;
    g_ptr_array_add(unit->defined_specs, spec);
    spec->number = unit->defined_specs->len;
    for (ExceptionType **type = spec->types; *type; type++)
        register_caught_type(unit, *type);
}

static void evaluate_is_noexcept(Parser *parser, TokenIndex at)
{
    const Source *source = parser->source;
    if (!token_is(source, at + 1, '(') || !token_is_identifier(source, at + 2) ||
        !token_is(source, at + 3, ')')) {
        parser_fail(parser, at, "expected zcx_is_noexcept(function)");
        return;
    }
    const ExceptionSpec *spec = source->tokens[at + 2].name->spec;
    replace_tokens(parser->unit->replacements, (Span){at, at + 4},
                   g_strdup(spec && spec->specifier < at && !*spec->types ? "1" : "0"));
    parser->unit->is_annotated = true;
}

void resolve_specifiers(Parser *parser)
{
    const Source *source = parser->source;
    for (TokenIndex at = 1; at < source->end && !parser->failed; at++) {
        Keyword keyword = token_get_keyword(source, at);
        if (keyword == KEYWORD_IS_NOEXCEPT)
            evaluate_is_noexcept(parser, at);
        else if (keyword == KEYWORD_THROWS && !token_is(source, at + 1, '('))
            parser_fail(parser, at, "expected zcx_throws(type, ...)");
        else if ((keyword == KEYWORD_NOEXCEPT || keyword == KEYWORD_THROWS) &&
                 !is_replaced(parser, at))
            parser_fail(parser, at, "'%s' can only appear before a function's declaration",
                        source->tokens[at].name->text);
    }
}
