/* Assembly frames from custom_frames.S, a JIT's frames, and another language's exceptions. */
#include <dlfcn.h>
#include <execinfo.h>
#include <sys/mman.h>
#include <unwind.h>

#include "tests/runtime/programs/common.h"

typedef void Caller(long argument, Function *function);

Caller call_with_reordered_saves, call_on_other_stack, call_without_cfi;
void __register_frame(void *table);
void __deregister_frame(void *table);

static void check_repeatedly(Caller *caller)
{
    long catch_count = 0;
    for (long code = 0; code < WARM_UP_COUNT; code++) {
        zcx_try {
            caller(code, throw_failure);
        }
        zcx_catch(failure, e) {
            catch_count += e->code == code;
        }
    }
    require(catch_count == WARM_UP_COUNT);
}

static void test_assembly(void)
{
    check_repeatedly(call_on_other_stack);
    require_fast_path_since(0);
    check_repeatedly(call_with_reordered_saves);
    require(atomic_load(&libgcc_throw_count) == 0);
}

/* It exits, since call_without_cfi cannot return. */
static void search_and_exit(long)
{
    require(!zcx_would_catch(failure) && atomic_load(&libgcc_throw_count) == 0);
    exit(0);
}

static void search_below_frame_without_cfi(long code)
{
    call_without_cfi(code, search_and_exit);
}

static void test_search_ends_without_libgcc(void)
{
    catch_code(search_below_frame_without_cfi, 1);
    require(!"the search ran");
}

/* The second function replaces the first at the same address, with a frame of another size. */
static void test_jit(void)
{
    uint8_t *page = mmap(nullptr, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (uint8_t size = 8; size < 64; size += 32) {
        const uint8_t code[] = {0x48, 0x83, 0xec, size, 0xff, 0xd6, 0x0f, 0x0b}; /* sub, call */
        struct {
            uint32_t cie_length, cie_id;
            uint8_t cie[16];
            uint32_t fde_length, distance_to_cie;
            uint64_t start, length;
            uint8_t rules[8];
            uint64_t end;
        } table = {20,
                   0,
                   {1, 0, 1, 0x78, 16, 0x0c, 7, 8, 0x90, 1},
                   28,
                   28,
                   (uintptr_t)page,
                   sizeof code,
                   {0x44, 0x0e, (uint8_t)(size + 8)},
                   0};
        require(mprotect(page, 4096, PROT_READ | PROT_WRITE) == 0);
        memcpy(page, code, sizeof code);
        require(mprotect(page, 4096, PROT_READ | PROT_EXEC) == 0);
        __register_frame(&table);
        check_repeatedly((Caller *)(uintptr_t)page);
        __deregister_frame(&table);
    }
}

/* ---- Another language, with a class of its own as Rust has ---- */

static long deletion_count, cleanup_count;

static void delete_panic(_Unwind_Reason_Code reason, struct _Unwind_Exception *header)
{
    require(reason == _URC_FOREIGN_EXCEPTION_CAUGHT);
    deletion_count++;
    free(header);
}

static void raise_panic(long)
{
    struct _Unwind_Exception *header = calloc(1, sizeof *header);
    require(header);
    memcpy(&header->exception_class, "OWN\0LANG", sizeof header->exception_class);
    header->exception_cleanup = delete_panic;
    _Unwind_RaiseException(header);
    require(!"a handler was found");
}

NOINLINE static void propagate_panic(void)
{
    zcx_errdefer
        cleanup_count++;
    zcx_try {
        zcx_try {
            raise_panic(0);
        }
        zcx_catch(zcx_foreign) {
            zcx_rethrow();
        }
    }
    zcx_catch_all() {
        require(!"a clause for zcx's own types caught it");
    }
    zcx_finally {
        throw_through_cleanups(2);
        cleanup_count++;
    }
}

static void test_foreign_exception(void)
{
    for (long i = 0; i < WARM_UP_COUNT; i++) {
        zcx_try {
            propagate_panic();
        }
        zcx_catch(zcx_foreign) {
            require(deletion_count == i);
        }
    }
    require(deletion_count == WARM_UP_COUNT && cleanup_count == 2L * WARM_UP_COUNT);
}

/* libunwind has functions of the same names, which must not interpose these. */
static void test_system_unwinder(void)
{
    throw_through_cleanups(1);
    static const char *const owners[][2] = {{"backtrace", "/libc.so"},
                                            {"_Unwind_Resume", "/libgcc_s.so"},
                                            {"_Unwind_ForcedUnwind", "/libgcc_s.so"}};
    for (size_t i = 0; i < ARRAY_LENGTH(owners); i++) {
        Dl_info found;
        require(dladdr(dlsym(RTLD_DEFAULT, owners[i][0]), &found));
        require(strstr(found.dli_fname, owners[i][1]));
    }
    void *calls[8];
    require(backtrace(calls, ARRAY_LENGTH(calls)) > 2 && calls[1] == __builtin_return_address(0));
}

/* ---- These end the process. CALLER_NAME names a function of custom_frames.S. ---- */

static void call_named_function(Function *function)
{
    const char *name = getenv("CALLER_NAME");
    Caller *caller = name ? (Caller *)dlsym(RTLD_DEFAULT, name) : nullptr;
    require(caller);
    zcx_try {
        zcx_defer
            require(!"no cleanup ran");
        caller(1, function);
    }
    zcx_catch(zcx_foreign) {
    }
    zcx_catch_all() {
    }
}

static void test_throw_fails(void)
{
    call_named_function(throw_failure);
}

static void test_panic_fails(void)
{
    call_named_function(raise_panic);
}

RUN_CASES(CASE(test_assembly), CASE(test_search_ends_without_libgcc), CASE(test_jit),
          CASE(test_foreign_exception), CASE(test_system_unwinder), CASE(test_throw_fails),
          CASE(test_panic_fails))
