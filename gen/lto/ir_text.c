#include "gen/lto/ir_text.h"

#include <string.h>

#include "gen/tables/assembly.h"

static void append_restored(GString *out, const char *text, size_t length, const Rewrite *rewrite)
{
    g_string_append_len(out, text, (gssize)length);
    rewrite->restore_names(out->str + out->len - length, length, rewrite->context);
}

GString *extract_gcc_ir(GString *assembly, const Rewrite *rewrite)
{
    g_autofree char *text = g_memdup2(assembly->str, assembly->len + 1);
    g_autoptr(Assembly) lines = assembly_split(text, assembly->len);
    GString *ir = g_string_new(nullptr);
    g_string_truncate(assembly, 0);
    const char *section = "";
    for (unsigned i = 0; i < lines->lines->len; i++) {
        const Line *line = assembly_get_line(lines, i);
        section = line_get_section(line) ?: section;
        /* The numbers of .file belong to the finished code, in whichever section they appear. */
        bool is_debug =
            g_str_has_prefix(section, ".gnu.debuglto_") && !line_get_operands(line, ".file");
        GString *out = is_debug || g_str_has_prefix(section, ".gnu.lto_") ? ir : assembly;
        if (is_debug)
            append_restored(out, line->text, strlen(line->text), rewrite);
        else
            g_string_append(out, line->text);
        g_string_append_c(out, '\n');
    }
    /* gcc links the debug sections as an object of their own, with a copy of this one. */
    return g_string_append(ir, "\t.section .note.GNU-stack,\"\",%progbits\n");
}

/* ---- LLVM ---- */

/* Matches `@.str = private constant [13 x i8] c"__zcx_Catch1\00"`, and adds both names. */
static void add_class_global(const char *line, GHashTable *classes)
{
    const char *type = *line == '@' ? strstr(line, " x i8] c\"") : nullptr;
    const char *data = type ? strchr(type, '"') + 1 : "";
    if (!is_placeholder_name(data))
        return;
    g_hash_table_insert(classes, g_strndup(line, strcspn(line, " ")),
                        g_strndup(data, strcspn(data, "\\")));
}

/* Appends the token at `at`, and returns its length. `classes` may be nullptr. */
static size_t append_ir_token(GString *out, const char *at, GHashTable *classes,
                              const Rewrite *rewrite)
{
    size_t length = 1 + strcspn(at + 1, " ,()[]{}<>\"");
    if (g_str_has_prefix(at, " c\"")) {
        length = 3 + strcspn(at + 3, "\"");
        g_string_append_len(out, at, (gssize)length);
        return length;
    }
    g_autofree char *word = g_strndup(at + 1, length - 1);
    const char *class_name = classes ? g_hash_table_lookup(classes, word) : nullptr;
    /* The alias information of a pointer has its struct's tag in a mangled name, _ZTS<length>TAG.
     */
    size_t start = g_str_has_prefix(word, "_ZTS") ? 5 + strspn(at + 5, "0123456789") : 1;
    g_string_append_len(out, at, (gssize)start);
    if (class_name)
        g_string_append_printf(out, "@" CLASS_NAME_SYMBOL "%s", class_name);
    else if (g_str_equal(word, "DW_LANG_ObjC"))
        g_string_append(out, "DW_LANG_C11");
    else
        append_restored(out, at + start, length - start, rewrite);
    return length;
}

GString *rewrite_llvm_ir(const GString *ir, const Rewrite *rewrite)
{
    g_auto(GStrv) lines = g_strsplit(ir->str, "\n", -1);
    g_autoptr(GHashTable) classes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (char **line = lines; *line; line++)
        add_class_global(*line, classes);
    GString *out = g_string_sized_new(ir->len);
    /* The lines that start with "^" are the summary, which the compiler computes again. */
    for (char **line = lines; *line && **line != '^'; line++) {
        bool names_class = strstr(*line, " catch ptr @") || strstr(*line, "@llvm.eh.typeid.for");
        g_autofree char *indented = g_strconcat(" ", *line, nullptr);
        for (const char *at = indented; *at;)
            at += append_ir_token(out, at, names_class ? classes : nullptr, rewrite);
        g_string_append_c(out, '\n');
    }
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, classes);
    for (void *name; g_hash_table_iter_next(&iterator, nullptr, &name);)
        g_string_append_printf(out, "@" CLASS_NAME_SYMBOL "%s = external hidden constant i8\n",
                               (const char *)name);
    return out;
}
