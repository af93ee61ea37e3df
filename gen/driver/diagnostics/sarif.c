#include "gen/driver/diagnostics/sarif.h"

#include <stdlib.h>
#include <string.h>

static const char document_start[] = "{\"$schema\"";

static json_t *parse_document(const char *start)
{
    /* Paths and messages hold the user's bytes, in any encoding. */
    g_autofree char *text = g_utf8_make_valid(start, -1);
    return json_loads(text, JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, nullptr);
}

/* Follows member names that are separated by "/". An array stands for its first element. */
static json_t *find_member(json_t *value, const char *path)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    for (char **name = names; *name; name++)
        value = json_object_get(json_is_array(value) ? json_array_get(value, 0) : value, *name);
    return value;
}

static const char *get_string(Report *report, json_t *value, const char *path)
{
    return report_copy_string(report, json_string_value(find_member(value, path)));
}

/* Undoes SARIF's markup: doubled braces, and links of the form [text](target). */
static char *get_plain_message(Report *report, json_t *owner)
{
    GString *text = g_string_new(get_string(report, owner, "message/text"));
    g_string_replace(text, "{{", "{", 0);
    g_string_replace(text, "}}", "}", 0);
    for (const char *end;
         (end = strstr(text->str, "](http")) || (end = strstr(text->str, "](sarif:"));) {
        const char *start = memrchr(text->str, '[', (size_t)(end - text->str));
        size_t length = strcspn(end, ")");
        g_string_erase(text, end - text->str, (gssize)(length + (end[length] == ')')));
        if (start)
            g_string_erase(text, start - text->str, 1);
    }
    return g_string_free(text, false);
}

static void read_rule(Diagnostic *diagnostic, const char *rule)
{
    diagnostic->is_promoted = g_str_has_prefix(rule, "-Werror");
    if (diagnostic->is_promoted)
        diagnostic->option = rule + strcspn(rule, "=") + (strchr(rule, '=') != nullptr);
    else if (g_str_has_prefix(rule, "-W"))
        diagnostic->option = rule + strlen("-W");
}

static void read_result(Report *report, json_t *result)
{
    const char *level = get_string(report, result, "level");
    const char *function =
        get_string(report, result, "locations/logicalLocations/fullyQualifiedName");
    json_t *location = find_member(result, "locations/physicalLocation");
    g_autofree char *message = get_plain_message(report, result);
    Severity severity = g_str_equal(level, "note")      ? SEVERITY_NOTE
                        : g_str_equal(level, "warning") ? SEVERITY_WARNING
                                                        : SEVERITY_ERROR;
    unsigned count = report->diagnostics->len;
    Diagnostic *diagnostic = count ? report->diagnostics->pdata[count - 1] : nullptr;
    /* gcc gives some notes a result of their own, right after the one that they explain. */
    if (severity == SEVERITY_NOTE && diagnostic && diagnostic->severity != SEVERITY_NOTE &&
        location && g_str_equal(function, diagnostic->function) &&
        !strstr(message, "#pragma message")) {
        g_ptr_array_add(diagnostic->notes, g_steal_pointer(&message));
    } else {
        diagnostic = report_add_diagnostic(report, severity);
        diagnostic->path = get_string(report, location, "artifactLocation/uri");
        diagnostic->line = (unsigned)json_integer_value(find_member(location, "region/startLine"));
        diagnostic->function = function;
        diagnostic->message = report_copy_string(report, message);
        read_rule(diagnostic, get_string(report, result, "ruleId"));
    }
    json_array_append(diagnostic->results, result);
    json_t *related = json_object_get(result, "relatedLocations");
    for (size_t i = 0; i < json_array_size(related); i++)
        if (json_object_get(json_array_get(related, i), "message"))
            g_ptr_array_add(diagnostic->notes,
                            get_plain_message(report, json_array_get(related, i)));
}

void extract_gcc_sarif(Report *report, GString *output)
{
    const char *start = strstr(output->str, document_start);
    if (!start)
        return;
    report->document = parse_document(start);
    g_string_truncate(output, (size_t)(start - output->str));
    json_t *results = find_member(report->document, "runs/results");
    for (size_t i = 0; i < json_array_size(results); i++)
        read_result(report, json_array_get(results, i));
}

