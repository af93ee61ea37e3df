/* --html: one self-contained page. A browser takes seconds to build the elements for a thousand
 * functions, so the page holds only data, and page.js builds the overview or one function from it.
 * Each function's JSON is in an element of its own, which is parsed when the function is opened.
 * The overview comes first, so that it works while those load. page.js describes the format. */
#include "gen/inspector/model/functions.h"
#include "gen/inspector/model/source_text.h"
#include "gen/inspector/views/format.h"
#include "gen/inspector/views/json_text.h"
#include "gen/inspector/views/layout.h"
#include "gen/inspector/views/views.h"

static const char page_style[] = {
#embed "page.css"
    , '\0'};
static const char page_script[] = {
#embed "page.js"
    , '\0'};
static const char page_body[] = {
#embed "page.html"
    , '\0'};

constexpr unsigned LINES_OF_CONTEXT = 3;

/* JSON values that many functions share, and refer to by index. */
typedef struct {
    GHashTable *indices; /* maps the text of a value to its index plus 1 */
    GString *values;     /* separated by commas */
} SharedValues;

typedef struct {
    const SourceFile *file;
    unsigned index;
    GHashTable *line_numbers; /* the set of those that have a call site's code */
} UsedSource;

typedef struct {
    Program *program;
    GString *json;    /* of the current function */
    GString *scratch; /* for one value */
    SharedValues chains, field_kinds, cies;
    GHashTable *cie_indices;     /* maps a Cie to its index plus 1 */
    GPtrArray *sources;          /* of UsedSource */
    GHashTable *sources_by_file; /* maps a SourceFile to its UsedSource */
} Page;

static SharedValues create_shared_values(void)
{
    return (SharedValues){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
                          g_string_new(nullptr)};
}

static void free_shared_values(SharedValues *shared)
{
    g_hash_table_unref(shared->indices);
    g_string_free(shared->values, true);
}

/* Returns the index of the JSON text `value` in `shared`, and empties `value`. */
static unsigned intern_value(SharedValues *shared, GString *value)
{
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(shared->indices, value->str));
    if (!number) {
        number = g_hash_table_size(shared->indices) + 1;
        g_hash_table_insert(shared->indices, g_strdup(value->str), GUINT_TO_POINTER(number));
        append_text(append_text(shared->values, number > 1 ? "," : ""), value->str);
    }
    g_string_truncate(value, 0);
    return number - 1;
}

/* Appends page->scratch to page->json as a string, and empties it. */
static void append_scratch(const Page *page, const char *prefix)
{
    json_append_string(page->json, prefix, page->scratch->str);
    g_string_truncate(page->scratch, 0);
}

/* Writes `json` as an element and empties it. Only "</", "<!" and "<script" can end or alter such
 * an element, and "<" occurs only in strings, where an escape may stand for it. */
static void write_data_element(GString *json, const char *attribute, FILE *out)
{
    (void)fprintf(out, "<script type=\"application/json\" %s>", attribute);
    const char *rest = json->str;
    for (const char *bracket = rest; (bracket = strchr(bracket, '<')); bracket++) {
        if (bracket[1] == '/' || bracket[1] == '!' ||
            g_ascii_strncasecmp(bracket, "<script", strlen("<script")) == 0) {
            (void)fwrite(rest, 1, (size_t)(bracket - rest), out);
            (void)fputs("\\u003c", out);
            rest = bracket + 1;
        }
    }
    (void)fputs(rest, out);
    (void)fputs("</script>\n", out);
    g_string_truncate(json, 0);
}

/* ---- Source ---- */

static void free_used_source(void *source)
{
    g_hash_table_unref(((UsedSource *)source)->line_numbers);
    g_free(source);
}

static UsedSource *get_used_source(const Page *page, const SourceFile *file)
{
    UsedSource *source = g_hash_table_lookup(page->sources_by_file, file);
    if (!source) {
        source = g_new(UsedSource, 1);
        *source = (UsedSource){file, page->sources->len, g_hash_table_new(nullptr, nullptr)};
        g_ptr_array_add(page->sources, source);
        g_hash_table_insert(page->sources_by_file, (void *)(uintptr_t)file, source);
    }
    return source;
}

