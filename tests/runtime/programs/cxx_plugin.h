/* What cxx_plugin.cpp exports, under the name "cxx_plugin". */
#ifndef ZCX_TEST_CXX_PLUGIN_H
#define ZCX_TEST_CXX_PLUGIN_H

typedef struct {
    void (*throw_code)(long code);
    void (*rethrow_current)(long unused); /* throw; */
    /* Each of these calls function(argument). */
    void (*call_with_destructor)(void (*function)(long), long argument);
    void (*call_in_catch_block)(void (*function)(long), long argument);
    void (*call_and_rethrow)(void (*function)(long), long argument);
    /* Returns the code of a C++ exception, -1 if there is no exception, and -2 for another one. */
    long (*catch_code)(void (*function)(long), long argument);
    /* The same, for the exception that the future of a std::async call holds. */
    long (*catch_code_from_async)(void (*function)(long), long argument);
    long (*get_uncaught_count)(void);
    long (*get_live_object_count)(void); /* on this thread: exceptions, and locals to destroy */
} CxxPlugin;

#endif
