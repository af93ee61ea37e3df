#include "gen/tables/read.h"

#include <string.h>

#include "gen/common/placeholder.h"
#include "personality/lsda/reader.h"

/* A table's lines are reduced to bytes, labels, and expressions that the assembler evaluates. */
typedef enum { ITEM_END, ITEM_BYTE, ITEM_LABEL, ITEM_ULEB128, ITEM_LONG, ITEM_QUAD } ItemKind;

typedef struct {
    ItemKind kind;
    uint8_t byte;
    char *text;
} Item;

typedef struct {
    const TableSource *source;
    GArray *items;
    unsigned next;
    const char *error_message;
} Reader;

static void set_error(Reader *reader, const char *error_message)
{
    if (!reader->error_message)
        reader->error_message = error_message;
}

static void add_item(GArray *items, ItemKind kind, uint8_t byte, const char *text)
{
    g_array_append_vals(items, &(Item){kind, byte, g_strdup(text)}, 1);
}

static bool parse_number(const char *text, uint64_t *value)
{
    char *end;
    *value = (uint64_t)g_ascii_strtoll(text, &end, 0);
    return end != text && !*end;
}

/* Returns false for a statement that is no part of a table. */
static bool add_items(GArray *items, const Statement *statement)
{
    const char *directive = statement->directive;
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    uint64_t value;
    if (statement->label)
        add_item(items, ITEM_LABEL, 0, statement->label);
    else if (!directive || g_str_equal(directive, ".align") || g_str_equal(directive, ".p2align"))
        return true;
    else if (g_str_equal(directive, ".byte") && parse_number(statement->operand, &value))
        add_item(items, ITEM_BYTE, (uint8_t)value, nullptr);
    else if (g_str_equal(directive, ".uleb128"))
        add_item(items, ITEM_ULEB128, 0, statement->operand);
    else if (statement_get_width(statement) == 4)
        add_item(items, ITEM_LONG, 0, statement->operand);
    else if (statement_get_width(statement) == 8)
        add_item(items, ITEM_QUAD, 0, statement->operand);
    else if (!statement_append_bytes(statement, bytes))
        return false;
    for (unsigned i = 0; i < bytes->len; i++)
        add_item(items, ITEM_BYTE, bytes->data[i], nullptr);
    return true;
}

static const Item *peek_item(const Reader *reader)
{
    static const Item end = {ITEM_END, 0, nullptr};
    return reader->next < reader->items->len && !reader->error_message
               ? &g_array_index(reader->items, Item, reader->next)
               : &end;
}

static void skip_labels(Reader *reader)
{
    while (peek_item(reader)->kind == ITEM_LABEL)
        reader->next++;
}

static uint8_t read_byte(Reader *reader)
{
    skip_labels(reader);
    if (peek_item(reader)->kind != ITEM_BYTE)
        set_error(reader, "a byte is missing");
    uint8_t byte = peek_item(reader)->byte;
    reader->next++;
    return byte;
}

/* Returns the next value as assembler text: a number, or a difference of labels. */
static char *read_value(Reader *reader)
{
    skip_labels(reader);
    if (peek_item(reader)->kind > ITEM_LABEL)
        return g_strdup(g_array_index(reader->items, Item, reader->next++).text);
    uint64_t value = 0;
    uint8_t byte = 0x80;
    for (unsigned bits = 0; bits < 64 && byte & 0x80; bits += 7) {
        byte = read_byte(reader);
        value |= (uint64_t)(byte & 0x7f) << bits;
    }
    return g_strdup_printf("%" G_GUINT64_FORMAT, value);
}

/* Returns the label that ends the call-site table, whose length is written "end-start". */
static char *read_header(Reader *reader)
{
    if (read_byte(reader) != LSDA_OMITTED)
        set_error(reader, "it has a landing-pad base");
    if (read_byte(reader) != LSDA_OMITTED)
        g_free(read_value(reader));
    read_byte(reader);
    char *length = read_value(reader);
    if (!strchr(length, '-'))
        set_error(reader, "the call sites have no labels around them");
    return g_strdelimit(length, "-", '\0');
}

