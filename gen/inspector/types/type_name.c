#include "gen/inspector/types/type_name.h"

#include <string.h>

#define ANONYMOUS_NAMESPACE "(anonymous namespace)"

/* Bounds the recursion for a name from a corrupt file. */
constexpr unsigned MAX_NESTING_DEPTH = 64;

typedef struct {
    const char *const *next; /* the tokens end with "" */
    unsigned depth;
} Parser;

/* One "*" or "A::*" of a declarator, with the qualifiers that follow it. */
typedef struct {
    char *member_of;
    unsigned qualifiers;
    size_t offset; /* of its text in Declarator.text */
} PointerOperator;

/* A whole type. `text` holds the specifiers and then the declarator. */
typedef struct {
    GString *text;
    size_t name_length;  /* of the specifiers without their qualifiers */
    unsigned qualifiers; /* of the specifiers */
    bool is_named;
    GArray *operators;    /* of PointerOperator: those inside the innermost parentheses */
    size_t operators_end; /* an offset in `text` */
    bool is_parenthesised;
    bool has_outer_operators; /* outside the innermost parentheses */
} Declarator;

static void append_type(Parser *parser, GString *text);

/* ---- Tokens ---- */

static bool is_word_character(char character)
{
    return g_ascii_isalnum(character) || character == '_' || character == '$' ||
           character == '\\' || character & 0x80;
}

static size_t measure_token(const char *text)
{
    static const char *const sequences[] = {"::", "...", "decltype(nullptr)", ANONYMOUS_NAMESPACE};
    for (size_t i = 0; i < G_N_ELEMENTS(sequences); i++)
        if (g_str_has_prefix(text, sequences[i]))
            return strlen(sequences[i]);
    if (*text == '{' && strchr(text, '}')) /* {lambda()#1}, {unnamed type#1} */
        return strcspn(text, "}") + 1;
    size_t length = 0;
    while (is_word_character(text[length]) || (length && text[length] == '.'))
        length++;
    while (length && g_str_has_prefix(text + length, "[abi:") && strchr(text + length, ']'))
        length += strcspn(text + length, "]") + 1;
    return MAX(length, 1);
}

static GPtrArray *split_tokens(const char *text)
{
    GPtrArray *tokens = g_ptr_array_new_with_free_func(g_free);
    for (size_t length; *(text += strspn(text, " \t")); text += length) {
        length = measure_token(text);
        g_ptr_array_add(tokens, g_strndup(text, length));
    }
    g_ptr_array_add(tokens, g_strdup(""));
    return tokens;
}

static bool is_at(const Parser *parser, const char *token)
{
    return g_str_equal(*parser->next, token);
}

static bool accept_token(Parser *parser, const char *token)
{
    bool is_present = is_at(parser, token);
    parser->next += is_present;
    return is_present;
}

static bool is_identifier(const char *token)
{
    return is_word_character(*token) || *token == '{' || g_str_equal(token, ANONYMOUS_NAMESPACE);
}

static unsigned accept_qualifiers(Parser *parser)
{
    for (unsigned qualifiers = 0;;) {
        if (accept_token(parser, "const"))
            qualifiers |= QUALIFIER_CONST;
        else if (accept_token(parser, "volatile"))
            qualifiers |= QUALIFIER_VOLATILE;
        else
            return qualifiers;
    }
}

static void append_qualifiers(GString *text, unsigned qualifiers)
{
    g_string_append(text, qualifiers & QUALIFIER_CONST ? " const" : "");
    g_string_append(text, qualifiers & QUALIFIER_VOLATILE ? " volatile" : "");
}

/* ---- Specifiers ---- */

/* list: type, type, ... `closer`. The opening token is already consumed. */
static void append_list(Parser *parser, GString *text, const char *closer)
{
    while (**parser->next && !accept_token(parser, closer)) {
        const char *const *start = parser->next;
        if (accept_token(parser, ","))
            g_string_append(text, ", ");
        else if (parser->depth < MAX_NESTING_DEPTH)
            append_type(parser, text);
        if (parser->next == start)
            g_string_append(text, *parser->next++);
    }
    bool ends_template = *closer == '>' && text->str[text->len - 1] == '>';
    g_string_append(g_string_append(text, ends_template ? " " : ""), closer);
}

/* Returns whether "(list) [const] :: identifier" comes next: the function that a local class is in.
 */
