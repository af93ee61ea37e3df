// The C++ side of with_cxx.c.
#include <cstdio>
#include <exception>

namespace
{
struct DestructorLogger {
    ~DestructorLogger()
    {
        std::printf("destructor ");
    }
};
} // namespace

extern "C" void cxx_call_with_destructor(void (*callback)())
{
    DestructorLogger logger;
    callback();
}

extern "C" void cxx_catch(void (*callback)(), int rethrows)
{
    try {
        callback();
    } catch (int number) {
        std::printf("C++ caught %d ", number);
    } catch (...) {
        std::printf("C++ caught something ");
        if (rethrows)
            throw;
    }
}

extern "C" void cxx_throw()
{
    throw 5;
}

extern "C" int cxx_get_uncaught_count()
{
    return std::uncaught_exceptions();
}
