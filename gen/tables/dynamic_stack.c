#include "gen/tables/dynamic_stack.h"

#include <string.h>

bool has_catch_without_cleanup(const Table *table)
{
    for (unsigned i = 0; i < table->call_sites->len; i++) {
        const GArray *actions = g_array_index(table->call_sites, CallSite, i).actions;
        bool has_catch = false, frees_array = false;
        for (unsigned j = 0; j < actions->len; j++) {
            ActionKind kind = g_array_index(actions, Action, j).kind;
            frees_array |= kind == ACTION_FREE_ARRAY && !has_catch;
            has_catch |= kind == ACTION_CATCH;
        }
        if (has_catch && !frees_array)
            return true;
    }
    return false;
}

/* In AT&T's syntax, Intel's, and AArch64's, where a large constant is in x12 or x13. */
static bool subtracts_register(const Line *line)
{
    const char *att = line_get_operands(line, "subq"), *other = line_get_operands(line, "sub");
    if (att)
        return *att == '%' && strstr(att, ", %rsp");
    return other &&
           (g_str_has_prefix(other, "rsp, r") || (g_str_has_prefix(other, "sp, sp, x") &&
                                                  !strstr(other, "x12") && !strstr(other, "x13")));
}

static bool starts_hot_part(const Line *line)
{
    const char *operands = line_get_operands(line, ".type");
    return operands && strstr(operands, "function") && !strstr(operands, ".cold");
}

bool allocates_stack_dynamically(const Assembly *assembly, unsigned index)
{
    while (index > 0 && !starts_hot_part(assembly_get_line(assembly, index)))
        index--;
    for (index++;
         index < assembly->lines->len && !starts_hot_part(assembly_get_line(assembly, index));
         index++)
        if (subtracts_register(assembly_get_line(assembly, index)))
            return true;
    return false;
}

bool has_dynamic_stack_allocation(const Assembly *assembly)
{
    for (unsigned i = 0; i < assembly->lines->len; i++)
        if (subtracts_register(assembly_get_line(assembly, i)))
            return true;
    return false;
}
