#include "bench/runner/results.h"

const BenchmarkCase cases[] = {
    {"try/alone", "a try that does not throw", METHOD_WARM, "try_alone", 0},
    {"try/loop", "16 of them in a loop", METHOD_WARM, "try_in_loop", 16},
    {"try/nested", "three, nested", METHOD_WARM, "try_nested", 0},
    {"try/cleanups", "two cleanups, no throw", METHOD_WARM, "try_with_cleanups", 0},
    {"frames/1", "throw through 1 frame", METHOD_WARM, "frames", 1},
    {"frames/3", "3 frames", METHOD_WARM, "frames", 3},
    {"frames/10", "10 frames", METHOD_WARM, "frames", 10},
    {"frames/100", "100 frames", METHOD_WARM, "frames", 100},
    {"frames/1000", "1,000 frames", METHOD_WARM, "frames", 1000},
    {"frames/10000", "10,000 frames", METHOD_WARM, "frames", 10000},
    {"cleanups/10", "10 frames, a cleanup in each", METHOD_WARM, "cleanups", 10},
    {"rethrow", "caught and rethrown", METHOD_WARM, "rethrow", 3},
    {"formatted", "a formatted message", METHOD_WARM, "formatted", 1},
    {"large", "a value of 1 KiB", METHOD_WARM, "large_value", 1},
    {"hierarchy", "a type 16 levels deep", METHOD_WARM, "hierarchy", 1},
    {"clauses", "the last of 17 clauses", METHOD_WARM, "clauses", 1},
    {"varying", "9 frames, a new path each time", METHOD_WARM, "varying", 9},
    {"sites", "10,000 throw sites", METHOD_WARM, "sites", 10000},
    {"cliff/sites/150000", "150,000 throw sites", METHOD_SPLIT, "sites", 150000},
    {"arrays", "10 frames with VLAs", METHOD_WARM, "arrays", 10},
    {"qsort", "through qsort", METHOD_WARM, "sorting", 1},
    {"dlopen/1", "1 frame in a dlopened library", METHOD_WARM, "library", 1},
    {"dlopen/10", "10 frames in it", METHOD_WARM, "library", 10},
    {"dlopen/no-id", "the same without a build ID", METHOD_WARM, "library_without_id", 10},
    {"threads/one", "10 frames, one thread", METHOD_WARM, "frames", 10},
    {"threads/all", "10 frames, all cores together", METHOD_CORES, "frames", 10},
    {"cold/process", "a process's first throw", METHOD_COLD, "frames", 1},
    {"cold/path/1", "a new path's first throw", METHOD_COLD, "new_path", 1},
    {"cold/path/20", "its first 20 together", METHOD_COLD, "new_path", 20},
    {"json/0", "JSON record, none fails", METHOD_WARM, "json", 0},
    {"json/1", "1% fail", METHOD_WARM, "json", 10},
    {"json/10", "10% fail", METHOD_WARM, "json", 100},
    {"json/25", "25% fail", METHOD_WARM, "json", 250},
    {"json/50", "50% fail", METHOD_WARM, "json", 500},
    {"json/100", "all fail", METHOD_WARM, "json", 1000},
    {"files/split/0", "JSON in 5 files, none fails", METHOD_SPLIT, "json", 0},
    {"files/split/10", "10% fail", METHOD_SPLIT, "json", 100},
    {"files/lto/0", "with -flto, none fails", METHOD_SPLIT, "json", 0},
    {"files/lto/10", "10% fail", METHOD_SPLIT, "json", 100},
    {"files/profile/0", "with -flto and a profile, none fails", METHOD_SPLIT, "json", 0},
    {"files/profile/10", "10% fail", METHOD_SPLIT, "json", 100},
    {"cost/code", "JSON reader: code", METHOD_SECTIONS, ".text", 0},
    {"cost/tables", "JSON reader: exception tables", METHOD_SECTIONS, ".gcc_except_table", 0},
    {"cost/unwind", "JSON reader: unwind data", METHOD_SECTIONS, ".eh_frame", 0},
    {"cost/stack", "stack for a frame with a try", METHOD_STACK, "stack_depth", 0},
    {"cost/compile/small", "compiling the JSON reader", METHOD_COMPILE, "bench/workloads/json.c",
     0},
    {"cost/compile/large", "compiling the throwing workloads", METHOD_COMPILE,
     "bench/workloads/throwing.c", 0},
    {"cost/compile/plain", "compiling a file without zcx", METHOD_COMPILE_PLAIN,
     "-DSTB_RECT_PACK_IMPLEMENTATION -x c /usr/include/stb/stb_rect_pack.h", 0},
    {"cost/start", "a process that never throws", METHOD_STARTUP, nullptr, 0},
    {"forms/jump", "zcx_jump; goto", METHOD_FORM, "jump", 4},
    {"forms/retry", "zcx_retry; a loop around the try", METHOD_FORM, "retry", 1},
    {"forms/attempt", "zcx_attempt; std::current_exception", METHOD_FORM, "attempt", 1},
    {"forms/kept", "a kept exception rethrown; the same in C++", METHOD_FORM, "kept", 1},
    {"forms/would_catch", "zcx_would_catch, 10 frames; a throw", METHOD_FORM, "would_catch", 10},
    {"forms/backtrace", "a throw that records 10 frames; glibc's backtrace alone", METHOD_FORM,
     "backtrace", 10},
    {"forms/check_errno", "zcx_check_errno, no failure; an if", METHOD_FORM, "check_errno", 1},
    {"forms/contracts", "zcx_require and zcx_ensure; two asserts", METHOD_FORM, "contracts", 1},
    {"forms/throws", "a throw through zcx_throws; without the specifier", METHOD_FORM,
     "exception_spec", 1},
    {"forms/foreign", "zcx_catch(zcx_foreign); catch (...)", METHOD_FORM, "foreign", 1},
    {"forms/fault", "an invalid address; siglongjmp from the handler", METHOD_FORM, "fault", 1},
    {"forms/abort", "JSON reader's size with --zcx-abort; without", METHOD_ABORT_SIZE, nullptr, 0},
};