static void append_site_lines(const Page *page, const CallSite *site)
{
    const LineTable *lines = program_get_lines(page->program);
    const LineRange *first = lines_find_first(lines, site->entry.start, site->entry.end);
    const LineRange *last = lines_find_last(lines, site->entry.start, site->entry.end);
    append_text(page->json, ",[");
    for (const LineRange *line = first; !site->is_damaged && first && last && line <= last;
         line++) {
        if (line > first && line[-1].file == line->file && line[-1].number == line->number)
            continue;
        const UsedSource *source = get_used_source(page, line->file);
        g_hash_table_add(source->line_numbers, GUINT_TO_POINTER(line->number));
        json_append_number(page->json, line > first ? "," : "", source->index);
        json_append_number(page->json, ",", line->number);
    }
    append_text(page->json, "]");
}

static bool is_near_used_line(const UsedSource *source, unsigned number)
{
    for (unsigned near = number - MIN(number, LINES_OF_CONTEXT); near <= number + LINES_OF_CONTEXT;
         near++)
        if (g_hash_table_contains(source->line_numbers, GUINT_TO_POINTER(near)))
            return true;
    return false;
}

static void append_source(GString *json, const UsedSource *source)
{
    g_autoptr(GPtrArray) lines = source_read_lines(source->file);
    json_append_string(json, "{\"path\":", source->file->display_path);
    json_append_string(json, ",\"name\":", source->file->base_name);
    const char *separator = "\"";
    append_text(json, ",\"lines\":{");
    for (unsigned i = 0; i < lines->len; i++) {
        if (is_near_used_line(source, i + 1)) {
            json_append_number(json, separator, i + 1);
            json_append_string(json, "\":", g_ptr_array_index(lines, i));
            separator = ",\"";
        }
    }
    append_text(json, "}}");
}

/* ---- Call sites and their chains ---- */

static unsigned intern_chain(Page *page, const ExceptionTable *table, const CallSite *site)
{
    static const char *const prefixes[] = {[ACTION_CLEANUP] = "[\"cleanup\",",
                                           [ACTION_CATCH] = "[\"catch\",",
                                           [ACTION_CATCH_ALL] = "[\"catch\",",
                                           [ACTION_SPECIFICATION] = "[\"error\","};
    g_autoptr(GString) action_text = site->action_count ? g_string_new(nullptr) : nullptr;
    GString *chain = append_text(page->scratch, "[");
    if (!site->entry.landing_pad)
        append_text(chain, "[\"muted\",\"" NO_LANDING_PAD_TEXT "\"]");
    for (unsigned i = 0; i < site->action_count; i++) {
        const Action *action = table_get_action(table, site, i);
        format_action(g_string_truncate(action_text, 0), table, action);
        json_append_string(append_text(chain, i ? "," : ""), prefixes[action->kind],
                           action_text->str);
        append_text(chain, "]");
    }
    if (site->is_damaged)
        append_text(append_text(chain, chain->len > 1 ? "," : ""), "[\"error\",\"(damaged)\"]");
    return intern_value(&page->chains, append_text(chain, "]"));
}

/* Offset 0 means that the record is absent. */
static void append_record_offset(GString *json, size_t offset)
{
    if (offset)
        json_append_number(json, ",", offset);
}

static void append_site_records(GString *json, const ExceptionTable *table, const CallSite *site)
{
    json_append_number(json, ",[", site->offset);
    for (unsigned i = 0; i < site->action_count; i++) {
        const Action *action = table_get_action(table, site, i);
        append_record_offset(json, action->offset);
        append_record_offset(json, action->caught.offset);
        for (unsigned j = 0; j < action->allowed_count; j++) {
            append_record_offset(json, table_get_allowed_type(table, action, j)->referrer);
            append_record_offset(json, table_get_allowed_type(table, action, j)->offset);
        }
        append_record_offset(json, action->allowed_end);
    }
    append_text(json, "]");
}

