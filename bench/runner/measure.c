#include <fcntl.h>
#include <gelf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/runner/results.h"

/* Runs a command, split with shell quoting rules but without a shell. Returns its stdout. */
static char *G_GNUC_PRINTF(2, 3) run_command(bool use_slow_path, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), "ZCX_CACHE");
    if (use_slow_path)
        environment = g_environ_setenv(environment, "ZCX_CACHE", "0", true);
    g_auto(GStrv) argv = nullptr;
    g_autoptr(GError) error = nullptr;
    char *output = nullptr;
    int status;
    if (!g_shell_parse_argv(command, nullptr, &argv, &error) ||
        !g_spawn_sync(nullptr, argv, environment,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_LEAVE_DESCRIPTORS_OPEN, nullptr, nullptr,
                      &output, nullptr, &status, &error) ||
        !g_spawn_check_wait_status(status, &error)) {
        g_printerr("%s: %s\n", command, error->message);
        exit(EXIT_FAILURE);
    }
    return output;
}

static double sum_section_sizes(const char *path, const char *prefix)
{
    int descriptor = open(path, O_RDONLY);
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(descriptor, ELF_C_READ, nullptr);
    size_t name_table_index, total = 0;
    if (elf_getshdrstrndx(elf, &name_table_index) != 0) {
        g_printerr("%s: %s\n", path, elf_errmsg(-1));
        exit(EXIT_FAILURE);
    }
    GElf_Shdr header;
    for (Elf_Scn *section = nullptr;
         (section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header);)
        total += g_str_has_prefix(elf_strptr(elf, name_table_index, header.sh_name), prefix)
                     ? header.sh_size
                     : 0;
    elf_end(elf);
    close(descriptor);
    return (double)total;
}

static bool is_applicable(const BenchmarkCase *benchmark, Mechanism mechanism)
{
    if (benchmark->method == METHOD_COMPILE_PLAIN || has_baseline(benchmark))
        return mechanism == CODES || mechanism == ZCX;
    if (benchmark->method == METHOD_COMPILE || benchmark->method == METHOD_SPLIT)
        return mechanism == CODES || mechanism == SETJMP || mechanism == CXX || mechanism == ZCX;
    if (g_strcmp0(benchmark->workload, "sorting") == 0)
        return mechanism > RESULT;
    return mechanism != SLOW_PATH || benchmark->method < METHOD_STACK;
}

static void compile_case(const Settings *settings, const BenchmarkCase *benchmark,
                         const char *compiler, Mechanism mechanism)
{
    g_autofree char *driver = mechanism == ZCX
                                  ? g_strdup_printf("'%s/bin/zcx-cc'", settings->build_directory)
                                  : g_strdup("");
    g_free(run_command(false,
                       "%s %s %s -O2 -D_GNU_SOURCE -I. -DWITH_%s -c %s -o '%s/bench/timed.o'",
                       driver, compiler, mechanism == CXX ? "-x c++ -std=gnu++17" : "",
                       mechanisms[mechanism].name, benchmark->workload, settings->build_directory));
}

static double take_form_sample(const Settings *settings, const BenchmarkCase *benchmark,
                               const char *compiler, bool is_baseline)
{
    if (benchmark->method == METHOD_ABORT_SIZE) {
        g_autofree char *object =
            g_strdup_printf("%s/bench/%s/%s-json.o", settings->build_directory, compiler,
                            is_baseline ? "zcx" : "abort");
        return sum_section_sizes(object, ".text") + sum_section_sizes(object, ".eh_frame") +
               sum_section_sizes(object, ".gcc_except_table");
    }
    g_autofree char *output =
        run_command(false, "'%s/bench/%s/forms' warm %s%s %ld %d", settings->build_directory,
                    compiler, benchmark->workload, is_baseline ? "_baseline" : "",
                    benchmark->parameter, settings->milliseconds);
    return g_ascii_strtod(output, nullptr);
}

