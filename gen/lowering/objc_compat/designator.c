/* Braces around a row override all of it, so each row is written once, with every item that
 * touches it. A range is split where the set of those items changes. */
#include "gen/lowering/objc_compat/designator.h"

#include <stdlib.h>
#include <string.h>

#include "gen/lowering/lex/error.h"
#include "gen/lowering/lex/replacements.h"
#include "gen/lowering/parse/lvalue.h"

/* Splitting copies an item into each row that it touches, which could be quadratic. */
enum { MAX_DIMENSIONS = 64, MAX_COPY_COUNT = 1 << 20 };

typedef struct {
    int low, high;
} Range;

/* An item of the list, without the indices of the rows around it. */
typedef struct {
    Span span;
    Range position[2]; /* for an item without designators: the indices that it has left */
    unsigned position_count;
    bool is_positional;
    bool is_copied;
} Item;

typedef struct {
    Source *source;
    const Probe *probe;
    GHashTable *questions;
    GHashTable *replacements;
    GString *text;
    bool is_in_function;
    unsigned dimension;
    unsigned copy_count;
    bool failed;
} Regrouping;

/* ---- Finding the lists ---- */

static bool is_index(const Source *source, TokenIndex at)
{
    return token_is(source, at, '[') && !token_is(source, at + 1, '[');
}

static bool has_two_indices(const Source *source, TokenIndex at)
{
    return is_index(source, at) && is_index(source, token_skip(source, at));
}

#define FOR_EACH_ITEM(item, source, brace)                                \
    for (Span item = {(brace) + 1, token_find(source, (brace) + 1, ",")}; \
         (item).first < (source)->tokens[brace].partner;                  \
         (item) = (Span){(item).end + 1, token_find(source, (item).end + 1, ",")})

/* The opening brace of each list that has nested designators, inner lists first. */
static GArray *find_lists(const Source *source)
{
    GArray *lists = g_array_new(false, false, sizeof(TokenIndex));
    g_autoptr(GHashTable) braces = g_hash_table_new(nullptr, nullptr);
    for (TokenIndex at = 2; at < source->end; at++) {
        const Token *token = &source->tokens[at];
        if (has_two_indices(source, at) &&
            (token_is(source, at - 1, '{') || token_is(source, at - 1, ',')))
            g_hash_table_add(braces, GUINT_TO_POINTER(token->enclosing));
        if (token_is(source, at, '}') &&
            g_hash_table_contains(braces, GUINT_TO_POINTER(token->partner)))
            g_array_append_val(lists, token->partner);
    }
    return lists;
}

/* ---- Indices ---- */

/* The expressions of `[low]` or `[low ... high]`. */
static void get_bounds(const Source *source, TokenIndex opening, Span bounds[2])
{
    TokenIndex closing = source->tokens[opening].partner, dots = opening + 1;
    while (dots < closing && strncmp(source->text + source->tokens[dots].offset, "...", 3) != 0)
        dots = token_skip(source, dots);
    bounds[0] = (Span){opening + 1, dots};
    bounds[1] = dots < closing ? (Span){dots + 1, closing} : bounds[0];
}

static int read_literal(const Source *source, Span bound)
{
    const Token *token = &source->tokens[bound.first];
    char *end;
    unsigned long value = strtoul(source->text + token->offset, &end, 0);
    return bound.end == bound.first + 1 && token->kind == TOKEN_NUMBER && value < INT_MAX &&
                   end == source->text + get_token_end(source, bound.first)
               ? (int)value
               : NO_ANSWER;
}

static void ask_index(Probe *probe, GHashTable *questions, TokenIndex opening)
{
    Span bounds[2];
    get_bounds(probe->source, opening, bounds);
    for (size_t i = 0; i < 1U + (bounds[1].first > bounds[0].first); i++)
        if (bounds[i].first < bounds[i].end && read_literal(probe->source, bounds[i]) == NO_ANSWER)
            g_hash_table_insert(
                questions, GUINT_TO_POINTER(bounds[i].first - 1),
                GUINT_TO_POINTER(probe_ask(probe, SUBJECT_CONSTANT, bounds[i], "")));
}

/* Only a declared name gives the list's type a name. The answer is 0 unless the rows hold scalars,
 * of which each item initialises exactly one. */
