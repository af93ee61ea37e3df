#include "gen/inspector/elf/diagnostics.h"

#include "gen/inspector/elf/names.h"

Diagnostics diagnostics_new(void)
{
    return (Diagnostics){g_array_new(false, false, sizeof(Diagnostic)),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr)};
}

void diagnostics_free(Diagnostics *diagnostics)
{
    g_array_unref(diagnostics->list);
    g_hash_table_unref(diagnostics->messages);
}

void diagnostics_add(const Diagnostics *diagnostics, uint64_t offset, const char *kind,
                     const char *format, ...)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    g_string_printf(text, "offset %#" PRIx64 ": ", offset);
    size_t prefix_length = text->len;
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(text, format, arguments);
    va_end(arguments);

    char *message = name_escape(text->str);
    if (g_hash_table_contains(diagnostics->messages, message)) {
        g_free(message);
        return;
    }
    g_hash_table_add(diagnostics->messages, message);
    g_array_append_vals(
        diagnostics->list,
        &(Diagnostic){offset, g_intern_string(kind), message, message + prefix_length}, 1);
}

GPtrArray *diagnostics_group_by_kind(const Diagnostics *diagnostics)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) groups_by_kind = g_hash_table_new(nullptr, nullptr);
    for (unsigned i = 0; i < diagnostics->list->len; i++) {
        Diagnostic *diagnostic = &g_array_index(diagnostics->list, Diagnostic, i);
        GPtrArray *group = g_hash_table_lookup(groups_by_kind, diagnostic->kind);
        if (!group) {
            group = g_ptr_array_new();
            g_ptr_array_add(groups, group);
            g_hash_table_insert(groups_by_kind, (void *)(uintptr_t)diagnostic->kind, group);
        }
        g_ptr_array_add(group, diagnostic);
    }
    return groups;
}