static double take_sample(const Settings *settings, const BenchmarkCase *benchmark,
                          const char *compiler, Mechanism mechanism)
{
    static const char *const methods[] = {"warm", "warm", "cores", "cold", "stack"};
    constexpr int STARTUP_COUNT = 10;
    if (has_baseline(benchmark))
        return take_form_sample(settings, benchmark, compiler, mechanism != ZCX);
    g_auto(GStrv) name_parts = g_strsplit(benchmark->name, "/", -1);
    bool is_split = benchmark->method == METHOD_SPLIT;
    g_autofree char *program =
        g_strdup_printf("%s/bench/%s/%s%s%s", settings->build_directory, compiler,
                        mechanisms[mechanism == SLOW_PATH ? ZCX : mechanism].name,
                        is_split ? "-" : "", is_split ? name_parts[1] : "");
    if (benchmark->method <= METHOD_STACK) {
        g_autofree char *output = run_command(mechanism == SLOW_PATH, "'%s' %s %s %ld %d", program,
                                              methods[benchmark->method], benchmark->workload,
                                              benchmark->parameter, settings->milliseconds);
        return g_ascii_strtod(output, nullptr);
    }
    if (benchmark->method == METHOD_SECTIONS) {
        g_autofree char *object = g_strconcat(program, "-json.o", nullptr);
        return sum_section_sizes(object, benchmark->workload);
    }
    gint64 start = g_get_monotonic_time();
    if (benchmark->method != METHOD_STARTUP)
        compile_case(settings, benchmark, compiler, mechanism);
    for (int i = 0; benchmark->method == METHOD_STARTUP && i < STARTUP_COUNT; i++)
        g_free(run_command(false, "'%s-startup'", program));
    return (double)(g_get_monotonic_time() - start) / 1000 /
           (benchmark->method == METHOD_STARTUP ? STARTUP_COUNT : 1);
}

static int compare_doubles(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

void measure_case(Results *results, const BenchmarkCase *benchmark)
{
    const Settings *settings = results->settings;
    size_t sample_count =
        g_str_equal(get_case_unit(benchmark), "bytes") ? 1 : (size_t)settings->sample_count;
    size_t cell_count = (size_t)g_strv_length(settings->compilers) * MECHANISM_COUNT;
    size_t total_count = cell_count * sample_count;
    g_autofree double *samples = g_new0(double, total_count);
    for (size_t round = 0; round < sample_count; round++)
        for (size_t cell = 0; cell < cell_count; cell++)
            if (settings->is_enabled[cell % MECHANISM_COUNT] &&
                is_applicable(benchmark, cell % MECHANISM_COUNT))
                samples[cell * sample_count + round] =
                    take_sample(settings, benchmark, settings->compilers[cell / MECHANISM_COUNT],
                                cell % MECHANISM_COUNT);

    Row row = {.benchmark = benchmark};
    for (size_t cell = 0; cell < cell_count; cell++) {
        Mechanism mechanism = cell % MECHANISM_COUNT;
        double *sorted = samples + cell * sample_count;
        qsort(sorted, sample_count, sizeof *sorted, compare_doubles);
        row.measurements[mechanism] =
            (Measurement){settings->is_enabled[mechanism] && is_applicable(benchmark, mechanism),
                          sorted[sample_count / 2], sorted[sample_count / 4],
                          sorted[sample_count - 1 - sample_count / 4]};
        row.compiler = settings->compilers[cell / MECHANISM_COUNT];
        row.gxx_median = cell == CXX ? row.measurements[CXX].median : row.gxx_median;
        if (mechanism == MECHANISM_COUNT - 1)
            g_array_append_val(results->rows, row);
    }
}

void describe_machine(Results *results)
{
    g_autofree char *cpuinfo = nullptr;
    g_file_get_contents("/proc/cpuinfo", &cpuinfo, nullptr, nullptr);
    const char *model = cpuinfo ? strstr(cpuinfo, "model name\t: ") : nullptr;
    model = model ? strchr(model, ':') + 2 : "an unnamed processor";
    g_autofree char *system = g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME);
    results->machine = g_strdup_printf("%.*s, %u cores, %s", (int)strcspn(model, "\n"), model,
                                       g_get_num_processors(), system ? system : "Linux");
    results->versions = g_ptr_array_new_with_free_func(g_free);
    for (char **compiler = results->settings->compilers; *compiler; compiler++)
        g_ptr_array_add(results->versions,
                        g_strdelimit(run_command(false, "%s --version", *compiler), "\n", '\0'));
}
