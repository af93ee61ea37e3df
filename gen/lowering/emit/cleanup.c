/* Lowers finally, defer and errdefer. Each exit from the guarded statements normally gets a copy of
 * the cleanup, so that no flag is set or tested. */
#include "gen/lowering/emit/emitter.h"
#include "gen/lowering/lex/pragma.h"

/* Writes one copy of `cleanup`, with its labels declared local to that copy. */
static void emit_cleanup(Emitter *emitter, const Node *cleanup)
{
    GENERATE(cleanup->keyword, "{");
    for (const Node *node = cleanup->first_child; node;
         node = node_get_next(node, cleanup,
                              node->kind != NODE_CLEANUP && node->kind != NODE_FUNCTION)) {
        if (node->kind == NODE_LABEL &&
            !(node->label.scope && node_is_ancestor(cleanup, node->label.scope))) {
            const Name *label = emitter->source->tokens[node->span.first].name;
            GENERATE(cleanup->keyword, "__label__ %s;", get_spelling(label));
        }
    }
    /* A debugger sets one breakpoint for a line in each block that declares something. */
    GENERATE(cleanup->keyword, "%s", emitter->source->dialect.compiler->block_marker);
    write_tokens_without_directives(emitter->writer, cleanup->cleanup.attributes);
    emit_span(emitter, cleanup, cleanup->span);
    GENERATE(cleanup->span.end - 1, "}");
}

static bool runs_for_exceptions(const Emitter *emitter, const Node *guarded)
{
    return token_get_keyword(emitter->source, guarded->keyword) != KEYWORD_ON_SUCCESS;
}

static unsigned count_copies(const Emitter *emitter, const Region *region)
{
    return region->exits->len + node_runs_code_on_exit(emitter->source, region->node) +
           runs_for_exceptions(emitter, region->node);
}

static bool shares_one_copy(const Emitter *emitter, const Node *cleanup, const Region *region)
{
    unsigned copy_count = count_copies(emitter, region);
    return region->forwarded->len ||
           (copy_count > 1 && (cleanup->cleanup.needs_one_copy ||
                               copy_count > MAX_COPY_COUNT / emitter->cleanup_copy_count));
}

/* Resumes unwinding after `guard`. An earlier defer of the same block is reached by a goto, without
 * a call into the runtime. */
static void emit_resume(Emitter *emitter, const Node *guard, TokenIndex anchor,
                        const char *exception_variable)
{
    if (guard->parent->kind == NODE_GUARDED &&
        token_get_keyword(emitter->source, guard->keyword) != KEYWORD_TRY &&
        runs_for_exceptions(emitter, guard->parent)) {
        unsigned outer = emitter->region->number;
        GENERATE(anchor, "{ __zcx_exception_%u = %s; goto __zcx_unwind_%u; }", outer,
                 exception_variable, outer);
    } else {
        GENERATE(anchor, "__zcx_resume(%s);", exception_variable);
    }
}

/* An exception that leaves the cleanup replaces the current one, which becomes its cause. */
static void emit_cleanup_while_unwinding(Emitter *emitter, const Node *guard, unsigned number)
{
    TokenIndex last = guard->guard.cleanup->span.end - 1;
    g_autofree char *replacement_exception =
        g_strdup_printf("__zcx_leave_cleanup(__zcx_landed, __zcx_exception_%u)", number);
    emit_region_start(emitter, guard->guard.cleanup->keyword);
    emit_cleanup(emitter, guard->guard.cleanup);
    GENERATE(last, "}");
    emit_cleanup_catch(emitter, last, true);
    emit_resume(emitter, guard, last, replacement_exception);
    GENERATE(last, "}");
}

static void emit_copied_exits(Emitter *emitter, const Node *guard, Region *region,
                              const char *exception_variable)
{
    const Node *cleanup = guard->guard.cleanup;
    TokenIndex first = cleanup->keyword, last = cleanup->span.end - 1;
    if (node_runs_code_on_exit(emitter->source, region->node))
        emit_cleanup(emitter, cleanup);
    for (unsigned i = 0; i < region->exits->len; i++) {
        const Node *jump = g_ptr_array_index(region->exits, i);
        GENERATE(first, "if (0) { __zcx_exit_%u_%u:", region->number, get_exit_code(jump));
        emit_cleanup(emitter, cleanup);
        emit_onward_jump(emitter, jump, last);
        GENERATE(last, "}");
    }
    if (!runs_for_exceptions(emitter, region->node))
        return;
    GENERATE(first, "if (0) { __zcx_unwind_%u:", region->number);
    emit_cleanup_while_unwinding(emitter, guard, region->number);
    emit_resume(emitter, guard, last, exception_variable);
    GENERATE(last, "}");
}

