/* Without annotations, a landing pad calls whichever unwinder the library was linked with. */
#include <stdio.h>

#include "library.h"

static void print_text(const char **text)
{
    puts(*text);
}

void call_with_attribute(void (*function)(void))
{
    [[gnu::cleanup(print_text)]] const char *text = "library attribute";
    function();
}