void attach_clang_sarif(Report *report, const GString *text)
{
    const char *start = strstr(text->str, "\n{");
    report->document = parse_document(start ? start : text->str);
    json_t *results = find_member(report->document, "runs/results");
    size_t next_index = 0;
    for (unsigned i = 0; i < report->diagnostics->len; i++) {
        const Diagnostic *diagnostic = report->diagnostics->pdata[i];
        for (unsigned j = 0; j <= diagnostic->notes->len; j++)
            json_array_append(diagnostic->results, json_array_get(results, next_index++));
    }
}

/* ---- Writing ---- */

static json_t *create_string(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

static json_t *create_location(const Diagnostic *diagnostic)
{
    g_autofree char *path = g_canonicalize_filename(diagnostic->path, nullptr);
    g_autofree char *uri = g_filename_to_uri(path, nullptr, nullptr);
    json_t *region = diagnostic->line
                         ? json_pack("{sIsI}", "startLine", (json_int_t)diagnostic->line,
                                     "startColumn", (json_int_t)MAX(diagnostic->column, 1))
                         : nullptr;
    return json_pack("{s{s{ss}so*}}", "physicalLocation", "artifactLocation", "uri", uri, "region",
                     region);
}

static json_t *create_result(const Diagnostic *diagnostic)
{
    static const char *const levels[] = {
        [SEVERITY_NOTE] = "note", [SEVERITY_WARNING] = "warning", [SEVERITY_ERROR] = "error"};
    const char *level = levels[diagnostic->severity];
    g_autofree char *rule =
        *diagnostic->option ? g_strconcat("-W", diagnostic->option, nullptr) : g_strdup(level);
    g_autoptr(GString) message = g_string_new(diagnostic->message);
    g_string_replace(message, "{", "{{", 0);
    g_string_replace(message, "}", "}}", 0);
    return json_pack("{sssss{so}s[o*]}", "ruleId", rule, "level", level, "message", "text",
                     create_string(message->str), "locations",
                     *diagnostic->path ? create_location(diagnostic) : nullptr);
}

/* A result of another run has indices into that run's tables. The names beside them suffice. */
static void remove_indices(json_t *value)
{
    json_object_del(value, "index");
    json_object_del(value, "taxa");
    for (void *member = json_object_iter(value); member;
         member = json_object_iter_next(value, member))
        remove_indices(json_object_iter_value(member));
    for (size_t i = 0; i < json_array_size(value); i++)
        remove_indices(json_array_get(value, i));
}

static json_t *create_document(void)
{
    return json_pack("{sssss[{s{s{ssss}}}]}", "$schema",
                     "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                     "sarif-schema-2.1.0.json",
                     "version", "2.1.0", "runs", "tool", "driver", "name", "zcx-cc", "version",
                     ZCX_VERSION);
}

GString *format_sarif(const Report *base, const GPtrArray *diagnostics)
{
    json_t *results = json_array();
    for (unsigned i = 0; i < diagnostics->len; i++) {
        const Diagnostic *diagnostic = diagnostics->pdata[i];
        if (!g_hash_table_contains(base->by_identity, diagnostic->identity))
            remove_indices(diagnostic->results);
        if (json_array_size(diagnostic->results))
            json_array_extend(results, diagnostic->results);
        else
            json_array_append_new(results, create_result(diagnostic));
    }
    json_t *document = base->document ? json_copy(base->document) : create_document();
    json_t *run = json_array_get(json_object_get(document, "runs"), 0);
    json_object_set_new(run, "results", results);
    json_object_set_new(json_array_get(json_object_get(run, "invocations"), 0),
                        "executionSuccessful",
                        json_boolean(!count_diagnostics(diagnostics, SEVERITY_ERROR)));
    char *text = json_dumps(document, JSON_INDENT(2));
    GString *output = g_string_append_c(g_string_new(text), '\n');
    free(text);
    json_decref(document);
    return output;
}
