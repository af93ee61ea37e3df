/* The results as Markdown tables, which also read well on a terminal, and as JSON. */
#include <jansson.h>
#include <string.h>

#include "bench/runner/results.h"

static void append_measurement(GString *out, Measurement measurement)
{
    g_autofree char *spread =
        measurement.upper_quartile > measurement.lower_quartile
            ? g_strdup_printf("±%.0f%%",
                              50 * (measurement.upper_quartile - measurement.lower_quartile) /
                                  measurement.median)
            : g_strdup("");
    if (measurement.is_measured)
        g_string_append_printf(
            out, " %8.*f %s%*s|",
            measurement.median < 10 && measurement.upper_quartile > measurement.lower_quartile ? 2
            : measurement.median < 100 && measurement.upper_quartile > measurement.lower_quartile
                ? 1
                : 0,
            measurement.median, spread, 5 - (int)g_utf8_strlen(spread, -1), "");
    else
        g_string_append_printf(out, "%15s|", "");
}

static void append_ratio(GString *out, double numerator, double denominator)
{
    if (numerator > 0 && denominator > 0)
        g_string_append_printf(out, " %12.*f |", numerator < 10 * denominator ? 2 : 0,
                               numerator / denominator);
    else
        g_string_append_printf(out, "%14s|", "");
}

static void append_table(GString *out, const Results *results, const char *compiler)
{
    g_string_append_printf(out, "| %-38s |", compiler);
    g_autoptr(GString) separator = g_string_new("|----------------------------------------|");
    for (Mechanism i = 0; i < MECHANISM_COUNT; i++) {
        if (results->settings->is_enabled[i]) {
            g_string_append_printf(out, " %13s |", mechanisms[i].name);
            g_string_append(separator, "--------------:|");
        }
    }
    g_string_append_printf(
        out, " zcx / setjmp |    g++ / zcx |\n%s-------------:|-------------:|\n", separator->str);
    for (size_t i = 0; i < case_count; i++) {
        const Row *row = find_row(results, cases[i].name, compiler);
        if (!row || has_baseline(&cases[i]))
            continue;
        g_autofree char *title =
            g_strdup_printf("%s (%s)", cases[i].title, get_case_unit(&cases[i]));
        g_string_append_printf(out, "| %-38s |", title);
        for (Mechanism j = 0; j < MECHANISM_COUNT; j++)
            if (results->settings->is_enabled[j])
                append_measurement(out, row->measurements[j]);
        append_ratio(out, row->measurements[ZCX].median, row->measurements[SETJMP].median);
        append_ratio(out, row->gxx_median, row->measurements[ZCX].median);
        g_string_append_c(out, '\n');
    }
    g_string_append_c(out, '\n');
}

static void append_forms(GString *out, const Results *results, const char *compiler)
{
    size_t start = out->len;
    for (size_t i = 0; i < case_count; i++) {
        const Row *row = find_row(results, cases[i].name, compiler);
        if (!row || !has_baseline(&cases[i]))
            continue;
        if (out->len == start)
            g_string_append_printf(
                out,
                "| %-60s |           zcx |      baseline |   zcx / base "
                "|\n|%.62s|--------------:|--------------:|-------------:|\n",
                "form; its baseline",
                "--------------------------------------------------------------");
        g_autofree char *title =
            g_strdup_printf("%s (%s)", cases[i].title, get_case_unit(&cases[i]));
        g_string_append_printf(out, "| %-60s |", title);
        append_measurement(out, row->measurements[ZCX]);
        append_measurement(out, row->measurements[CODES]);
        append_ratio(out, row->measurements[ZCX].median, row->measurements[CODES].median);
        g_string_append_c(out, '\n');
    }
    g_string_append(out, out->len > start ? "\n" : "");
}

/* The name of `mechanism` in results.json. */
static const char *get_json_key(Mechanism mechanism)
{
    return mechanism == SLOW_PATH ? "general" : mechanisms[mechanism].name;
}

