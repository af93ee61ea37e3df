// C++ code for a C host to load.
#include <cstdlib>
#include <exception>
#include <future>

#include "tests/runtime/programs/cxx_plugin.h"

namespace
{
thread_local long live_object_count;

struct CountedObject {
    explicit CountedObject(long initial_code) : code(initial_code)
    {
        live_object_count++;
    }
    CountedObject(const CountedObject &other) : CountedObject(other.code) {}
    ~CountedObject()
    {
        code = -3;
        live_object_count--;
    }
    volatile long code;
};

void throw_code(long code)
{
    throw CountedObject(code);
}

void rethrow_current(long)
{
    throw;
}

void call_with_destructor(void (*function)(long), long argument)
{
    CountedObject object(argument);
    function(argument);
}

void call_in_catch_block(void (*function)(long), long argument)
{
    try {
        throw_code(argument);
    } catch (const CountedObject &object) {
        function(argument);
        if (object.code != argument)
            std::abort();
    }
}

void call_and_rethrow(void (*function)(long), long argument)
{
    try {
        function(argument);
    } catch (...) {
        throw;
    }
}

template <typename Callable> long catch_code_of(Callable callable)
{
    try {
        callable();
    } catch (const CountedObject &object) {
        return object.code;
    } catch (...) {
        return -2;
    }
    return -1;
}

long catch_code(void (*function)(long), long argument)
{
    return catch_code_of([=] { function(argument); });
}

long catch_code_from_async(void (*function)(long), long argument)
{
    return catch_code_of([=] { std::async(std::launch::async, function, argument).get(); });
}

long get_uncaught_count()
{
    return std::uncaught_exceptions();
}

long get_live_object_count()
{
    return live_object_count;
}
} // namespace

extern "C" const CxxPlugin cxx_plugin = {
    throw_code, rethrow_current,       call_with_destructor, call_in_catch_block,  call_and_rethrow,
    catch_code, catch_code_from_async, get_uncaught_count,   get_live_object_count};
