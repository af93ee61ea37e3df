/* --explain: what the personality routine does in one frame, in each of the two phases. */
#include <inttypes.h>

#include "gen/inspector/elf/names.h"
#include "gen/inspector/types/thrown_type.h"
#include "gen/inspector/views/format.h"
#include "gen/inspector/views/location.h"
#include "gen/inspector/views/views.h"

#define STEP_INDENT "    "

typedef struct {
    const ViewRequest *request;
    GString *text;
    const ThrownType *thrown;
} Explanation;

/* The result of phase 1 for one action chain. */
typedef struct {
    const Action *handler; /* the matching catch clause or the violated specification */
    const Action *cleanup;
} SearchResult;

[[gnu::format(printf, 2, 3)]] static void append_step(const Explanation *explanation,
                                                      const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(g_string_append(explanation->text, STEP_INDENT), format, arguments);
    va_end(arguments);
    g_string_append_c(explanation->text, '\n');
}

static void append_phase_heading(const Explanation *explanation, int phase)
{
    format_coloured_text(explanation->text,
                         phase == 1 ? "  phase 1, search\n" : "  phase 2, clean up\n",
                         explanation->request->colours->heading);
}

static void explain_propagation(const Explanation *explanation, const char *reason)
{
    append_step(explanation, "%s: " NO_LANDING_PAD_TEXT, reason);
    append_phase_heading(explanation, 2);
    append_step(explanation, "nothing to run: " NO_LANDING_PAD_TEXT);
}

static TypeMatch match_type(const Explanation *explanation, const ExceptionTable *table,
                            const ExceptionType *type)
{
    return thrown_type_match(explanation->thrown, table->personality->language, type);
}

/* When zcx's personality routine rejects a foreign exception, the runtime that threw it decides the
 * outcome. */
static const char *select_outcome(const Explanation *explanation, const ExceptionTable *table,
                                  const char *native_outcome)
{
    const Language *language = table->personality->language;
    return language->root_type && thrown_type_is_foreign(explanation->thrown, language)
               ? "the exception's own language treats it as uncaught"
               : native_outcome;
}

/* Appends the effect of `action` on the exception, and returns whether it ends the search. */
static bool explain_action(const Explanation *explanation, const ExceptionTable *table,
                           const Action *action)
{
    const char *outcome = "noted for phase 2", *reason = nullptr;
    bool ends_search = false;
    if (action->kind == ACTION_SPECIFICATION) {
        ends_search = true;
        for (unsigned i = 0; i < action->allowed_count; i++)
            ends_search &=
                !match_type(explanation, table, table_get_allowed_type(table, action, i)->type)
                     .matches;
        outcome = ends_search ? "not allowed" : "allowed";
    } else if (action->kind != ACTION_CLEANUP) {
        TypeMatch match = match_type(explanation, table, action->caught.type);
        ends_search = match.matches;
        outcome = ends_search ? "matches" : "does not match";
        reason = match.reason;
    }
    format_action(g_string_append(explanation->text, STEP_INDENT), table, action);
    g_string_append_printf(explanation->text, ": %s%s%s\n", outcome, reason ? ", " : "",
                           reason ? reason : "");
    return ends_search;
}

static SearchResult explain_search_phase(const Explanation *explanation,
                                         const ExceptionTable *table, const CallSite *site)
{
    SearchResult result = {};
    for (unsigned i = 0; i < site->action_count && !result.handler; i++) {
        const Action *action = table_get_action(table, site, i);
        if (explain_action(explanation, table, action))
            result.handler = action;
        else if (action->kind == ACTION_CLEANUP && !(result.cleanup && result.cleanup->filter))
            result.cleanup = action;
    }
    return result;
}

static void explain_landing_pad(const Explanation *explanation, const ExceptionTable *table,
                                const CallSite *site, int64_t selector)
{
    format_location(g_string_append(explanation->text, STEP_INDENT "enter the landing pad at "),
                    table->program, site->entry.landing_pad);
    g_string_append_printf(explanation->text, " with selector %" PRId64 "\n", selector);
}

/* zcx gives a finally or a defer a selector of its own: see personality/lsda/format.h. */
static int64_t get_cleanup_selector(const ExceptionTable *table, const Action *cleanup)
{
    if (table->personality->language == &language_zcx && !table->lsda.type_base)
        return LSDA_SOLE_CLEANUP_SELECTOR;
    return cleanup ? cleanup->filter : 0;
}

