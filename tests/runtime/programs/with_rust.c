/* Exceptions and panics that cross rust_frames.rs. */
#include "tests/runtime/programs/common.h"

void rust_panic_with_code(long code);
void rust_call_with_drop(Function *function, long argument, long *drop_count);
long rust_catch_code(Function *function, long argument);
void rust_call_from_c_abi(Function *function, long argument);

static long cleanup_count;

static void throw_through_rust(long code)
{
    rust_call_with_drop(throw_failure, code, &cleanup_count);
}

static void panic_through_clauses(long code)
{
    zcx_try {
        rust_call_with_drop(rust_panic_with_code, code, &cleanup_count);
    }
    zcx_catch_all() {
        require(!"a clause for zcx's own types caught a panic");
    }
    zcx_finally {
        cleanup_count++;
    }
}

static void rethrow_panic(long code)
{
    zcx_try {
        panic_through_clauses(code);
    }
    zcx_catch(zcx_foreign) {
        cleanup_count++;
        zcx_rethrow();
    }
}

static void test_both_directions(void)
{
    for (long code = 0; code < 3; code++) {
        cleanup_count = 0;
        require(catch_code(throw_through_rust, code) == code && cleanup_count == 1);
        require(rust_catch_code(panic_through_clauses, code) == code && cleanup_count == 3);
        require(rust_catch_code(rethrow_panic, code) == code && cleanup_count == 6);
    }
}

/* ---- Rust aborts in each of these ---- */

static void test_dropped_panic(void)
{
    zcx_try {
        rust_panic_with_code(1);
    }
    zcx_catch(zcx_foreign) {
    }
}

static void test_catch_unwind(void)
{
    rust_catch_code(throw_failure, 1);
}

static void test_c_abi(void)
{
    zcx_try {
        rust_call_from_c_abi(throw_failure, 1);
    }
    zcx_catch_all() {
    }
}

RUN_CASES(CASE(test_both_directions), CASE(test_dropped_panic), CASE(test_catch_unwind),
          CASE(test_c_abi))