static void append_site(Page *page, const ExceptionTable *table, const CallSite *site)
{
    format_range(page->scratch, page->program->image, site->entry.start, site->entry.end);
    append_scratch(page, "[");
    format_source_lines(page->scratch, page->program, site->entry.start, site->entry.end);
    append_scratch(page, ",");
    format_landing_pad(page->scratch, page->program, site->entry.landing_pad);
    append_scratch(page, ",");
    json_append_number(page->json, ",", intern_chain(page, table, site));
    append_site_records(page->json, table, site);
    append_site_lines(page, site);
    append_text(page->json, "]");
}

/* ---- Bytes ---- */

static unsigned intern_field_kind(Page *page, const Field *field)
{
    json_append_string(page->scratch, "[", field->name);
    json_append_string(page->scratch, ",", field->encoding);
    json_append_string(page->scratch, ",", field->subtable);
    append_text(page->scratch, field->record_offset == field->offset ? ",true]" : ",false]");
    return intern_value(&page->field_kinds, page->scratch);
}

static void append_layout(GString *json, Page *page, const ExceptionTable *table, LayoutKind kind)
{
    g_auto(Layout) layout = layout_read(table, kind);
    json_append_string(json, "[", layout.title);
    format_address(append_text(json, ",\""), page->program->image, layout.address);
    append_text(json, "\",\"");
    for (unsigned i = 0; i < layout.fields->len; i++) {
        const Field *field = &g_array_index(layout.fields, Field, i);
        layout_append_bytes(json, &layout, field->offset, field->size, "");
    }
    append_text(json, "\",[");
    for (unsigned i = 0; i < layout.fields->len; i++) {
        const Field *field = &g_array_index(layout.fields, Field, i);
        json_append_number(json, i ? "," : "", field->size);
        json_append_number(json, ",", intern_field_kind(page, field));
        json_append_string(json, ",", layout_get_value(&layout, field));
    }
    append_text(json, "]]");
}

static unsigned intern_cie(Page *page, const ExceptionTable *table)
{
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(page->cie_indices, table->fde->cie));
    if (!number) {
        g_autoptr(GString) json = g_string_new(nullptr);
        append_layout(json, page, table, LAYOUT_CIE);
        number = intern_value(&page->cies, json) + 1;
        g_hash_table_insert(page->cie_indices, (void *)(uintptr_t)table->fde->cie,
                            GUINT_TO_POINTER(number));
    }
    return number - 1;
}

/* ---- Functions ---- */

static void append_fragment(Page *page, const ExceptionTable *table, bool is_entry)
{
    g_autofree char *name =
        is_entry ? nullptr : program_get_function_name(page->program, table->fde);
    json_append_string(page->json, "[", name);
    format_summary(page->scratch, table);
    append_scratch(page, ",");
    if (!table->sites->len)
        format_empty_table(page->scratch, table);
    append_scratch(page, ",");
    append_text(page->json, ",[");
    for (unsigned i = 0; i < table->sites->len; i++) {
        append_text(page->json, i ? "," : "");
        append_site(page, table, table_get_site(table, i));
    }
    json_append_number(page->json, "],", intern_cie(page, table));
    append_layout(append_text(page->json, ","), page, table, LAYOUT_FDE);
    append_layout(append_text(page->json, ","), page, table, LAYOUT_LSDA);
    append_text(page->json, "]");
}

static void append_overview_row(const Page *page, const Function *function,
                                const TableSummary *summary)
{
    const Fde *entry = function->fragments[0];
    GString *row = page->json;
    g_autofree char *name = program_get_function_name(page->program, entry);
    json_append_string(row, "{\"name\":", name);
    format_source_lines(page->scratch, page->program, entry->start, entry->start + 1);
    append_scratch(page, ",\"source\":");
    append_text(row, ",\"ranges\":\"");
    for (unsigned i = 0; i < function->fragment_count; i++)
        format_range(append_text(row, i ? " " : ""), page->program->image,
                     function->fragments[i]->start, function->fragments[i]->end);
    append_text(row, symbols_find(&page->program->symbols, entry->start) ? "\","
                                                                         : "\",\"unnamed\":true,");
    json_append_counts(row, summary->counts, summary);
    append_text(row, summary->is_damaged ? ",\"damaged\":true}" : "}");
}