/* Writes one copy of the cleanup, after which the region's exit code selects the destination. */
static void emit_shared_exits(Emitter *emitter, const Node *guard, Region *region,
                              const char *exception_variable)
{
    TokenIndex first = guard->guard.cleanup->keyword, last = guard->guard.cleanup->span.end - 1;
    unsigned n = region->number;
    emit_shared_entries(emitter, region, first);
    if (runs_for_exceptions(emitter, region->node)) {
        GENERATE(first, "%s = 0; if (0) { __zcx_unwind_%u: __zcx_exit_code_%u = -1; }",
                 exception_variable, n, n);
        emit_cleanup_while_unwinding(emitter, guard, n);
        GENERATE(last, "if (__zcx_exit_code_%u < 0)", n);
        emit_resume(emitter, guard, last, exception_variable);
    } else {
        emit_cleanup(emitter, guard->guard.cleanup);
    }
    emit_shared_dispatch(emitter, region, last);
}

static void emit_exits(Emitter *emitter, const Node *guard, Region *region,
                       const char *exception_variable)
{
    unsigned outer_copy_count = emitter->cleanup_copy_count;
    if (shares_one_copy(emitter, guard->guard.cleanup, region)) {
        emit_shared_exits(emitter, guard, region, exception_variable);
        return;
    }
    emitter->cleanup_copy_count *= count_copies(emitter, region);
    emit_copied_exits(emitter, guard, region, exception_variable);
    emitter->cleanup_copy_count = outer_copy_count;
}

/* Must a defer's cleanup stay before the statements that it guards, where it is written? */
static bool keeps_source_order(const Source *source, const Node *guard, TokenIndex last_gap)
{
    return guard->first_child == guard->guard.cleanup &&
           find_pragma(source, (Span){guard->span.first + 1, last_gap + 1},
                       PRAGMA_STATE | PRAGMA_DIAGNOSTIC);
}

/* The usual order:   { @try { guarded } @catch ... exits }
 * The source order:  { if (0) { leave: exits goto done; } @try { guarded } ... goto leave; done: }
 */
void emit_guard(Emitter *emitter, const Node *guard)
{
    Writer *writer = emitter->writer;
    const Node *guarded =
        guard->first_child == guard->guard.cleanup ? guard->last_child : guard->first_child;
    TokenIndex anchor = guard->guard.cleanup->keyword;
    bool has_handler = runs_for_exceptions(emitter, guarded);
    /* A defer also guards the pragmas before the end of its block. */
    bool ends_block =
        guarded == guard->last_child && token_is(emitter->source, guarded->span.end, '}');

    write_gap(writer, guard->span.first);
    write_gap(writer, guard->keyword);
    GENERATE(guard->keyword, "{");
    Region region;
    open_region(emitter, &region, guarded);
    unsigned n = region.number;
    g_autofree char *exception_variable = g_strdup_printf("__zcx_exception_%u", n);
    GENERATE(guard->keyword, "void *%s;", exception_variable);
    bool is_in_order = keeps_source_order(emitter->source, guard, guarded->span.end - !ends_block);
    size_t guarded_offset = is_in_order ? writer_start_section(writer) : 0;
    if (has_handler)
        emit_region_start(emitter, guard->keyword);
    else
        GENERATE(guard->keyword, "{");
    emit_region_contents(emitter, &region);
    if (ends_block)
        write_gap(writer, guarded->span.end);
    TokenIndex written_gap = writer->last_gap;
    GENERATE(anchor, "}");
    if (has_handler) {
        emit_cleanup_catch(emitter, anchor, false);
        GENERATE(anchor, "%s = __zcx_landed; goto __zcx_unwind_%u; }", exception_variable, n);
    }
    if (is_in_order) {
        GENERATE(anchor, "goto __zcx_leave_%u; __zcx_done_%u:;", n, n);
        size_t exits_offset = writer_start_section(writer);
        GENERATE(anchor, "if (0) { __zcx_leave_%u:;", n);
        emit_exits(emitter, guard, &region, exception_variable);
        GENERATE(anchor, "goto __zcx_done_%u; }", n);
        writer_move_section(writer, exits_offset, guarded_offset);
    } else {
        emit_exits(emitter, guard, &region, exception_variable);
    }
    GENERATE(guard->span.end - 1, "}");
    writer->last_gap = written_gap;
    close_region(emitter, &region);
}
