/* C++ exceptions, with destructors for the cleanups. */
struct failure {
    long code;
};
struct large_failure : failure {
    Payload payload;
};
struct formatted_failure : failure {
    char message[128];
};

template <typename Cleanup> struct Guard {
    Cleanup cleanup;
    bool is_armed;
    ~Guard()
    {
        if (is_armed)
            cleanup();
    }
};
template <typename Cleanup> Guard(Cleanup, bool) -> Guard<Cleanup>;

#define DECLARE(name, parent) \
    struct name : parent {    \
    }
#define FAIL_PLAIN(name) throw name()
#define FAIL(number) \
    throw failure    \
    {                \
        number       \
    }
#define FAIL_LARGE(value) \
    throw large_failure   \
    {                     \
        {0}, value        \
    }
#define FAIL_FORMATTED(...)                                                 \
    do {                                                                    \
        formatted_failure formatted;                                        \
        snprintf(formatted.message, sizeof formatted.message, __VA_ARGS__); \
        throw formatted;                                                    \
    } while (0)
#define CODE caught.code
#define PAYLOAD caught.payload
#define MESSAGE caught.message
#define RETHROW throw

#define TRY(...)     \
    try {            \
        __VA_ARGS__; \
    }
#define CATCH(name, ...)                        \
    catch ([[maybe_unused]] const name &caught) \
    {                                           \
        __VA_ARGS__;                            \
    }
#define END_TRY
#define FINALLY(body, cleanup)               \
    {                                        \
        Guard guard{[&] { cleanup; }, true}; \
        body;                                \
    }
#define ON_FAILURE(body, cleanup)            \
    {                                        \
        Guard guard{[&] { cleanup; }, true}; \
        body;                                \
        guard.is_armed = false;              \
    }