static void ask_row_length(Probe *probe, GHashTable *questions, TokenIndex brace, Span value)
{
    const Source *source = probe->source;
    TokenIndex name = brace - 2;
    while (token_is(source, name, ']'))
        name = source->tokens[name].partner - 1;
    if (!token_is(source, brace - 1, '=') || !token_is_identifier(source, name) ||
        token_is(source, name - 1, '.'))
        return;
    const char *text = get_spelling(source->tokens[name].name);
    g_autofree char *formula = g_strdup_printf(
        "1 << __builtin_classify_type(__typeof__(**%s)) & %d ? 0 : sizeof *%s / sizeof **%s", text,
        1 << CLASS_STRUCT | 1 << CLASS_UNION | 1 << CLASS_ARRAY | 1 << CLASS_VECTOR, text, text);
    g_hash_table_insert(questions, GUINT_TO_POINTER(brace),
                        GUINT_TO_POINTER(probe_ask(probe, SUBJECT_EXPRESSION, value, formula)));
}

GHashTable *ask_designator_values(Probe *probe)
{
    const Source *source = probe->source;
    GHashTable *questions = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GArray) lists = find_lists(source);
    for (unsigned i = 0; i < lists->len; i++) {
        TokenIndex brace = g_array_index(lists, TokenIndex, i), first_index = 0;
        bool needs_length = false;
        FOR_EACH_ITEM(item, source, brace)
        {
            needs_length |= !has_two_indices(source, item.first) &&
                            !(is_index(source, item.first) && token_is(source, item.end - 1, '}'));
            for (TokenIndex at = item.first; is_index(source, at); at = token_skip(source, at)) {
                first_index = first_index ? first_index : at;
                ask_index(probe, questions, at);
            }
        }
        Span bounds[2];
        get_bounds(source, first_index, bounds);
        if (needs_length && bounds[0].first < bounds[0].end)
            ask_row_length(probe, questions, brace, bounds[0]);
    }
    return questions;
}

static int get_answer(const Regrouping *regrouping, TokenIndex key)
{
    return probe_get_answer(regrouping->probe, GPOINTER_TO_UINT(g_hash_table_lookup(
                                                   regrouping->questions, GUINT_TO_POINTER(key))));
}

static Range evaluate_index(Regrouping *regrouping, TokenIndex opening)
{
    Span bounds[2];
    get_bounds(regrouping->source, opening, bounds);
    int values[2];
    for (size_t i = 0; i < 2; i++)
        values[i] = MAX(read_literal(regrouping->source, bounds[i]),
                        get_answer(regrouping, bounds[i].first - 1));
    bool is_invalid = values[0] < 0 || values[1] < values[0];
    regrouping->source->has_syntax_error |= is_invalid;
    regrouping->failed |= is_invalid;
    return (Range){values[0], values[1]};
}

/* ---- Items ---- */

static unsigned count_indices(const Source *source, const Item *item)
{
    if (item->is_positional)
        return item->position_count;
    return is_index(source, item->span.first) + has_two_indices(source, item->span.first);
}

/* Removes the first index of `item`, and returns it. */
static Range take_index(Regrouping *regrouping, Item *item)
{
    if (item->is_positional) {
        Range range = item->position[0];
        item->position[0] = item->position[1];
        item->position_count--;
        return range;
    }
    TokenIndex opening = item->span.first;
    item->span.first = token_skip(regrouping->source, opening);
    return evaluate_index(regrouping, opening);
}

static bool span_has_token(const Source *source, Span span, TokenKind kind)
{
    for (TokenIndex at = span.first; at < span.end; at++)
        if (source->tokens[at].kind == kind)
            return true;
    return false;
}

/* The first token of the value of an item that has no designator left. */
static TokenIndex get_value(const Source *source, const Item *item)
{
    return item->span.first + token_is(source, item->span.first, '=');
}

/* Gives each item without designators its position. `column` is 0 at the start of a row, and -1
 * where it is not known how much of the row the earlier items have filled. */
