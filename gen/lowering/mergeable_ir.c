#include "gen/lowering/mergeable_ir.h"

#include <string.h>

/* The optimiser does not see which symbols it defines or uses. */
static bool has_file_scope_asm(const Source *source)
{
    for (TokenIndex at = 1; at < source->end; at++)
        if (token_get_keyword(source, at) == KEYWORD_ASM && !source->tokens[at].enclosing &&
            (token_is(source, at - 1, ';') || token_is(source, at - 1, '}') ||
             token_is_word(source, at - 1, "__extension__")))
            return true;
    return false;
}

/* gcc's IR is binary, so a name is restored only by a pragma, which alias("name") does not see. */
static bool has_binary_ir(const Lowering *lowering)
{
    return lowering->source->dialect.compiler == &gcc_traits;
}

static bool has_alias_of_renamed_symbol(const Lowering *lowering)
{
    for (unsigned i = 0; i < lowering->renamed->len; i++) {
        const Name *name = lowering->renamed->pdata[i];
        g_autofree char *string = g_strdup_printf("\"%s\"", name->substitute);
        if (strstr(lowering->text->str, string))
            return true;
    }
    return false;
}

/* A table must say whether its landing pads are right for faults, which inlining would mix up. */
bool can_merge_ir(const Lowering *lowering)
{
    return !lowering->placeholders.covers_faults && !has_file_scope_asm(lowering->source) &&
           !(has_binary_ir(lowering) && has_alias_of_renamed_symbol(lowering));
}

void mark_functions_inlinable(const Lowering *lowering)
{
    for (unsigned i = 0; has_binary_ir(lowering) && i < lowering->unit->functions->len; i++) {
        Function *function = lowering->unit->functions->pdata[i];
        function->may_inline_into_region |=
            !lowering->source->tokens[function->name].name->never_inlined;
    }
}

bool has_unprotected_array(const Lowering *lowering, const char *dump)
{
    g_auto(GStrv) bodies = g_strsplit(dump, ";; Function ", -1);
    for (char **body = bodies; *body; body++) {
        g_autofree char *spelling = g_strndup(*body, strcspn(*body, " "));
        const Name *name = source_find_name(lowering->source, spelling);
        if (strstr(*body, "__builtin_stack_save") &&
            !(name && name->function && (name->function->tree || name->never_inlined)))
            return true;
    }
    return false;
}

void append_link_symbols(const Lowering *lowering)
{
    GString *text = lowering->text;
    g_string_append(text, "# 1 \"<zcx>\" 3\n");
    /* They are weak, since one text may be compiled into two objects. gcc's AddressSanitizer would
     * put a red zone after an alias, inside its descriptor, unless it is aligned above 64. */
    for (unsigned i = 0; i < lowering->placeholders.descriptors->len; i++) {
        g_autofree char *alias = format_descriptor_alias(&lowering->placeholders, i);
        g_string_append_printf(text,
                               "extern char __zcx_alias_%u __asm__(\"%s\") "
                               "__attribute__((__alias__(\"%s\"), __weak__, "
                               "__used__, __visibility__(\"hidden\"), __aligned__(128)));\n",
                               i, alias,
                               (const char *)lowering->placeholders.descriptors->pdata[i]);
    }
    for (unsigned i = 0; has_binary_ir(lowering) && i < lowering->renamed->len; i++) {
        const Name *name = lowering->renamed->pdata[i];
        if (!name->asm_label)
            g_string_append_printf(text, "#pragma redefine_extname %s %s\n", name->substitute,
                                   name->text);
    }
}