static void write_function(Page *page, const Function *function, FILE *out)
{
    for (unsigned i = 0; i < function->fragment_count; i++) {
        if (function->fragments[i]->lsda) {
            g_auto(ExceptionTable) table = table_read(page->program, function->fragments[i]);
            append_text(page->json, page->json->len ? "," : "[");
            append_fragment(page, &table, i == 0);
        }
    }
    if (page->json->len)
        write_data_element(append_text(page->json, "]"), "class=\"function\"", out);
}

/* ---- The page ---- */

static void write_index(const Page *page, const ViewRequest *request, const GArray *functions)
{
    GString *json = page->json;
    json_append_string(json, "{\"file\":", page->program->name);
    append_text(json, request->is_whole_file ? ",\"isWholeFile\":true" : ",\"isWholeFile\":false");
    append_text(json, ",\"functions\":[");
    const char *separator = "\n";
    for (unsigned i = 0; i < functions->len; i++) {
        const Function *function = &g_array_index(functions, Function, i);
        g_auto(TableSummary) summary = {};
        summary_add_function(&summary, page->program, function);
        if (summary.counts[COUNT_TABLES]) {
            append_text(json, separator);
            append_overview_row(page, function, &summary);
            separator = ",\n";
        }
    }
    json_append_diagnostics(json, "],\n\"errors\":", &page->program->image->diagnostics);
    write_data_element(append_text(json, "}"), "id=\"index\"", request->out);
}

static void write_shared_values(const Page *page, FILE *out)
{
    GString *json = page->json;
    json_append_number(json, "{\"contextLineCount\":", LINES_OF_CONTEXT);
    append_text(append_text(json, ",\n\"chains\":["), page->chains.values->str);
    append_text(append_text(json, "],\n\"fieldKinds\":["), page->field_kinds.values->str);
    append_text(append_text(json, "],\n\"cies\":["), page->cies.values->str);
    append_text(json, "],\n\"sources\":[");
    for (unsigned i = 0; i < page->sources->len; i++)
        append_source(append_text(json, i ? ",\n" : ""), g_ptr_array_index(page->sources, i));
    write_data_element(append_text(json, "]}"), "id=\"shared\"", out);
}

static void write_head(const ViewRequest *request)
{
    g_autofree char *name = g_markup_escape_text(request->program->name, -1);
    (void)fprintf(request->out,
                  "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<title>Exception tables of %s</title>\n<style>\n%s</style>\n</head><body>\n%s",
                  name, page_style, page_body);
}

static void clear_page(Page *page)
{
    g_string_free(page->json, true);
    g_string_free(page->scratch, true);
    free_shared_values(&page->chains);
    free_shared_values(&page->field_kinds);
    free_shared_values(&page->cies);
    g_hash_table_unref(page->cie_indices);
    g_hash_table_unref(page->sources_by_file);
    g_ptr_array_unref(page->sources);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Page, clear_page)

void write_html_view(const ViewRequest *request)
{
    g_auto(Page) page = {.program = request->program,
                         .json = g_string_new(nullptr),
                         .scratch = g_string_new(nullptr),
                         .chains = create_shared_values(),
                         .field_kinds = create_shared_values(),
                         .cies = create_shared_values(),
                         .cie_indices = g_hash_table_new(nullptr, nullptr),
                         .sources = g_ptr_array_new_with_free_func(free_used_source),
                         .sources_by_file = g_hash_table_new(nullptr, nullptr)};
    g_auto(FunctionList) list = functions_group(request->program, request->fdes);
    write_head(request);
    write_index(&page, request, list.functions);
    (void)fprintf(request->out, "<script>\n%s</script>\n", page_script);
    for (unsigned i = 0; i < list.functions->len; i++)
        write_function(&page, &g_array_index(list.functions, Function, i), request->out);
    write_shared_values(&page, request->out);
    (void)fputs("<script>finishLoading();</script>\n</body></html>\n", request->out);
}
