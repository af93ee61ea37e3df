/* The JSON reader as one file. */
#define JSON_FUNCTION static

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "bench/workloads/json_container.c"
#include "bench/workloads/json_grammar.c"
#include "bench/workloads/json_scanner.c"
#include "bench/workloads/json_tree.c"
#include "bench/workloads/json_workload.c"
/* NOLINTEND(bugprone-suspicious-include) */
