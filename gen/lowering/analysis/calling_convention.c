/* On x86-64, clang keeps a local in any register that the callee's convention preserves, also when
 * the local is live in a landing pad. An unwinder restores only the System V callee-saved
 * registers, so after a throw out of such a callee the handler would see garbage. gcc spills such
 * locals. */
#include "gen/lowering/analysis/analysis.h"
#include "gen/lowering/lex/error.h"

/* Is the token part of the expression before a call's arguments? */
static bool is_in_callee(const Source *source, TokenIndex at)
{
    for (TokenIndex next = at + 1;;) {
        while (token_is(source, next, '['))
            next = token_skip(source, next);
        if (token_is(source, next, '('))
            return true;
        at = source->tokens[at].enclosing;
        if (!token_is(source, at, '(') || token_is_identifier(source, at - 1))
            return false;
        next = token_skip(source, at);
    }
}

static void check_calls(Source *source, Span span)
{
    for (TokenIndex at = span.first; at < span.end; at++)
        if (source->tokens[at].name && source->tokens[at].name->preserves_extra_registers &&
            !source->tokens[at].name->is_declared_nothrow && is_in_callee(source, at))
            error_at(
                source, at,
                "with clang, a throw out of '%s' would corrupt the locals of a handler, because "
                "its "
                "calling convention (ms_abi, preserve_most or similar) preserves registers that "
                "an unwinder does not restore; declare it nothrow, or call it from a noinline "
                "function",
                source->tokens[at].name->text);
}

void check_calling_conventions(const TranslationUnit *unit)
{
    for (unsigned i = 0; unit->has_calling_conventions && i < unit->functions->len; i++) {
        const Function *function = g_ptr_array_index(unit->functions, i);
        if (function->may_inline_into_region) {
            check_calls(unit->source, (Span){function->body, function->span.end});
            continue;
        }
        for (const Node *node = function->tree; node;) {
            bool has_landing_pad = node_has_landing_pad(node);
            if (has_landing_pad)
                check_calls(unit->source, node->span);
            node = node_get_next(node, function->tree, !has_landing_pad);
        }
    }
}
