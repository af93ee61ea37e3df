/* Marks each name whose type involves a calling convention that preserves more registers than
 * System V's. analysis/calling_convention.c checks the calls through those names. */
#include "gen/lowering/parse/parser.h"

bool mark_convention_attributes(const Source *source)
{
    static const char *const attributes[] = {"ms_abi",
                                             "preserve_most",
                                             "preserve_all",
                                             "regcall",
                                             "__regcall",
                                             "intel_ocl_bicc",
                                             "no_caller_saved_registers"};
    if (!source->dialect.compiler->keeps_locals_in_preserved_registers ||
        !source->dialect.is_x86_64)
        return false;
    bool has_attribute = false;
    for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++) {
        g_autofree char *reserved = g_strconcat("__", attributes[i], "__", nullptr);
        Name *names[] = {source_find_name(source, attributes[i]),
                         source_find_name(source, reserved)};
        for (size_t j = 0; j < G_N_ELEMENTS(names); j++)
            if (names[j])
                has_attribute = names[j]->preserves_extra_registers = true;
    }
    return has_attribute;
}

void record_calling_convention(const Parser *parser, TokenIndex name, Span span,
                               TokenIndex parameters)
{
    const Source *source = parser->source;
    if (!parser->unit->has_calling_conventions || !name)
        return;
    for (TokenIndex at = span.first; at < span.end;
         at = at == parameters || token_is(source, at, '{') ? token_skip(source, at) : at + 1)
        if (source->tokens[at].name && source->tokens[at].name->preserves_extra_registers)
            source->tokens[name].name->preserves_extra_registers = true;
}