static GArray *list_items(Regrouping *regrouping, TokenIndex brace)
{
    const Source *source = regrouping->source;
    GArray *items = g_array_new(false, false, sizeof(Item));
    int length = get_answer(regrouping, brace), row = 0, column = 0;
    FOR_EACH_ITEM(span, source, brace)
    {
        Item item = {.span = span, .is_positional = !is_index(source, span.first)}, rest = item;
        bool has_column = has_two_indices(source, span.first) || (item.is_positional && column);
        item.position[0] = item.is_positional ? (Range){row, row} : take_index(regrouping, &rest);
        row = item.position[0].high;
        if (!item.is_positional)
            column = has_column ? take_index(regrouping, &rest).high : 0;
        TokenIndex value = get_value(source, &rest);
        bool is_row = !has_column && token_is(source, value, '{');
        /* A string may be a row of characters or one pointer, and #embed is many items. */
        bool is_ambiguous = (!has_column && span_has_token(source, rest.span, TOKEN_STRING)) ||
                            span_has_token(source, rest.span, TOKEN_EMBED);
        bool is_element = !is_row && length > 0 && column >= 0 && !is_ambiguous;
        regrouping->failed |= item.is_positional && !is_row && !is_element;
        if (is_element && !has_column) { /* as in `[i] = x` */
            item.span.first = value;
            item.is_positional = true;
        }
        item.position[1] = (Range){column, column};
        item.position_count = is_row ? 1 : 2;
        g_array_append_val(items, item);
        bool ends_row = is_row || (is_element && column + 1 == length);
        row += ends_row && row < INT_MAX - 1;
        column = ends_row ? 0 : is_element ? column + 1 : -1;
    }
    return items;
}

/* A range evaluates its value once, and has one object for a compound literal. */
static bool can_copy_value(const Regrouping *regrouping, const Item *item)
{
    const Source *source = regrouping->source;
    TokenIndex equals = token_find(source, item->span.first, "=,");
    Span value = {token_is(source, equals, '=') ? equals + 1 : item->span.first, item->span.end};
    return !span_has_compound_literal(source, value) &&
           !(regrouping->is_in_function && span_may_have_side_effects(source, value));
}

static void write_item(Regrouping *regrouping, const Item *item)
{
    regrouping->failed |= item->is_copied && !can_copy_value(regrouping, item);
    if (item->is_positional && item->position_count)
        g_string_append_printf(regrouping->text, "[%d]", item->position[0].low);
    g_autofree char *text = format_tokens(regrouping->source, regrouping->replacements, item->span);
    g_string_append_printf(regrouping->text, "%s%s,", item->is_positional ? " = " : "", text);
}

/* ---- Rows ---- */

static void write_rows(Regrouping *regrouping, const GArray *items);

/* Writes the items of the braced value of `whole` without the braces, so that more can follow. */
static void write_opened_row(Regrouping *regrouping, const Item *whole)
{
    const Source *source = regrouping->source;
    TokenIndex brace = get_value(source, whole), closing = source->tokens[brace].partner;
    regrouping->failed |= !token_is(source, brace, '{') ||
                          source->tokens[brace + 1].kind == TOKEN_STRING ||
                          (whole->is_copied && !can_copy_value(regrouping, whole));
    if (regrouping->failed || closing == brace + 1)
        return;
    g_autofree char *text =
        format_tokens(source, regrouping->replacements, (Span){brace + 1, closing});
    g_autofree char *trimmed = g_strchomp(g_strdup(text));
    g_string_append_printf(regrouping->text, "%s%s", text,
                           g_str_has_suffix(trimmed, ",") ? "" : ",");
}

/* `items` touch one row, and no longer have its index. */
static void write_row(Regrouping *regrouping, GArray *items)
{
    const Source *source = regrouping->source;
    unsigned after_whole = items->len;
    while (after_whole && count_indices(source, &g_array_index(items, Item, after_whole - 1)))
        after_whole--;
    Item whole = after_whole ? g_array_index(items, Item, after_whole - 1) : (Item){};
    /* A value without braces may override only a part of the row. */
    regrouping->failed |= after_whole > 1 && !token_is(source, get_value(source, &whole), '{');
    if (after_whole == items->len) {
        write_item(regrouping, &whole);
        return;
    }
    g_array_remove_range(items, 0, after_whole);
    bool is_nested = false;
    for (unsigned i = 0; i < items->len; i++)
        is_nested |= count_indices(source, &g_array_index(items, Item, i)) == 2;
    regrouping->failed |= is_nested && after_whole;
    g_string_append(regrouping->text, " = {");
    if (after_whole)
        write_opened_row(regrouping, &whole);
    if (is_nested)
        write_rows(regrouping, items);
    for (unsigned i = 0; !is_nested && i < items->len; i++)
        write_item(regrouping, &g_array_index(items, Item, i));
    g_string_append(regrouping->text, "},");
}