static bool is_at_enclosing_function(Parser parser)
{
    if (!accept_token(&parser, "("))
        return false;
    for (int depth = 1; depth && **parser.next; parser.next++)
        depth += is_at(&parser, "(") - is_at(&parser, ")");
    accept_qualifiers(&parser);
    return accept_token(&parser, "::") && is_identifier(*parser.next);
}

/* name: [::] identifier [<list>] [(list)] :: ... It stops before the "::*" of a pointer to member.
 */
static void append_qualified_name(Parser *parser, GString *text)
{
    accept_token(parser, "::");
    while (is_identifier(*parser->next)) {
        g_string_append(text, *parser->next++);
        if (accept_token(parser, "<"))
            append_list(parser, g_string_append_c(text, '<'), ">");
        if (is_at_enclosing_function(*parser)) {
            parser->next++;
            append_list(parser, g_string_append_c(text, '('), ")");
            append_qualifiers(text, accept_qualifiers(parser));
        }
        if (!is_at(parser, "::") || !is_identifier(parser->next[1]))
            return;
        g_string_append(text, *parser->next++);
    }
}

/* The standard typedefs, on the 64-bit targets that the inspector reads. */
static const char *find_typedef(const char *name)
{
    static const char *const typedefs[][2] = {{"nullptr_t", "decltype(nullptr)"},
                                              {"size_t", "unsigned long"},
                                              {"ptrdiff_t", "long"},
                                              {"int8_t", "signed char"},
                                              {"uint8_t", "unsigned char"},
                                              {"int16_t", "short"},
                                              {"uint16_t", "unsigned short"},
                                              {"int32_t", "int"},
                                              {"uint32_t", "unsigned int"},
                                              {"int64_t", "long"},
                                              {"uint64_t", "unsigned long"},
                                              {"intptr_t", "long"},
                                              {"uintptr_t", "unsigned long"}};
    name += g_str_has_prefix(name, "std::") ? strlen("std::") : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(typedefs); i++)
        if (g_str_equal(typedefs[i][0], name))
            return typedefs[i][1];
    return nullptr;
}

/* The keywords of a fundamental type, which may come in any order. */
typedef struct {
    const char *sign;
    const char *base;
    unsigned long_count;
    bool is_short;
} FundamentalType;

static bool accept_fundamental_keyword(Parser *parser, FundamentalType *type)
{
    static const char *const bases[] = {"int",
                                        "char",
                                        "bool",
                                        "void",
                                        "float",
                                        "double",
                                        "wchar_t",
                                        "char8_t",
                                        "char16_t",
                                        "char32_t",
                                        "__int128",
                                        "__float128",
                                        "decltype(nullptr)",
                                        nullptr};
    if (is_at(parser, "signed") || is_at(parser, "unsigned"))
        type->sign = *parser->next++;
    else if (g_strv_contains(bases, *parser->next))
        type->base = *parser->next++;
    else if (accept_token(parser, "long"))
        type->long_count++;
    else if (accept_token(parser, "short"))
        type->is_short = true;
    else
        return false;
    return true;
}

static void append_fundamental_type(GString *text, FundamentalType type)
{
    const char *base = type.base ? type.base : "int";
    if (type.sign && (*type.sign == 'u' || g_str_equal(base, "char")))
        g_string_append_c(g_string_append(text, type.sign), ' ');
    if (g_str_equal(base, "int") && (type.is_short || type.long_count))
        base = type.is_short ? "short" : type.long_count > 1 ? "long long" : "long";
    else if (type.long_count)
        g_string_append(text, "long ");
    g_string_append(text, base);
}

/* specifiers: qualifiers, and either a name or the keywords of a fundamental type */
static void parse_specifiers(Parser *parser, Declarator *type)
{
    static const char *const elaborations[] = {"struct", "class",    "union",
                                               "enum",   "typename", nullptr};
    FundamentalType fundamental = {};
    bool is_fundamental = false;
    for (;;) {
        type->qualifiers |= accept_qualifiers(parser);
        if (g_strv_contains(elaborations, *parser->next))
            parser->next++;
        else if (!type->text->len && accept_fundamental_keyword(parser, &fundamental))
            is_fundamental = true;
        else if (!is_fundamental && !type->text->len &&
                 is_identifier(parser->next[is_at(parser, "::")]))
            append_qualified_name(parser, type->text);
        else
            break;
    }
    const char *definition = find_typedef(type->text->str);
    if (definition)
        g_string_assign(type->text, definition);
    else if (is_fundamental)
        append_fundamental_type(type->text, fundamental);
    type->is_named = !definition && !is_fundamental;
    type->name_length = type->text->len;
    append_qualifiers(type->text, type->qualifiers);
}

