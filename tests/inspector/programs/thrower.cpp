// Makes shapes.cpp a program. It throws the type that its argument names, and prints the outcome.
#include "shapes.cpp"

#include <stdio.h>
#include <string.h>

static const char *thrown_type;

Guard::~Guard() {}

__attribute__((weak)) void work(int)
{
    if (strcmp(thrown_type, "Derived") == 0)
        throw Derived();
    if (strcmp(thrown_type, "Hidden") == 0)
        throw Hidden();
    if (strcmp(thrown_type, "Other") == 0)
        throw Other();
    throw "text";
}

int main(int, char **arguments)
{
    static const char *const clauses[] = {"", "Hidden", "Base", "char const*"};
    thrown_type = arguments[1];
    try {
        printf("catch %s: matches\n", clauses[shapes::nested()]);
    } catch (...) {
        puts("no handler here: the search goes on");
    }
}
