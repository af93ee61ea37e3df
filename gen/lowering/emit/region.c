/* Regions become Objective-C's @try and @catch, for their exception edges.
 * @finally is of no use: clang makes it a catch-all, which hides the outer clauses from phase 1.
 *
 * So the normal exits are lowered here too. A jump out of a region goes to a stub behind it, which
 * runs the region's cleanup and repeats the jump from there. */
#include "gen/common/placeholder.h"
#include "gen/lowering/emit/emitter.h"

void open_region(Emitter *emitter, Region *region, const Node *node)
{
    *region = (Region){.node = node,
                       .number = ++emitter->last_number,
                       .outer = emitter->region,
                       .start_offset = writer_start_section(emitter->writer),
                       .exits = g_ptr_array_new(),
                       .forwarded = g_ptr_array_new(),
                       .exit_codes = g_hash_table_new(nullptr, nullptr)};
}

void emit_region_contents(Emitter *emitter, Region *region)
{
    emitter->region = region;
    emit_span(emitter, region->node, region->node->span);
    emitter->region = region->outer;
}

void close_region(Emitter *emitter, Region *region)
{
    if (region->has_exit_variable) {
        size_t offset = writer_start_section(emitter->writer);
        GENERATE(region->node->keyword, "int __zcx_exit_code_%u;", region->number);
        writer_move_section(emitter->writer, offset, region->start_offset);
    }
    g_ptr_array_unref(region->exits);
    g_ptr_array_unref(region->forwarded);
    g_hash_table_unref(region->exit_codes);
}

void emit_region_start(Emitter *emitter, TokenIndex anchor)
{
    GENERATE(anchor, emitter->has_tables ? "@try {" : "{");
}

void emit_handler_start(Emitter *emitter, TokenIndex anchor, const char *placeholder,
                        unsigned number)
{
    if (emitter->has_tables)
        GENERATE(anchor, "@catch (%s%u *__zcx_landed) {", placeholder, number);
    else
        GENERATE(anchor, "if (0) { void *__zcx_landed = 0;");
}

/* Where one landing pad leads to another for the same class, clang keeps the first selector in a
 * register, which the function must then save. So nested pads get different classes. */
void emit_cleanup_catch(Emitter *emitter, TokenIndex anchor, bool is_for_handler)
{
    unsigned number = is_for_handler;
    for (const Region *region = emitter->region; region; region = region->outer)
        number += 2;
    emit_handler_start(emitter, anchor, PLACEHOLDER_CLEANUP,
                       number % emitter->source->dialect.compiler->cleanup_class_count);
}

/* ---- Jumps ---- */

/* The innermost region that the jump leaves and that has code to run, or nullptr. */
static Region *find_next_exited_region(const Emitter *emitter, const Node *jump)
{
    for (Region *region = emitter->region; region; region = region->outer) {
        if (node_is_ancestor(region->node, jump->jump.target))
            return nullptr;
        if (node_runs_code_on_exit(emitter->source, region->node))
            return region;
    }
    return nullptr;
}

static const Node *get_destination(const Node *jump)
{
    return jump->kind == NODE_JUMP ? jump->jump.clause : jump->jump.target;
}

unsigned get_exit_code(const Node *jump)
{
    const Node *target = get_destination(jump);
    return jump->kind == NODE_RETURN ? 1 : 2 * target->keyword + (jump->kind == NODE_CONTINUE);
}

static bool needs_generated_label(const Emitter *emitter, const Node *jump)
{
    return node_is_named_jump(emitter->source, jump) &&
           node_has_moved_header(emitter->function, jump->jump.target);
}