/* ---- Declarators ---- */

/* Returns whether "*", "&" or "NAME::*" comes next. */
static bool is_at_pointer_operator(Parser parser)
{
    if (is_at(&parser, "*") || is_at(&parser, "&"))
        return true;
    for (int depth = 0; **parser.next; parser.next++) {
        if (!depth && is_at(&parser, "*"))
            return g_str_equal(parser.next[-1], "::");
        if (!depth && !is_identifier(*parser.next) && !is_at(&parser, "::") && !is_at(&parser, "<"))
            return false;
        depth += is_at(&parser, "<") - is_at(&parser, ">");
    }
    return false;
}

static void parse_pointer_operators(Parser *parser, Declarator *type)
{
    while (is_at_pointer_operator(*parser)) {
        if (accept_token(parser, "&")) {
            g_string_append(type->text, parser->depth > 1 ? "&" : "");
            continue;
        }
        PointerOperator pointer = {.offset = type->text->len};
        if (!is_at(parser, "*")) {
            GString *class_name = g_string_new(nullptr);
            append_qualified_name(parser, class_name);
            accept_token(parser, "::");
            bool follows_parenthesis = g_str_has_suffix(type->text->str, "(");
            g_string_append_printf(type->text, "%s%s::", follows_parenthesis ? "" : " ",
                                   class_name->str);
            pointer.member_of = g_string_free(class_name, false);
        }
        g_string_append(type->text, **parser->next ? *parser->next++ : "");
        pointer.qualifiers = accept_qualifiers(parser);
        append_qualifiers(type->text, pointer.qualifiers);
        g_array_append_val(type->operators, pointer);
    }
    type->operators_end = type->text->len;
}

/* suffix: (list) | [bound] | a qualifier of a function | the ")" of a nested declarator */
static void parse_suffixes(Parser *parser, GString *text, unsigned open_count)
{
    while (**parser->next && !is_at(parser, ",") && !is_at(parser, ">")) {
        if (is_at(parser, ")") && !open_count--)
            return;
        const char *token = *parser->next++;
        if (g_str_equal(token, "(")) {
            parser->next += is_at(parser, "void") && g_str_equal(parser->next[1], ")");
            append_list(parser, g_string_append_c(text, '('), ")");
        } else {
            bool follows_bracket = text->len && strchr("[-", text->str[text->len - 1]);
            bool needs_space = is_word_character(*token) && text->len && !follows_bracket;
            g_string_append(g_string_append(text, needs_space ? " " : ""), token);
        }
    }
}

static void clear_operator(void *pointer)
{
    g_free(((PointerOperator *)pointer)->member_of);
}

static void clear_declarator(Declarator *type)
{
    g_string_free(type->text, true);
    g_array_unref(type->operators);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Declarator, clear_declarator)

/* type: specifiers operators [( operators ...] suffixes */
static Declarator parse_type(Parser *parser)
{
    Declarator type = {.text = g_string_new(nullptr),
                       .operators = g_array_new(false, false, sizeof(PointerOperator))};
    g_array_set_clear_func(type.operators, clear_operator);
    parser->depth++;
    parse_specifiers(parser, &type);
    parse_pointer_operators(parser, &type);
    unsigned open_count = 0;
    for (; is_at(parser, "(") && is_at_pointer_operator((Parser){parser->next + 1, 0});
         open_count++) {
        parser->next++;
        g_string_append(type.text, open_count ? "(" : " (");
        type.has_outer_operators |= open_count || type.operators->len;
        g_array_set_size(type.operators, 0);
        parse_pointer_operators(parser, &type);
    }
    type.is_parenthesised = open_count > 0;
    parse_suffixes(parser, type.text, open_count);
    parser->depth--;
    return type;
}

static void append_type(Parser *parser, GString *text)
{
    g_auto(Declarator) type = parse_type(parser);
    g_string_append(text, type.text->str);
}

/* ---- The result ---- */

static size_t measure_qualifiers(unsigned qualifiers)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    append_qualifiers(text, qualifiers);
    return text->len;
}

