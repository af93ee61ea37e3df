#include "gen/lto/llvm_hazards.h"

#include <glib.h>
#include <string.h>

typedef struct {
    GHashTable *groups;       /* from "#N" to the line that lists its attributes */
    GHashTable *declarations; /* from "@NAME" to the line that declares that function */
} Module;

/* A line names its function's attributes as in `call void @f() #3, !dbg !7`. */
static bool has_attribute(const Module *module, const char *line, const char *attribute)
{
    const char *reference = g_strrstr(line, " #");
    g_autofree char *name =
        reference ? g_strndup(reference + 1, strcspn(reference + 1, " ,")) : g_strdup("");
    const char *group = g_hash_table_lookup(module->groups, name);
    return group && strstr(group, attribute);
}

/* The "@NAME" or "%N" before the line's argument list, or nullptr, as for inline assembly. */
static char *read_callee(const GRegex *pattern, const char *line)
{
    g_autoptr(GMatchInfo) match = nullptr;
    return g_regex_match(pattern, line, 0, &match) ? g_match_info_fetch(match, 1) : nullptr;
}

static bool may_throw(const Module *module, const char *callee)
{
    const char *declaration = g_hash_table_lookup(module->declarations, callee);
    return *callee == '%' || (declaration && !has_attribute(module, declaration, " nounwind "));
}

static bool names_preserving_convention(const char *line)
{
    return strstr(line, " preserve_mostcc ") || strstr(line, " preserve_allcc ") ||
           strstr(line, " win64cc ") || strstr(line, " x86_regcallcc ");
}

LlvmHazards find_llvm_hazards(const char *ir)
{
    g_auto(GStrv) lines = g_strsplit(ir, "\n", -1);
    g_autoptr(GRegex) pattern =
        g_regex_new("^[^\"]*? ([@%](?:\"[^\"]*\"|[-\\w.$]+))\\(", G_REGEX_RAW, 0, nullptr);
    g_autoptr(GHashTable) groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
                          declarations =
                              g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    Module module = {groups, declarations};
    for (char **line = lines; *line; line++) {
        const char *group = g_str_has_prefix(*line, "attributes #") ? strchr(*line, '#') : nullptr;
        char *declared =
            g_str_has_prefix(*line, "declare ") ? read_callee(pattern, *line) : nullptr;
        if (group)
            g_hash_table_insert(groups, g_strndup(group, strcspn(group, " ")), *line);
        if (declared)
            g_hash_table_insert(declarations, declared, *line);
    }
    LlvmHazards hazards = {};
    bool is_inlinable = false, has_unwinding_function = false;
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, "define ")) {
            is_inlinable = !has_attribute(&module, *line, " noinline ");
            has_unwinding_function |= !has_attribute(&module, *line, " nounwind ");
        }
        g_autofree char *callee =
            **line == ' ' && strstr(*line, " call ") ? read_callee(pattern, *line) : nullptr;
        if (!callee)
            continue;
        if (has_attribute(&module, *line, " nounwind "))
            hazards.lacks_exceptions |= may_throw(&module, callee);
        else
            hazards.has_inlinable_convention |= is_inlinable && names_preserving_convention(*line);
    }
    /* With -fexceptions, inlining a function that is declared nothrow marks its calls too. */
    hazards.lacks_exceptions &= !has_unwinding_function;
    return hazards;
}