void emit_onward_jump(Emitter *emitter, const Node *jump, TokenIndex anchor)
{
    const Token *keyword = &emitter->source->tokens[jump->keyword];
    Region *region = find_next_exited_region(emitter, jump);
    if (region) {
        if (g_hash_table_add(region->exit_codes, GUINT_TO_POINTER(get_exit_code(jump))))
            g_ptr_array_add(region->exits, (void *)(uintptr_t)jump);
        GENERATE(anchor, "goto __zcx_exit_%u_%u;", region->number, get_exit_code(jump));
    } else if (jump->kind == NODE_RETURN) {
        GENERATE(anchor, "return");
        emit_temporary_load(emitter, emitter->result, anchor);
        GENERATE(anchor, ";");
    } else if (jump->kind == NODE_RETRY || jump->kind == NODE_JUMP) {
        GENERATE(anchor, "goto __zcx_target_%u;",
                 emitter_get_number(emitter, get_destination(jump)));
    } else if (needs_generated_label(emitter, jump)) {
        GENERATE(anchor, "%s __zcx_statement_%u;", keyword->name->text, jump->jump.target->keyword);
    } else {
        GENERATE(anchor, "%s %s;", keyword->name->text,
                 keyword[1].name ? get_spelling(keyword[1].name) : "");
    }
}

void emit_jump(Emitter *emitter, const Node *jump)
{
    if ((jump->kind == NODE_RETURN && emitter->keeps_returns) ||
        (jump->kind != NODE_RETRY && !find_next_exited_region(emitter, jump) &&
         !needs_generated_label(emitter, jump))) {
        emit_span(emitter, jump, jump->span);
    } else {
        Span value = {jump->span.first + 1, jump->span.end - 1};
        write_gap(emitter->writer, jump->keyword);
        GENERATE(jump->keyword, "{");
        if (jump->kind == NODE_RETURN && value.first < value.end) {
            emit_temporary_store(emitter, emitter->result, jump, value);
            GENERATE(jump->keyword, ";");
        }
        emit_onward_jump(emitter, jump, jump->keyword);
        GENERATE(jump->keyword, "}");
    }
}

/* ---- One sequence of code for all ways out ---- */

void emit_shared_entries(Emitter *emitter, Region *region, TokenIndex anchor)
{
    unsigned n = region->number;
    region->has_exit_variable = true;
    GENERATE(anchor, "__zcx_exit_code_%u = 0;", n);
    for (unsigned i = 0; i < region->exits->len; i++) {
        unsigned code = get_exit_code(g_ptr_array_index(region->exits, i));
        GENERATE(anchor, "if (0) { __zcx_exit_%u_%u: __zcx_exit_code_%u = %u; }", n, code, n, code);
    }
    if (region->forwarded->len)
        GENERATE(anchor, "__zcx_forward_%u:;", n);
}

/* Many jumps that leave the next region too are passed on together. A test for each of them in each
 * region would make the output quadratic. */
void emit_shared_dispatch(Emitter *emitter, const Region *region, TokenIndex anchor)
{
    g_autoptr(GPtrArray) jumps = g_ptr_array_copy(region->exits, nullptr, nullptr);
    g_ptr_array_extend(jumps, region->forwarded, nullptr, nullptr);
    Region *recipient = nullptr;
    for (unsigned i = 0; i < jumps->len; i++) {
        const Node *jump = g_ptr_array_index(jumps, i);
        Region *next =
            jumps->len > MAX_COPY_COUNT ? find_next_exited_region(emitter, jump) : nullptr;
        if (next) {
            recipient = next;
            g_ptr_array_add(next->forwarded, g_ptr_array_index(jumps, i));
        } else {
            GENERATE(anchor, "if (__zcx_exit_code_%u == %u)", region->number, get_exit_code(jump));
            emit_onward_jump(emitter, jump, anchor);
        }
    }
    if (recipient)
        GENERATE(anchor,
                 "if (__zcx_exit_code_%u > 0) { __zcx_exit_code_%u = __zcx_exit_code_%u; goto "
                 "__zcx_forward_%u; }",
                 region->number, recipient->number, region->number, recipient->number);
}
