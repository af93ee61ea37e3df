#include "gen/tables/sunk_copies.h"

#include <string.h>

#include "gen/tables/assembly.h"

#define LANDING_PAD_COMMENT " jumps to "

/* Returns 1 for the exception's register, 2 for the selector's, and otherwise 0. */
static unsigned get_register_mask(const char *operand)
{
    static const char *const exception[] = {"rax", "eax", "ax", "al", "x0", "w0", nullptr};
    static const char *const selector[] = {"rdx", "edx", "dx", "dl", "x1", "w1", nullptr};
    operand += *operand == '%';
    return g_strv_contains(exception, operand) ? 1 : g_strv_contains(selector, operand) ? 2 : 0;
}

static bool is_register(const char *operand)
{
    return (*operand == '%' || g_ascii_isalpha(*operand)) && !strpbrk(operand, " (:[");
}

/* A sunk copy precedes the landing pad's own instructions, so this ends at the first other one. */
static bool starts_with_overwrite(const Assembly *assembly, unsigned index)
{
    static const char *const markers[] = {"endbr64", "bti", "hint", "nop", nullptr};
    for (unsigned read_mask = 0; index < assembly->lines->len; index++) {
        g_auto(Statement) statement = assembly_parse_statement(assembly, index);
        const char *mnemonic = statement.directive;
        if (!mnemonic || *mnemonic == '.' || g_strv_contains(markers, mnemonic))
            continue;
        g_auto(GStrv) operands = g_strsplit(statement.operand ? statement.operand : "", ",", 3);
        if (!strstr(mnemonic, "mov") || g_strv_length(operands) != 2 ||
            !is_register(g_strstrip(operands[0])) || !is_register(g_strstrip(operands[1])))
            return false;
        bool is_att_syntax = *operands[0] == '%';
        read_mask |= get_register_mask(operands[!is_att_syntax]);
        if (get_register_mask(operands[is_att_syntax]) & ~read_mask)
            return true;
    }
    return false;
}

bool may_have_sunk_copy(const GString *assembly)
{
    g_autofree char *text = g_memdup2(assembly->str, assembly->len + 1);
    g_autoptr(Assembly) lines = assembly_split(text, assembly->len);
    for (unsigned i = 0, pad; i < lines->lines->len; i++) {
        const char *comment = strstr(assembly_get_line(lines, i)->text, LANDING_PAD_COMMENT);
        if (comment && assembly_find_label(lines, comment + strlen(LANDING_PAD_COMMENT), &pad) &&
            starts_with_overwrite(lines, pad))
            return true;
    }
    return false;
}