const size_t case_count = G_N_ELEMENTS(cases);

const char *get_case_unit(const BenchmarkCase *benchmark)
{
    if (benchmark->method == METHOD_STACK || benchmark->method == METHOD_SECTIONS ||
        benchmark->method == METHOD_ABORT_SIZE)
        return "bytes";
    return benchmark->method >= METHOD_COMPILE ? "ms" : "ns";
}

const Row *find_row(const Results *results, const char *name, const char *compiler)
{
    for (unsigned i = 0; i < results->rows->len; i++) {
        const Row *row = &g_array_index(results->rows, Row, i);
        if (g_str_equal(row->benchmark->name, name) && g_str_equal(row->compiler, compiler))
            return row;
    }
    return nullptr;
}

/* A least-squares fit of the difference between the two medians. */
bool find_crossover(const Results *results, const char *compiler, Mechanism faster_below,
                    Mechanism faster_above, double *percent)
{
    double count = 0, sum_x = 0, sum_y = 0, sum_xx = 0, sum_xy = 0;
    for (size_t i = 0; i < case_count; i++) {
        const Row *row = find_row(results, cases[i].name, compiler);
        if (!g_str_has_prefix(cases[i].name, "json/") || !row ||
            !row->measurements[faster_below].is_measured ||
            !row->measurements[faster_above].is_measured)
            continue;
        double x = (double)cases[i].parameter / 10,
               y = row->measurements[faster_below].median - row->measurements[faster_above].median;
        count++, sum_x += x, sum_y += y, sum_xx += x * x, sum_xy += x * y;
    }
    if (count < 2)
        return false;
    double slope = (count * sum_xy - sum_x * sum_y) / (count * sum_xx - sum_x * sum_x);
    double intercept = (sum_y - slope * sum_x) / count;
    if (intercept >= 0 || intercept + slope * 100 <= 0)
        return false;
    *percent = -intercept / slope;
    return true;
}