/* Removes the `qualifiers` that end at offset `end` in `text`. */
static void erase_qualifiers(GString *text, size_t end, unsigned qualifiers)
{
    size_t length = measure_qualifiers(qualifiers);
    g_string_erase(text, (gssize)(end - length), (gssize)length);
}

/* Returns the qualifiers of what the innermost pointer points at. An array has its elements'. */
static unsigned get_leaf_qualifiers(const Declarator *type)
{
    bool is_array =
        !type->has_outer_operators && g_str_has_prefix(type->text->str + type->operators_end, ")[");
    return !type->is_parenthesised || is_array ? type->qualifiers : 0;
}

static void set_leaf(TypeName *name, const Declarator *type)
{
    const char *suffix = type->text->str + type->operators_end;
    size_t prefix_length = type->operators->len
                               ? g_array_index(type->operators, PointerOperator, 0).offset
                               : type->operators_end;
    GString *leaf =
        g_string_append(g_string_new_len(type->text->str, (gssize)prefix_length), suffix);
    name->is_function = type->is_parenthesised && g_str_has_prefix(suffix, ")(");
    name->is_noexcept = name->is_function && g_str_has_suffix(leaf->str, " noexcept");
    name->is_named = type->is_named && !*suffix;
    if (name->is_noexcept)
        g_string_truncate(leaf, leaf->len - strlen(" noexcept"));
    if (get_leaf_qualifiers(type))
        erase_qualifiers(leaf, type->name_length + measure_qualifiers(type->qualifiers),
                         type->qualifiers);
    name->leaf = g_string_free(leaf, false);
}

static void clear_level(void *level)
{
    g_free(((PointerLevel *)level)->member_of);
}

TypeName type_name_parse(const char *text)
{
    g_autoptr(GPtrArray) tokens = split_tokens(text);
    Parser parser = {(const char *const *)tokens->pdata, 0};
    g_auto(Declarator) type = parse_type(&parser);
    while (**parser.next)
        g_string_append(type.text, *parser.next++);

    TypeName name = {.pointers = g_array_new(false, false, sizeof(PointerLevel))};
    g_array_set_clear_func(name.pointers, clear_level);
    set_leaf(&name, &type);
    const PointerOperator *operators = (const PointerOperator *)type.operators->data;
    unsigned leaf_qualifiers = get_leaf_qualifiers(&type);
    for (unsigned i = type.operators->len; i-- > 0;) {
        PointerLevel level = {g_strdup(operators[i].member_of),
                              i ? operators[i - 1].qualifiers : leaf_qualifiers};
        g_array_append_val(name.pointers, level);
    }
    if (type.operators->len)
        erase_qualifiers(type.text, type.operators_end,
                         operators[type.operators->len - 1].qualifiers);
    else if (!type.is_parenthesised)
        erase_qualifiers(type.text, type.name_length + measure_qualifiers(type.qualifiers),
                         type.qualifiers);
    name.spelling = g_strdup(type.text->str);
    return name;
}

void type_name_clear(TypeName *name)
{
    g_free(name->spelling);
    g_free(name->leaf);
    g_array_unref(name->pointers);
}

char *type_name_abbreviate(const char *spelling)
{
    /* Group 1 is a template argument list. The spaces go too, since "> >" may become ">". */
    static const char omissible[] =
        "\\b__(?:cxx11|1|fs)::|\\b_V2::|\\(anonymous namespace\\)::|\\[abi:\\w+\\]|"
        "\\b\\d+\\K[ul]+\\b| (?=>)|"
        ", std::(?:__1::)?(?:allocator|char_traits|less|hash|equal_to|default_delete)"
        "(<(?:[^<>]++|(?1))*>)";
    static GRegex *regex;
    if (!regex)
        regex = g_regex_new(omissible, G_REGEX_RAW, 0, nullptr);
    g_autofree char *short_name = g_regex_replace_literal(regex, spelling, -1, 0, "", 0, nullptr);
    GString *text = g_string_new(short_name ? short_name : spelling);
    g_string_replace(text, "std::basic_string<char>", "std::string", 0);
    g_string_replace(text, "std::basic_string<wchar_t>", "std::wstring", 0);
    g_string_replace(text, "std::basic_string_view<char>", "std::string_view", 0);
    return g_string_free(text, false);
}
