/* A program that is not linked with zcx, with two plugins that use it. */
#include <pthread.h>

#include "tests/runtime/programs/plugin.h"

static void *use_plugins(void *unused)
{
    void *handles[2];
    const Plugin *one = open_plugin("./1.so", &handles[0]),
                 *two = open_plugin("./2.so", &handles[1]);
    for (long code = 0; code < 300; code++)
        require(one->catch_code(two->throw_failure, code) == code &&
                two->catch_code(one->throw_failure, code) == code);
    require(dlclose(handles[0]) == 0 && dlclose(handles[1]) == 0);
    pthread_exit(unused); /* with the runtime's memory to free, and no plugin left */
}

int main(void)
{
    for (int i = 0; i < 3; i++) {
        pthread_t thread;
        require(pthread_create(&thread, nullptr, use_plugins, nullptr) == 0);
        require(pthread_join(thread, nullptr) == 0);
    }
    return 0;
}
