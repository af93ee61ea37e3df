#include "runtime/platform/thread_key.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <signal.h>

#include "runtime/platform/module.h"

/* Under dlmopen, each libc allocates keys on its own, but all store the values in one array for
 * each thread. So this finds an index that is free both in the runtime's libc and in the program's,
 * and creates the key in both, since either may have created the thread that exits. */
static bool create_key_in_both_libcs(ThreadKey *key, void (*destructor)(void *))
{
    /* A direct reference to dlmopen would cause a warning in every static link. */
    auto open_library = (typeof(dlmopen) *)dlsym(RTLD_DEFAULT, "dlmopen");
    void *libc =
        open_library ? open_library(LM_ID_BASE, LIBC_SO, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
    if (!libc)
        return false;
    auto create_base_key = (typeof(pthread_key_create) *)dlsym(libc, "pthread_key_create");
    key->set_value = (typeof(pthread_setspecific) *)dlsym(libc, "pthread_setspecific");
    if (!create_base_key || !key->set_value)
        return false;

    /* Each libc returns its lowest free index. A skipped one is in use in the other libc. */
    pthread_key_t base_index;
    int error =
        pthread_key_create(&key->index, destructor) | create_base_key(&base_index, destructor);
    while (!error && base_index != key->index)
        error = base_index < key->index ? create_base_key(&base_index, destructor)
                                        : pthread_key_create(&key->index, destructor);
    return !error;
}

bool thread_key_create(ThreadKey *key, void (*destructor)(void *))
{
    if (!module_is_in_base_namespace((uintptr_t)thread_key_create))
        return create_key_in_both_libcs(key, destructor);
    key->set_value = pthread_setspecific;
    return pthread_key_create(&key->index, destructor) == 0;
}

bool thread_key_can_set_safely(const ThreadKey *key)
{
    if (!thread_key_may_allocate(key))
        return true;
    /* A handler runs with its signal blocked, unless it was installed with SA_NODEFER. */
    sigset_t blocked;
    sigemptyset(&blocked);
    return pthread_sigmask(SIG_BLOCK, nullptr, &blocked) == 0 && sigisemptyset(&blocked);
}