static void explain_cleanup_phase(const Explanation *explanation, const ExceptionTable *table,
                                  const CallSite *site, SearchResult result)
{
    int64_t selector = get_cleanup_selector(table, result.cleanup);
    append_phase_heading(explanation, 2);
    if (!result.handler && !result.cleanup) {
        append_step(explanation, "nothing to run: " NO_LANDING_PAD_TEXT);
        return;
    }
    explain_landing_pad(explanation, table, site,
                        result.handler && !selector ? result.handler->filter : selector);
    if (!result.handler)
        append_step(explanation, "the cleanup runs, and unwinding resumes");
    else if (selector)
        append_step(explanation, "the cleanup runs, and unwinding resumes in this frame");
    else if (result.cleanup)
        append_step(explanation, "the cleanup runs");

    if (result.handler && result.handler->kind == ACTION_SPECIFICATION) {
        append_step(explanation, "%s", table->personality->language->on_violation);
    } else if (result.handler) {
        format_action(g_string_append(explanation->text, STEP_INDENT), table, result.handler);
        g_string_append(explanation->text, ": the handler runs\n");
    }
}

static void explain_site(const Explanation *explanation, const ExceptionTable *table,
                         const CallSite *site)
{
    const Language *language = table->personality->language;
    format_range(g_string_append(explanation->text, STEP_INDENT "call site "),
                 table->program->image, site->entry.start, site->entry.end);
    g_string_append(explanation->text, " covers the call\n");
    if (!site->entry.landing_pad) {
        explain_propagation(explanation, "no landing pad");
        return;
    }
    SearchResult result = explain_search_phase(explanation, table, site);
    if (!result.handler) {
        append_step(explanation, "no handler here: the search goes on");
    } else if (result.handler->kind != ACTION_SPECIFICATION) {
        append_step(explanation, "handler found: the search ends");
    } else if (language->lands_on_specification) {
        append_step(explanation, "the search ends");
    } else {
        append_step(explanation, "the search ends: %s",
                    select_outcome(explanation, table, language->on_violation));
        return;
    }
    explain_cleanup_phase(explanation, table, site, result);
}

static const CallSite *find_call_site(const ExceptionTable *table, uint64_t address)
{
    for (unsigned i = 0; i < table->sites->len; i++)
        if (table_get_site(table, i)->entry.start <= address &&
            address < table_get_site(table, i)->entry.end)
            return table_get_site(table, i);
    return nullptr;
}

static void explain_table(const Explanation *explanation, ThrowPoint point)
{
    g_auto(ExceptionTable) table = table_read(explanation->request->program, point.fde);
    const CallSite *site = find_call_site(&table, point.address);
    const char *outcome = table.personality->language->on_unlisted;
    if (site ? site->is_damaged : table.is_damaged)
        append_step(explanation, "the table is damaged");
    else if (site)
        explain_site(explanation, &table, site);
    else if (outcome)
        append_step(explanation, "no call site covers the call: %s",
                    select_outcome(explanation, &table, outcome));
    else
        explain_propagation(explanation, "no call site covers the call");
}

static void explain_point(const Explanation *explanation, ThrowPoint point)
{
    Program *program = explanation->request->program;
    const ColourScheme *colours = explanation->request->colours;
    g_autofree char *name = point.fde ? program_get_function_name(program, point.fde) : nullptr;
    format_coloured_text(g_string_append(explanation->text, "\n"), name ? name : "code",
                         colours->heading);
    format_location(g_string_append(explanation->text, ", at "), program, point.address);
    g_string_append_c(explanation->text, '\n');
    append_phase_heading(explanation, 1);
    if (!point.fde)
        append_step(explanation, "no unwind information: the search ends without a handler");
    else if (!eh_frame_is_reachable(&program->fdes, program->image, point.fde, point.address))
        append_step(explanation, "the unwinder does not find this function's FDE (see --check): "
                                 "the search ends without a handler");
    else if (!point.fde->lsda)
        explain_propagation(explanation, "no exception table");
    else
        explain_table(explanation, point);
}

/* Returns a key that is equal for calls with the same explanation: the start of the call site, or
 * else of the function. Sets `*is_listed` to false for a call that the LSDA omits because it cannot
 * throw. */