static json_t *list_crossovers(const Results *results, const char *compiler)
{
    json_t *crossovers = json_array();
    double percent;
    for (Mechanism faster_below = 0; faster_below < MECHANISM_COUNT; faster_below++)
        for (Mechanism faster_above = 0; faster_above < MECHANISM_COUNT; faster_above++)
            if (find_crossover(results, compiler, faster_below, faster_above, &percent))
                json_array_append_new(
                    crossovers, json_pack("{ss ss sf}", "faster_below", get_json_key(faster_below),
                                          "faster_above", get_json_key(faster_above),
                                          "failure_percent", percent));
    return crossovers;
}

static void append_crossovers(GString *out, const Results *results, const char *compiler)
{
    size_t start = out->len;
    for (Mechanism faster_below = 0; faster_below < MECHANISM_COUNT; faster_below++) {
        bool is_first = true;
        for (Mechanism faster_above = 0; faster_above < MECHANISM_COUNT; faster_above++) {
            double percent;
            if (!find_crossover(results, compiler, faster_below, faster_above, &percent))
                continue;
            if (out->len == start)
                g_string_append(
                    out,
                    "The JSON failure rate above which one mechanism is slower than another:\n");
            if (is_first)
                g_string_append_printf(out, "\n- %s is slower than", mechanisms[faster_below].name);
            g_string_append_printf(out, "%s %s at %.2g%%", is_first ? "" : ",",
                                   mechanisms[faster_above].name, percent);
            is_first = false;
        }
    }
    g_string_append(out, out->len > start ? "\n\n" : "");
}

char *format_table(const Results *results)
{
    GString *out = g_string_new(nullptr);
    g_string_append_printf(out,
                           "%s. Medians of %d samples, ± half the range between the quartiles.\n\n",
                           results->machine, results->settings->sample_count);
    for (unsigned i = 0; i < results->versions->len; i++) {
        g_string_append_printf(out, "%s, -O2:\n\n",
                               (const char *)g_ptr_array_index(results->versions, i));
        append_table(out, results, results->settings->compilers[i]);
        append_crossovers(out, results, results->settings->compilers[i]);
        append_forms(out, results, results->settings->compilers[i]);
    }
    return g_string_free(out, false);
}

static json_t *describe_row(const Row *row)
{
    json_t *measurements = json_object();
    for (Mechanism i = 0; i < MECHANISM_COUNT; i++)
        if (row->measurements[i].is_measured)
            json_object_set_new(
                measurements, i == CODES && has_baseline(row->benchmark) ? "peer" : get_json_key(i),
                json_pack("{sf sf sf}", "median", row->measurements[i].median, "lower_quartile",
                          row->measurements[i].lower_quartile, "upper_quartile",
                          row->measurements[i].upper_quartile));
    return json_pack("{ss ss ss ss so}", "case", row->benchmark->name, "title",
                     row->benchmark->title, "compiler", row->compiler, "unit",
                     get_case_unit(row->benchmark), "figures", measurements);
}

char *format_json(const Results *results)
{
    json_t *compilers = json_object(), *rows = json_array();
    for (unsigned i = 0; i < results->versions->len; i++) {
        const char *name = results->settings->compilers[i];
        json_object_set_new(compilers, name,
                            json_pack("{ss so}", "version", g_ptr_array_index(results->versions, i),
                                      "json_crossings", list_crossovers(results, name)));
    }
    for (unsigned i = 0; i < results->rows->len; i++)
        json_array_append_new(rows, describe_row(&g_array_index(results->rows, Row, i)));
    json_auto_t *document =
        json_pack("{ss si so so}", "machine", results->machine, "samples",
                  results->settings->sample_count, "compilers", compilers, "results", rows);
    return json_dumps(document, JSON_INDENT(1) | JSON_REAL_PRECISION(5));
}
