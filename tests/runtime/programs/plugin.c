/* Built with VARIANT as 1 and as 2, this has the same return addresses in frames of other sizes. */
#include "tests/runtime/programs/plugin.h"
#include "tests/runtime/programs/common.h"

#ifndef VARIANT
#define VARIANT 1
#endif

static void release_text(void *exception);

zcx_exception(private_failure, failure, char text[8];);
zcx_owning_exception(owning_failure, failure, release_text, char *text; long *release_count;);

static void release_text(void *exception)
{
    owning_failure *owner = exception;
    free(owner->text);
    if (owner->release_count)
        ++*owner->release_count;
}

static void throw_private(long code)
{
    char bytes[VARIANT * 256];
    hide_value((long)bytes);
    zcx_throw_with(private_failure, (.base.code = code), "variant %d", VARIANT);
}

static void throw_owning(long code)
{
    zcx_throw(owning_failure, .base.code = code, .text = strdup("owned"));
}

static void call_function(Function *function, long argument)
{
    char bytes[VARIANT * 256];
    hide_value((long)bytes);
    function(argument);
    hide_value(0);
}

static void rethrow_failure(long code)
{
    zcx_try
        throw_private(code);
    zcx_catch_all()
        zcx_rethrow();
}

static long catch_and_call(Function *function, long argument, Function *in_clause)
{
    zcx_try {
        function(argument);
    }
    zcx_catch(failure, e) {
        in_clause(argument);
        return *zcx_name(e) ? e->code : -1;
    }
    return -1;
}

static void *keep_failure(long code)
{
    return zcx_attempt(throw_private(code));
}

static long release_failure(void *kept)
{
    zcx_try {
        zcx_defer
            zcx_release(kept);
        zcx_rethrow(kept);
    }
    zcx_catch(failure, e) {
        return e->code;
    }
}

static void call_with_cleanup(Function *function, long argument, long *cleanup_count)
{
    zcx_defer
        *cleanup_count += 1;
    function(argument);
}

__attribute__((constructor, destructor)) static void throw_while_loading(void)
{
    throw_through_cleanups(2);
}

__attribute__((visibility("default"))) const Plugin plugin = {
    VARIANT,         throw_private,  throw_owning, catch_code,      call_function,
    rethrow_failure, catch_and_call, keep_failure, release_failure, call_with_cleanup};
