/* Runs the benchmark's cases, prints the table, and writes it with the JSON and the charts. */
#include <stdio.h>
#include <stdlib.h>

#include "bench/runner/results.h"

static G_GNUC_NORETURN void exit_with_error(const char *problem, const char *detail)
{
    g_printerr("bench: %s: %s\n", problem, detail);
    exit(EXIT_FAILURE);
}

static Settings parse_options(int *argc, char ***argv)
{
    static char *build_directory, **compilers, **selected;
    static gboolean is_quick;
    static int sample_count;
    static const GOptionEntry entries[] = {
        {"build", 0, 0, G_OPTION_ARG_FILENAME, &build_directory,
         "The build directory that holds the workloads", "DIRECTORY"},
        {"compiler", 0, 0, G_OPTION_ARG_STRING_ARRAY, &compilers, "A compiler that built them",
         "NAME"},
        {"mechanism", 0, 0, G_OPTION_ARG_STRING_ARRAY, &selected, "Measure this one (default: all)",
         "NAME"},
        {"quick", 0, 0, G_OPTION_ARG_NONE, &is_quick, "Take fewer and shorter samples", nullptr},
        {"samples", 0, 0, G_OPTION_ARG_INT, &sample_count, "The number of samples for each figure",
         "COUNT"},
        G_OPTION_ENTRY_NULL};
    g_autoptr(GOptionContext) context = g_option_context_new("[CASE]...");
    g_option_context_set_summary(context,
                                 "A case is a name such as frames/10, or a group, such as frames.");
    g_option_context_add_main_entries(context, entries, nullptr);
    g_autoptr(GError) error = nullptr;
    if (!g_option_context_parse(context, argc, argv, &error) || !build_directory || !compilers)
        exit_with_error("invalid options",
                        error ? error->message : "--build and --compiler are required");

    Settings settings = {build_directory, compilers, {0}, is_quick ? 3 : 11, is_quick ? 2 : 5};
    if (sample_count < 0 || sample_count > 1000)
        exit_with_error("invalid options", "--samples must be between 1 and 1000");
    if (sample_count)
        settings.sample_count = sample_count;
    unsigned enabled_count = 0;
    for (Mechanism i = 0; i < MECHANISM_COUNT; i++)
        enabled_count += settings.is_enabled[i] =
            !selected || g_strv_contains((const char *const *)selected, mechanisms[i].name);
    if (selected && enabled_count != g_strv_length(selected))
        exit_with_error("unknown or repeated mechanism among", g_strjoinv(" ", selected));
    return settings;
}

static bool matches_filter(const BenchmarkCase *benchmark, const char *filter)
{
    g_autofree char *group = g_strconcat(filter, "/", nullptr);
    return g_str_equal(benchmark->name, filter) || g_str_has_prefix(benchmark->name, group);
}

static GPtrArray *select_cases(char **filters)
{
    GPtrArray *selected = g_ptr_array_new();
    for (size_t i = 0; !*filters && i < case_count; i++)
        g_ptr_array_add(selected, GSIZE_TO_POINTER(i));
    for (; *filters; filters++) {
        unsigned previous_count = selected->len;
        for (size_t i = 0; i < case_count; i++)
            if (matches_filter(&cases[i], *filters))
                g_ptr_array_add(selected, GSIZE_TO_POINTER(i));
        if (selected->len == previous_count)
            exit_with_error("bench/runner/cases.c has no such case", *filters);
    }
    return selected;
}

/* Writes `text` to the file `name`, and frees it. If `text` is null, removes a stale file of an
 * earlier run. */
static void save_result(const Settings *settings, const char *name, char *text)
{
    g_autofree char *path = g_build_filename(settings->build_directory, "bench", name, nullptr);
    g_autoptr(GError) error = nullptr;
    if (!text)
        remove(path);
    else if (!g_file_set_contents(path, text, -1, &error))
        exit_with_error("cannot save the results", error->message);
    g_free(text);
}

int main(int argc, char **argv)
{
    Settings settings = parse_options(&argc, &argv);
    g_autoptr(GPtrArray) selected = select_cases(argv + 1);
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(Row));
    Results results = {.settings = &settings, .rows = rows};
    describe_machine(&results);
    for (unsigned i = 0; i < selected->len; i++) {
        const BenchmarkCase *benchmark = &cases[GPOINTER_TO_SIZE(g_ptr_array_index(selected, i))];
        g_printerr("[%u/%u] %s\n", i + 1, selected->len, benchmark->name);
        measure_case(&results, benchmark);
    }
    char *table = format_table(&results);
    printf("\n%sThis table, its JSON and the charts are in %s/bench/.\n", table,
           settings.build_directory);
    save_result(&settings, "results.md", table);
    save_result(&settings, "results.json", format_json(&results));
    save_result(&settings, "throws.svg", draw_throws(&results));
    save_result(&settings, "json.svg", draw_json_reader(&results));
    g_free(results.machine);
    g_ptr_array_unref(results.versions);
    return 0;
}
