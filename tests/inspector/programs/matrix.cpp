// Prints a line for each of the TYPES in types.h, with a 1 for each of them whose clause catches it.
#include <cstddef>
#include <cstdio>
#include <type_traits>
#include <typeinfo>

#include "types.h"

template <class T> using ClauseType = std::conditional_t<std::is_class_v<T>, T &, T>;

// Tests name the line of the call.
template <int index, class T> bool catches(void (*throw_value)())
{
    try {
        throw_value();
    } catch (ClauseType<T>) {
        return true;
    } catch (...) {
    }
    return false;
}

template <class T> void throw_value()
{
    if constexpr (std::is_pointer_v<T> && std::is_class_v<std::remove_pointer_t<T>>)
        throw static_cast<T>(new std::remove_cv_t<std::remove_pointer_t<T>>());
    else
        throw T();
}

static void print_matches(void (*throw_value)())
{
#define TYPE(index, ...) std::putchar('0' + catches<index, __VA_ARGS__>(throw_value));
    TYPES
#undef TYPE
    std::putchar('\n');
}

int main()
{
#define TYPE(index, ...) print_matches(throw_value<__VA_ARGS__>);
    TYPES
}
