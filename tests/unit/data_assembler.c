#include "tests/unit/data_assembler.h"

#include <criterion/criterion.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* A LEB128 value's size depends on labels, whose addresses depend on those sizes. */
enum { PASS_COUNT = 4 };

static int64_t evaluate_term(const char *term, GHashTable *symbols, unsigned address)
{
    if (g_str_equal(term, "."))
        return address;
    if (!*term || g_ascii_isdigit(*term))
        return strtoll(term, nullptr, 0);
    return GPOINTER_TO_INT(g_hash_table_lookup(symbols, term));
}

/* expression = term | term? "-" term */
static int64_t evaluate_expression(const char *expression, GHashTable *symbols, unsigned address)
{
    g_auto(GStrv) terms = g_strsplit(expression, "-", 2);
    return evaluate_term(terms[0], symbols, address) -
           (terms[1] ? evaluate_term(terms[1], symbols, address) : 0);
}

static void append_leb128(GByteArray *bytes, int64_t value, bool is_signed)
{
    for (bool is_last = false; !is_last; value >>= 7) {
        is_last = is_signed ? value >= -64 && value < 64 : value < 128;
        g_byte_array_append(bytes, &(guint8){(guint8)((value & 0x7f) | (is_last ? 0 : 0x80))}, 1);
    }
}

static void assemble_line(GByteArray *bytes, const char *line, GHashTable *symbols)
{
    if (*line != '\t') {
        if (*line && *line != '#')
            g_hash_table_insert(symbols, g_strndup(line, strcspn(line, ":")),
                                GUINT_TO_POINTER(bytes->len));
        return;
    }
    g_auto(GStrv) words = g_regex_split_simple(" +", line + 1, 0, 0);
    const char *directive = words[0], *operand = words[1];
    if (g_str_equal(directive, ".string")) {
        g_byte_array_append(bytes, (const guint8 *)operand + 1, (guint)strlen(operand) - 2);
        g_byte_array_append(bytes, &(guint8){0}, 1);
        return;
    }
    int64_t value = evaluate_expression(operand, symbols, bytes->len);
    unsigned size = g_str_equal(directive, ".byte")   ? 1
                    : g_str_equal(directive, ".long") ? 4
                    : g_str_equal(directive, ".quad") ? 8
                                                      : 0;
    cr_assert(size || g_str_has_suffix(directive, "leb128"), "unknown directive %s", directive);
    if (size)
        g_byte_array_append(bytes, (const guint8 *)&(int64_t){GINT64_TO_LE(value)}, size);
    else
        append_leb128(bytes, value, g_str_equal(directive, ".sleb128"));
}

GByteArray *assemble_data(const char *text, GHashTable *symbols)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    GByteArray *bytes = g_byte_array_new();
    for (int pass = 0; pass < PASS_COUNT; pass++) {
        g_byte_array_set_size(bytes, 0);
        for (char **line = lines; *line; line++)
            assemble_line(bytes, *line, symbols);
    }
    return bytes;
}
