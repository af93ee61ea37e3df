/* A program that is linked with interop.c, and loads cxx_plugin.cpp as cxx.so where it needs it. */
#include <dlfcn.h>
#include <fcntl.h>
#include <semaphore.h>
#include <signal.h>
#include <unwind.h>

#include "tests/runtime/programs/common.h"
#include "tests/runtime/programs/interop.h"

extern const Interop interop;

_Unwind_Reason_Code __zcx_personality_v0(int version, _Unwind_Action actions,
                                         _Unwind_Exception_Class exception_class,
                                         struct _Unwind_Exception *unwind_header,
                                         struct _Unwind_Context *context);

static const CxxPlugin *cxx;

static void load_cxx(void)
{
    void *handle = dlopen("./cxx.so", RTLD_NOW);
    cxx = handle ? dlsym(handle, "cxx_plugin") : nullptr;
    require(cxx);
}

static void test_interop(void)
{
    interop.check_thread_exit();
    load_cxx();
    interop.check_cxx(cxx);
}

/* sem_wait has a cleanup of its own, for libgcc's personality routine. */
static void *wait_for_semaphore(void *has_cleaned_up)
{
    sem_t semaphore;
    zcx_defer
        *(bool *)has_cleaned_up = true;
    require(sem_init(&semaphore, false, 0) == 0);
    sem_timedwait(&semaphore, &(struct timespec){.tv_sec = INT32_MAX});
    return nullptr;
}

static void test_cancellation_in_libc(void)
{
    bool has_cleaned_up = false;
    pthread_t thread = start_thread(wait_for_semaphore, &has_cleaned_up, 0);
    usleep(20'000); /* only makes it likely that the thread is past the first cancellation test */
    require(pthread_cancel(thread) == 0);
    require(join_thread(thread) == PTHREAD_CANCELED && has_cleaned_up);
}

/* ---- What libstdc++ does with a zcx exception ---- */

static long release_count;

static void count_release(void *)
{
    release_count++;
}

zcx_owning_exception(counted_failure, failure, count_release, int unused;);

static void throw_counted(long code)
{
    zcx_throw(counted_failure, .base.code = code);
}

static void drop_in_cxx(long code)
{
    require(cxx->catch_code(throw_counted, code) == -2);
}

static void rethrow_in_cxx(long code)
{
    cxx->call_and_rethrow(throw_counted, code);
}

static void rethrow_cxx_exception(long code)
{
    zcx_try {
        cxx->throw_code(code);
    }
    zcx_catch(zcx_foreign) {
        zcx_rethrow();
    }
}

static void test_cxx_catch_all(void)
{
    load_cxx();
    drop_in_cxx(1);
    require(release_count == 1 && cxx->get_uncaught_count() == 0);
    /* __cxa_rethrow counts a foreign exception, and nothing in libstdc++ uncounts it. */
    require(catch_code(rethrow_in_cxx, 2) == 2);
    require(release_count == 2 && cxx->get_uncaught_count() == 1);
}

static void test_async(void)
{
    load_cxx();
    require(cxx->catch_code_from_async(rethrow_cxx_exception, 1) == 1);
    require(cxx->catch_code_from_async(throw_through_cleanups, 2) == -1);
    /* std::current_exception is null for a foreign exception, so the future holds no error. */
    require(cxx->catch_code_from_async(throw_counted, 3) == -1 && release_count == 1);
}

static void test_cxx_catch_all_in_catch_block(void)
{
    load_cxx();
    cxx->call_in_catch_block(throw_through_cleanups, 2);
    fputs("a zcx clause works\n", stderr);
    cxx->call_in_catch_block(drop_in_cxx, 1);
}

/* ---- Unwinders that the runtime reports ---- */

/* As an unwinder that is linked statically would, with a context of its own layout. */
static void test_private_unwinder(void)
{
    uintptr_t context[512];
    for (size_t i = 0; i < ARRAY_LENGTH(context); i++)
        context[i] = (uintptr_t)throw_failure + i;
    __zcx_personality_v0(1, _UA_SEARCH_PHASE, 0, &(struct _Unwind_Exception){},
                         (struct _Unwind_Context *)context);
    hide_value(0);
}

static void throw_from_handler(int number)
{
    cxx->call_with_destructor(throw_failure, number);
}

static void send_signal(long number)
{
    int (*volatile may_throw)(int) = raise;
    may_throw((int)number);
}

static void test_throw_out_of_handler(void)
{
    load_cxx();
    require(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = throw_from_handler}, nullptr) ==
            0);
    require(catch_code(send_signal, SIGUSR1) == SIGUSR1);
}

/* ---- Descriptors ---- */

static int count_open_descriptors(int first, int end)
{
    int open_count = 0;
    for (int descriptor = first; descriptor < end; descriptor++)
        open_count += fcntl(descriptor, F_GETFD) >= 0;
    return open_count;
}

/* It is started with 3 to 9 closed. A failure has no standard error, but sets the exit status. */
static void test_descriptors(void)
{
    require(count_open_descriptors(3, 10) == 0);
    closefrom(0);
    throw_through_cleanups(2);
    zcx_record_backtraces(true);
    char text[4096] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    zcx_try {
        throw_failure(1);
    }
    zcx_catch_all(e) {
        zcx_print(e, stream);
    }
    require(fclose(stream) == 0 && strstr(text, "0: throw_failure"));
    require(count_open_descriptors(0, 3) == 0);
}

RUN_CASES(CASE(test_interop), CASE(test_cancellation_in_libc), CASE(test_cxx_catch_all),
          CASE(test_async), CASE(test_cxx_catch_all_in_catch_block), CASE(test_private_unwinder),
          CASE(test_throw_out_of_handler), CASE(test_descriptors))