static uint64_t get_group_key(Program *program, ThrowPoint point, bool *is_listed)
{
    *is_listed = true;
    if (!point.fde || !point.fde->lsda)
        return point.fde ? point.fde->start : 0;
    g_auto(ExceptionTable) table = table_read_silently(program, point.fde, nullptr);
    const CallSite *site = find_call_site(&table, point.address);
    *is_listed = site != nullptr;
    return site ? site->entry.start : point.fde->start;
}

/* Explains the `points` whose is_listed equals `select_listed`, once for each call site. Returns
 * the number of explanations. */
static unsigned explain_points(const Explanation *explanation, const GArray *points,
                               bool select_listed)
{
    unsigned count = 0;
    uint64_t previous = UINT64_MAX;
    for (unsigned i = 0; i < points->len; i++) {
        bool is_listed;
        ThrowPoint point = g_array_index(points, ThrowPoint, i);
        uint64_t group_key = get_group_key(explanation->request->program, point, &is_listed);
        if (is_listed == select_listed && group_key != previous) {
            explain_point(explanation, point);
            previous = group_key;
            count++;
        }
    }
    return count;
}

/* Ada's exceptions have no ancestors, so a clause there matches by name alone. */
static bool are_all_in_ada(const Program *program, const GArray *points)
{
    for (unsigned i = 0; i < points->len; i++) {
        const Fde *fde = g_array_index(points, ThrowPoint, i).fde;
        if (!fde || program_get_personality(program, fde)->language != &language_ada)
            return false;
    }
    return true;
}

/* Lists the ancestors that the thrown type, or what it points at, converts to. */
static void append_ancestors(GString *text, const ThrownType *thrown)
{
    const GArray *ancestors = thrown->ancestry.types, *pointers = thrown->name.pointers;
    if (pointers->len > 1 || (pointers->len && g_array_index(pointers, PointerLevel, 0).member_of))
        return;
    const char *separator = pointers->len ? ", which also points at " : ", which is also ";
    for (unsigned i = 1; i < ancestors->len; i++) {
        const Ancestor *ancestor = &g_array_index(ancestors, Ancestor, i);
        if (ancestor->is_public && ancestor->subobject_count == 1) {
            g_string_append(g_string_append(text, separator), ancestor->name);
            separator = ", ";
        }
    }
}

/* `type_count` is the number of types that have the thrown type's name. */
static void append_introduction(const Explanation *explanation, const GArray *points,
                                unsigned type_count)
{
    const ThrownType *thrown = explanation->thrown;
    GString *text = explanation->text;
    g_string_append_printf(text, "throw %s", thrown->name.spelling);
    append_ancestors(text, thrown);
    g_string_append_c(text, '\n');
    if (!thrown->ancestry.is_complete && !are_all_in_ada(explanation->request->program, points))
        g_string_append_printf(text,
                               "note: this file does not describe %s%s, so a clause for an "
                               "ancestor may match where this says that it does not\n",
                               thrown->ancestry.types->len > 1 ? "every ancestor of " : "",
                               thrown->name.leaf);
    if (type_count == 1)
        return;
    g_string_append_printf(text, "note: %u types have this name; this one ", type_count);
    if (thrown->language == &language_zcx) {
        g_autofree char *fields = name_escape(types_get_fields(thrown->types, thrown->address));
        g_string_append_printf(text, "has the fields {%s}", fields);
    } else {
        format_address(g_string_append(text, "is described at "), thrown->types->image,
                       thrown->address);
    }
    g_string_append_c(text, '\n');
}

void write_explain_view(const ViewRequest *request, const char *location, const char *thrown,
                        GError **error)
{
    g_autoptr(GArray) points = location_resolve(request, location, error);
    if (!points)
        return;
    g_autoptr(GString) text = g_string_new(nullptr);
    g_autoptr(GArray) thrown_types = thrown_types_find(&request->program->types, thrown);
    for (unsigned i = 0; i < thrown_types->len; i++) {
        Explanation explanation = {request, text, &g_array_index(thrown_types, ThrownType, i)};
        g_string_append(text, i ? "\n" : "");
        append_introduction(&explanation, points, thrown_types->len);
        if (!explain_points(&explanation, points, true))
            explain_points(&explanation, points, false);
    }
    flush_text(text, request->out);
}
