#include "runtime/platform/thread.h"

#include <errno.h>
#include <pthread.h>

#include "runtime/platform/module.h"
#include "runtime/platform/module_unload.h"
#include "runtime/platform/pages.h"
#include "runtime/platform/thread_key.h"

ptrdiff_t thread_state_offset;

static ThreadKey exit_key;
static atomic_bool exit_key_exists;
static ThreadDestructor *_Atomic destructors[THREAD_RESOURCE_COUNT];

static void destroy_resource(ThreadState *thread, ThreadResource resource)
{
    ThreadDestructor *destructor = atomic_load(&destructors[resource]);
    if (destructor)
        destructor(thread);
}

static void destroy_caches(ThreadState *thread)
{
    /* The caches stay locked, so that a throw in a later destructor cannot refill them and leak. */
    thread->caches_locked = true;
    atomic_signal_fence(memory_order_seq_cst);
    destroy_resource(thread, THREAD_REUSABLE_BLOCK);
    destroy_resource(thread, THREAD_FREE_LIST);
    destroy_resource(thread, THREAD_TRACE_CACHE);
}

static void destroy_thread_state(void *value)
{
    ThreadState *thread = thread_find_state();
    if (thread != value) /* the value of another libc's key */
        return;
    destroy_resource(thread, THREAD_UNCAUGHT_EXCEPTION);
    destroy_caches(thread);
    destroy_resource(thread, THREAD_STACK_GUARD);
    if (!thread_state_offset)
        thread_table_release_state(thread);
}

static void create_exit_key(void)
{
    if (!atomic_load(&exit_key_exists))
        atomic_store(&exit_key_exists, thread_key_create(&exit_key, destroy_thread_state));
}

static void try_register_thread(ThreadState *thread)
{
    if (!thread->is_registered && atomic_load(&exit_key_exists) &&
        thread_key_can_set_safely(&exit_key)) {
        int saved_errno = errno;
        thread->is_registered = exit_key.set_value(exit_key.index, thread) == 0;
        errno = saved_errno;
    }
}

ThreadState *thread_create_state(void)
{
    ThreadState *thread = thread_table_claim_state();
    try_register_thread(thread);
    return thread;
}

bool thread_register_destructor(ThreadState *thread, ThreadResource resource,
                                ThreadDestructor *destructor)
{
    atomic_store(&destructors[resource], destructor);
    try_register_thread(thread);
    return thread->is_registered || !thread_state_offset;
}

int thread_require_destructor(ThreadState *thread, ThreadResource resource,
                              ThreadDestructor *destructor)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    module_prevent_runtime_unload();
    pthread_once(&once, create_exit_key);
    atomic_store(&destructors[resource], destructor);
    return atomic_load(&exit_key_exists) ? exit_key.set_value(exit_key.index, thread) : EAGAIN;
}

/* A thread that the fork did not copy may have been updating its state, so none may inherit it. */
static void release_state_of_other_thread(ThreadState *thread)
{
    if (thread != thread_table_find_state())
        thread_table_release_state(thread);
}

static void resume_child(void)
{
    thread_table_visit_states(release_state_of_other_thread);
}

/* Valid for every thread only in a module from start-up, whose TLS is static in any TLS model. Not
 * inlined, since the compiler could hoist the access, which elsewhere allocates. */
[[gnu::noinline]] static ptrdiff_t get_static_tls_offset(void)
{
    static thread_local ThreadState state;
    return (ptrdiff_t)((uintptr_t)&state - (uintptr_t)__builtin_thread_pointer());
}

/* Not at the first throw, which may be in a signal handler, where pthread_once could block. */
[[gnu::constructor(101)]] static void initialize_thread_states(void)
{
    module_find_startup_modules();
    /* Threads may exit during or after a dlclose, so they must hold no destructor in its code. */
    if (!module_can_unload((uintptr_t)initialize_thread_states))
        create_exit_key();
    if (module_is_from_startup((uintptr_t)initialize_thread_states) &&
        atomic_load(&exit_key_exists) && !thread_key_may_allocate(&exit_key))
        thread_state_offset = get_static_tls_offset();
    else
        pthread_atfork(nullptr, nullptr, resume_child);
}

static void release_uncaught_exception(ThreadState *thread)
{
    destroy_resource(thread, THREAD_UNCAUGHT_EXCEPTION);
}

/* For a runtime that is linked into a plugin. Not at exit, when other threads may still throw. */
[[gnu::destructor(101)]] static void destroy_thread_states(void)
{
    if (!atomic_load(&exit_key_exists) && module_is_inside_dlclose()) {
        thread_table_visit_states(release_uncaught_exception);
        thread_table_visit_states(destroy_caches);
        shared_pages_free_all();
    }
}