static int compare_rows(const void *left, const void *right, void *)
{
    return GPOINTER_TO_INT(left) - GPOINTER_TO_INT(right);
}

/* `node` is not the last of its tree. */
static Range get_interval(GTreeNode *node)
{
    return (Range){GPOINTER_TO_INT(g_tree_node_key(node)),
                   GPOINTER_TO_INT(g_tree_node_key(g_tree_node_next(node))) - 1};
}

/* Adds `item` to each interval of `rows` in `range`. */
static void add_to_rows(Regrouping *regrouping, GTree *rows, Range range, Item item)
{
    GTreeNode *node = g_tree_lookup_node(rows, GINT_TO_POINTER(range.low));
    item.is_copied |= get_interval(node).high < range.high;
    for (; GPOINTER_TO_INT(g_tree_node_key(node)) <= range.high && !regrouping->failed;
         node = g_tree_node_next(node)) {
        g_array_append_val((GArray *)g_tree_node_value(node), item);
        regrouping->copy_count += item.is_copied;
        regrouping->failed |= regrouping->copy_count > MAX_COPY_COUNT;
    }
}

static void free_items(void *items)
{
    g_array_unref(items);
}

static void write_rows(Regrouping *regrouping, const GArray *items)
{
    regrouping->failed |= ++regrouping->dimension > MAX_DIMENSIONS;
    /* From the first row of each interval to its items. */
    g_autoptr(GTree) rows = g_tree_new_full(compare_rows, nullptr, nullptr, free_items);
    for (unsigned i = 0; i < items->len && !regrouping->failed; i++) {
        Item item = g_array_index(items, Item, i);
        Range range = take_index(regrouping, &item);
        g_tree_insert(rows, GINT_TO_POINTER(range.low), g_array_new(false, false, sizeof(Item)));
        g_tree_insert(rows, GINT_TO_POINTER(range.high + 1),
                      g_array_new(false, false, sizeof(Item)));
    }
    for (unsigned i = 0; i < items->len && !regrouping->failed; i++) {
        Item item = g_array_index(items, Item, i);
        Range range = take_index(regrouping, &item);
        add_to_rows(regrouping, rows, range, item);
    }
    for (GTreeNode *node = g_tree_node_first(rows); node && !regrouping->failed;
         node = g_tree_node_next(node)) {
        GArray *row_items = g_tree_node_value(node);
        if (!row_items->len)
            continue;
        Range range = get_interval(node);
        if (range.low == range.high)
            g_string_append_printf(regrouping->text, "[%d]", range.low);
        else
            g_string_append_printf(regrouping->text, "[%d ... %d]", range.low, range.high);
        write_row(regrouping, row_items);
    }
    regrouping->dimension--;
}

static bool is_in_function(const Source *source, TokenIndex at)
{
    while (source->tokens[at].enclosing)
        at = source->tokens[at].enclosing;
    return !token_is(source, at - 1, '=');
}

void regroup_designators(Source *source, const Probe *probe, GHashTable *questions,
                         GHashTable *replacements)
{
    g_autoptr(GArray) lists = find_lists(source);
    for (unsigned i = 0; i < lists->len; i++) {
        TokenIndex brace = g_array_index(lists, TokenIndex, i);
        Span contents = {brace + 1, source->tokens[brace].partner};
        Regrouping regrouping = {source,
                                 probe,
                                 questions,
                                 replacements,
                                 g_string_new(nullptr),
                                 is_in_function(source, brace),
                                 0,
                                 0,
                                 false};
        g_autoptr(GArray) items = list_items(&regrouping, brace);
        write_rows(&regrouping, items);
        for (TokenIndex at = contents.first; at < contents.end; at++)
            regrouping.failed |= token_starts_statement_expression(source, at);
        if (regrouping.failed)
            error_at(
                source, brace,
                "these designators cannot be kept; with gcc, in a file with annotations, write "
                "this list as {[i] = {[j] = value}}");
        replace_tokens(replacements, contents, g_string_free(regrouping.text, false));
    }
}
