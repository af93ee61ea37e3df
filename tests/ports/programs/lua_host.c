/* A host that uses Lua's three override points in the way that Lua does.
 * It is built with -include zcx/lua.h and loads lua_module.c.
 * It follows Lua 5.5, or 5.4 if LUA_5_4 is defined. */
/* If the header had included libc, this feature macro would have no effect. */
#undef _GNU_SOURCE
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include <zcx/lua.h>

#define ldo_c /* as in Lua's file of that name */

enum { OK, YIELD, RUN_ERROR, MEMORY_ERROR };

typedef struct Record {
    struct Record *previous;
    luai_jmpbuf buffer;
    int status;
} Record;

typedef struct {
    Record *innermost;
    char message[64];
    bool is_out_of_memory;         /* if so, allocating a message fails */
    void (*message_handler)(void); /* runs for the next error */
} Thread;

static Thread main_thread, coroutine;

/* The header refers to these two functions, and to luaD_rawrunprotected, by their names in Lua. */
[[gnu::format(printf, 2, 3)]] static void lua_pushfstring(Thread *thread, const char *format, ...);
static void lua_error(Thread *thread);

static void call_function(Thread *, void (**function)(void))
{
    (*function)();
}

static _Noreturn void throw_status(Thread *thread, int status)
{
    Record *target = thread->innermost ? thread->innermost : main_thread.innermost;
    if (!target)
        abort();
    target->status = status;
    LUAI_THROW(thread, target);
}

static int luaD_rawrunprotected(Thread *thread, void (*function)(void))
{
    Record record = {.previous = thread->innermost};
    thread->innermost = &record;
#ifndef LUA_5_4
    LUAI_TRY(thread, &record, call_function, &function);
#else
    LUAI_TRY(thread, &record, call_function(thread, &function););
#endif
    thread->innermost = record.previous;
    return record.status;
}

static void lua_pushfstring(Thread *thread, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(thread->message, sizeof thread->message, format, arguments);
    va_end(arguments);
    if (thread->is_out_of_memory)
        throw_status(thread, MEMORY_ERROR);
}

static void lua_error(Thread *thread)
{
    void (*handler)(void) = thread->message_handler;
    thread->message_handler = NULL;
    if (handler)
        handler();
    throw_status(thread, RUN_ERROR);
}

static void return_normally(void) {}

static void raise_error(void)
{
    lua_error(&main_thread);
}

static void yield_coroutine(void)
{
    throw_status(&coroutine, YIELD);
}

static void raise_nested_error(void)
{
    printf("inner %d, ", luaD_rawrunprotected(&main_thread, raise_error));
}

static void resume_repeatedly(void)
{
    int yield_count = 0;
    for (int i = 0; i < 1000; i++)
        yield_count += luaD_rawrunprotected(&coroutine, yield_coroutine) == YIELD;
    printf("%d yields, ", yield_count);
}

static void raise_in_idle_thread(void)
{
    lua_error(&(Thread){0});
}

static void raise_past_nearest_handler(void)
{
    luaD_rawrunprotected(&(Thread){0}, raise_in_idle_thread);
    printf("not reached, ");
}

static void throw_with_message(void)
{
    zcx_throwf(zcx_runtime_error, "100%% broken");
}

static void throw_without_message(void)
{
    zcx_throw(zcx_logic_error);
}

static void throw_in_message_handler_too(void)
{
    main_thread.message_handler = throw_without_message;
    throw_with_message();
}

static void throw_without_memory(void)
{
    main_thread.is_out_of_memory = true;
    throw_without_message();
}

/* Closing the module each time makes its cached unwind rules stale. */
static void raise_through_module(void)
{
    void *module = dlopen("./lua_module.so", RTLD_NOW);
    zcx_defer
        dlclose(module);
    void (*call)(void (*)(void)) = dlsym(module, "module_call");
    call(raise_error);
}

static void exhaust_memory(void)
{
    struct rlimit saved_limit;
    getrlimit(RLIMIT_AS, &saved_limit);
    setrlimit(RLIMIT_AS, &(struct rlimit){0, saved_limit.rlim_max});
    zcx_defer
        setrlimit(RLIMIT_AS, &saved_limit);
    static void *volatile allocated_blocks;
    for (size_t size = 4096; size >= sizeof(void *); size -= sizeof(void *))
        for (void **block; (block = malloc(size)); allocated_blocks = block)
            *block = allocated_blocks;
    throw_status(&main_thread, MEMORY_ERROR);
}

static void run_case(const char *name, void (*function)(void))
{
    printf("%s: ", name);
    int status = luaD_rawrunprotected(&main_thread, function);
    printf("status %d [%s]\n", status, main_thread.message);
    main_thread = (Thread){0};
}

int main(void)
{
    printf("GNU function: %s\n", strchrnul("declared", 'd'));
    run_case("first throw, with no memory", exhaust_memory);
    run_case("no error", return_normally);
    run_case("error", raise_error);
    run_case("nested", raise_nested_error);
    run_case("coroutine", resume_repeatedly);
    run_case("past the nearest", raise_past_nearest_handler);
    run_case("other exception", throw_with_message);
    run_case("other exception", throw_without_message);
    run_case("and the message handler's", throw_in_message_handler_too);
    run_case("and no memory for it", throw_without_memory);
    run_case("module", raise_through_module);
    run_case("module again", raise_through_module);
    return 0;
}
/* Output:
GNU function: declared
first throw, with no memory: status 3 []
no error: status 0 []
error: status 2 []
nested: inner 2, status 0 []
coroutine: 1000 yields, status 0 []
past the nearest: status 2 []
other exception: status 2 [zcx_runtime_error: 100% broken]
other exception: status 2 [zcx_logic_error]
and the message handler's: status 2 [zcx_logic_error]
and no memory for it: status 3 [zcx_logic_error]
module: status 2 []
module again: status 2 []
*/