static bool skip_to_label(Reader *reader, const char *label)
{
    for (; peek_item(reader)->kind == ITEM_LABEL; reader->next++)
        if (g_str_equal(peek_item(reader)->text, label))
            return true;
    return false;
}

/* Collects each site's action number in `first_actions`. */
static void read_call_sites(Reader *reader, Table *table, GArray *first_actions)
{
    g_autofree char *end_label = read_header(reader);
    while (!reader->error_message && !skip_to_label(reader, end_label)) {
        CallSite site = {.actions = g_array_new(false, false, sizeof(Action))};
        site.start = read_value(reader);
        site.length = read_value(reader);
        site.landing_pad = read_value(reader);
        uint64_t number;
        if (parse_number(site.landing_pad, &number) && !number)
            g_clear_pointer(&site.landing_pad, g_free);
        g_autofree char *action = read_value(reader);
        if (!parse_number(action, &number))
            set_error(reader, "an action is not a number");
        g_array_append_val(table->call_sites, site);
        g_array_append_val(first_actions, number);
    }
}

/* A type table `entry` refers to a placeholder's name, directly or through a pointer. */
static char *resolve_placeholder_name(const Reader *reader, const char *entry)
{
    g_autofree char *label = copy_symbol(entry, strcspn(entry, "-"));
    unsigned index;
    for (int hops = 0; hops < 2; hops++) {
        /* At a link, the name may be in another partition, and its symbol may have a suffix. */
        if (reader->source->placeholders->units && g_str_has_prefix(label, CLASS_NAME_SYMBOL)) {
            const char *name = label + strlen(CLASS_NAME_SYMBOL);
            g_hash_table_add(reader->source->placeholder_data, g_strdup(label));
            return g_strndup(name, strcspn(name, "."));
        }
        if (!assembly_find_label(reader->source->assembly, label, &index))
            break;
        g_hash_table_add(reader->source->placeholder_data, g_steal_pointer(&label));
        g_auto(Statement) data = assembly_parse_statement(reader->source->assembly, index + 1);
        g_autoptr(GByteArray) bytes = g_byte_array_new();
        if (statement_append_bytes(&data, bytes))
            return g_strndup(bytes->len ? (const char *)bytes->data : "", bytes->len);
        label = data.operand ? copy_symbol(data.operand, strlen(data.operand)) : g_strdup("");
    }
    return g_strdup("");
}

/* Is `name` the `placeholder` followed by a number from 1 to `count`? */
static bool parse_placeholder_number(const char *name, const char *placeholder, unsigned count,
                                     uint64_t *number)
{
    return g_str_has_prefix(name, placeholder) &&
           parse_number(name + strlen(placeholder), number) && *number - 1 < count;
}

/* Removes the unit's ID from `name`, and returns the Placeholders of that unit, or nullptr. */
static const Placeholders *find_unit(const Placeholders *placeholders, char *name)
{
    char *separator = is_placeholder_name(name) ? strchr(name + strlen("__zcx_"), '_') : nullptr;
    if (separator)
        *separator = '\0';
    if (!placeholders->units)
        return placeholders;
    return separator ? g_hash_table_lookup(placeholders->units, separator + 1) : nullptr;
}

static Action create_type_action(Reader *reader, const char *entry, int selector)
{
    /* A catch-all. clang makes one, to abort, around a cleanup attribute's call while unwinding. */
    static GPtrArray no_types;
    static const SpecifiedTypes nothing = {"", &no_types};
    if (g_str_equal(entry, "0"))
        return (Action){.kind = ACTION_SPEC, .spec = &nothing};
    g_autofree char *name = resolve_placeholder_name(reader, entry);
    if (g_str_has_prefix(name, PLACEHOLDER_CLEANUP))
        return (Action){.kind = ACTION_CLEANUP, .selector = selector};
    if (g_str_has_prefix(name, PLACEHOLDER_STACK))
        return (Action){.kind = ACTION_FREE_ARRAY, .selector = selector};
    const Placeholders *known = find_unit(reader->source->placeholders, name);
    uint64_t number;
    if (known &&
        parse_placeholder_number(name, PLACEHOLDER_CATCH, known->descriptors->len, &number))
        return (Action){ACTION_CATCH, selector, g_ptr_array_index(known->descriptors, number - 1),
                        nullptr};
    if (known && parse_placeholder_number(name, PLACEHOLDER_SPEC, known->specs->len, &number))
        return (Action){.kind = ACTION_SPEC,
                        .spec = &g_array_index(known->specs, SpecifiedTypes, number - 1)};
    set_error(reader, "a type entry names no placeholder");
    return (Action){};
}

