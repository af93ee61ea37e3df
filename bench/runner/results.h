/* The benchmark's cases, settings and results. */
#ifndef ZCX_BENCH_RESULTS_H
#define ZCX_BENCH_RESULTS_H

#include <glib.h>

typedef enum {
    CODES,
    RESULT,
    SETJMP,
    SIGSETJMP,
    BUILTIN,
    REGION,
    CXX,
    SLOW_PATH,
    ZCX,
    MECHANISM_COUNT
} Mechanism;

static const struct {
    const char *name;
    const char *label;
} mechanisms[MECHANISM_COUNT] = {
    {"codes", "error codes"},
    {"result", "result struct"},
    {"setjmp", "_setjmp"},
    {"sigsetjmp", "sigsetjmp"},
    {"builtin", "__builtin_setjmp"},
    {"region", "setjmp per function"},
    {"cxx", "C++"},
    {"slow", "zcx, slow path"},
    {"zcx", "zcx"},
};

typedef enum {
    METHOD_WARM,  /* up to METHOD_STACK: measured by the workload program itself */
    METHOD_SPLIT, /* the same, in the program that the second part of the case's name selects */
    METHOD_CORES,
    METHOD_COLD,
    METHOD_STACK,
    METHOD_FORM, /* this and the next compare zcx with a baseline, stored under CODES */
    METHOD_ABORT_SIZE,
    METHOD_SECTIONS,
    METHOD_COMPILE,
    METHOD_COMPILE_PLAIN,
    METHOD_STARTUP,
} Method;

typedef struct {
    const char *name;
    const char *title;
    Method method;
    const char *workload; /* or the section name prefix, or the compiler's input arguments */
    long parameter;
} BenchmarkCase;

extern const BenchmarkCase cases[];
extern const size_t case_count;
static inline bool has_baseline(const BenchmarkCase *benchmark)
{
    return benchmark->method == METHOD_FORM || benchmark->method == METHOD_ABORT_SIZE;
}

const char *get_case_unit(const BenchmarkCase *benchmark);

typedef struct {
    bool is_measured;
    double median;
    double lower_quartile;
    double upper_quartile;
} Measurement;

typedef struct Row {
    const BenchmarkCase *benchmark;
    const char *compiler;
    Measurement measurements[MECHANISM_COUNT];
    double gxx_median; /* the C++ median of the first compiler, which is gcc by default */
} Row;

typedef struct {
    const char *build_directory;
    char **compilers;
    bool is_enabled[MECHANISM_COUNT];
    int sample_count;
    int milliseconds;
} Settings;

typedef struct {
    const Settings *settings;
    char *machine;
    GPtrArray *versions; /* one for each compiler */
    GArray *rows;
} Results;

/* Appends one Row for each compiler. The samples are interleaved, so that noise affects all
 * mechanisms equally. */
void measure_case(Results *results, const BenchmarkCase *benchmark);
void describe_machine(Results *results);

const Row *find_row(const Results *results, const char *name, const char *compiler);

/* Sets `*percent` to the failure rate at which two mechanisms read JSON equally fast, by linear
 * regression. Returns false unless `faster_below` is faster at 0% and slower at 100%. */
bool find_crossover(const Results *results, const char *compiler, Mechanism faster_below,
                    Mechanism faster_above, double *percent);

char *format_table(const Results *results);
char *format_json(const Results *results);

/* Each returns SVG text, or nullptr if its cases were not measured. */
char *draw_throws(const Results *results);
char *draw_json_reader(const Results *results);

#endif