/* Returns the Action for each type filter. Index 0 is the compiler's own cleanup. */
static GArray *read_types(Reader *reader, Table *table)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    for (skip_labels(reader); peek_item(reader)->kind >= ITEM_LONG; skip_labels(reader)) {
        table->has_far_types = peek_item(reader)->kind == ITEM_QUAD;
        g_ptr_array_add(entries, peek_item(reader)->text);
        reader->next++;
    }
    if (peek_item(reader)->kind != ITEM_END)
        set_error(reader, "something follows the type table");
    GArray *types = g_array_new(false, false, sizeof(Action));
    g_array_append_vals(types, &(Action){.kind = ACTION_COMPILER_CLEANUP}, 1);
    for (unsigned selector = 1; selector <= entries->len; selector++) {
        Action action = create_type_action(
            reader, g_ptr_array_index(entries, entries->len - selector), (int)selector);
        g_array_append_val(types, action);
    }
    return types;
}

static void read_actions(Reader *reader, Table *table, const GArray *first_actions)
{
    /* Action records are plain bytes, so the LSDA reader can follow them. It treats offset 0 as
     * absent, hence the padding byte. */
    g_autoptr(GByteArray) bytes = g_byte_array_append(g_byte_array_new(), &(guint8){}, 1);
    for (skip_labels(reader); peek_item(reader)->kind == ITEM_BYTE; reader->next++)
        g_byte_array_append(bytes, &peek_item(reader)->byte, 1);
    Lsda lsda = {.bytes = bytes->data, .size = bytes->len, .actions = 1};
    g_autoptr(GArray) types = read_types(reader, table);

    for (unsigned i = 0; i < table->call_sites->len && !reader->error_message; i++) {
        CallSite *site = &g_array_index(table->call_sites, CallSite, i);
        uint64_t first = g_array_index(first_actions, uint64_t, i);
        if (site->landing_pad && !first)
            g_array_append_vals(site->actions, types->data, 1);
        LsdaChain chain = lsda_begin_chain(&lsda, site->landing_pad ? first : 0);
        for (int64_t filter; lsda_read_filter(&lsda, &chain, &filter);) {
            if (filter < 0 || filter >= types->len)
                set_error(reader, "an action has no type entry");
            else
                g_array_append_vals(site->actions, &g_array_index(types, Action, filter), 1);
        }
        if (lsda.error.problem)
            set_error(reader, "an action chain is broken");
    }
}

static void clear_item(void *item)
{
    g_free(((Item *)item)->text);
}

const char *table_read(const TableSource *source, Table *table, unsigned *first, unsigned *end)
{
    table->call_sites = create_call_sites();
    if (!assembly_find_label(source->assembly, table->label, first))
        return "it is missing";

    g_autoptr(GArray) items = g_array_new(false, false, sizeof(Item));
    g_array_set_clear_func(items, clear_item);
    for (*end = *first; *end < source->assembly->lines->len; ++*end) {
        g_auto(Statement) statement = assembly_parse_statement(source->assembly, *end);
        if (!add_items(items, &statement))
            break;
    }
    Reader reader = {.source = source, .items = items};
    g_autoptr(GArray) first_actions = g_array_new(false, false, sizeof(uint64_t));
    read_call_sites(&reader, table, first_actions);
    read_actions(&reader, table, first_actions);
    return reader.error_message;
}
